import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

const SCRIPT = `const session = new (require('chdb').Session)(process.argv[1]);
if (process.argv[1]) session.query('USE kurz');
console.log(session.query(process.argv[2], 'JSON'));`;

function run(folder: string, sql: string) {
  const options = {
    encoding: 'utf8',
    maxBuffer: Infinity,
    stdio: 'pipe',
    env: { AWS_EC2_METADATA_DISABLED: 'true' },
  } as const;
  return execFileSync(process.execPath, ['-e', SCRIPT, folder, sql], options);
}

/** Reads the ClickHouse tables of a data folder that no process is using. */
export function queryFolder(dataDir: string, sql: string) {
  return JSON.parse(run(join(dataDir, 'clickhouse'), sql)).data;
}

export function secondsForQuery(dataDir: string, sql: string): number {
  return JSON.parse(run(join(dataDir, 'clickhouse'), sql)).statistics.elapsed;
}

export function changeFolder(dataDir: string, sql: string) {
  run(join(dataDir, 'clickhouse'), sql);
}

/** For a query that brings its own data, such as Parquet files. */
export function queryFiles(sql: string) {
  return JSON.parse(run('', sql)).data;
}
