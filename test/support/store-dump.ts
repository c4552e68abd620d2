import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { queryArchive } from './archive.js';
import { queryFolder } from './chdb.js';
import type { Deployment } from './deployment.js';
import { clickhouseRows, cql } from './profile.js';

/** Everything that the deployment holds, as text by place. The tables are asked for, so that no new one is overlooked. */
export async function dumpStores(kurz: Deployment): Promise<Record<string, string>> {
  const places: Record<string, string> = { archive: JSON.stringify(queryArchive(kurz, 'SELECT * FROM archive')) };
  if (kurz.isCluster) {
    for (const { table_name } of await cql(
      kurz.env,
      `SELECT table_name FROM system_schema.tables WHERE keyspace_name = '$keyspace'`,
    ))
      places[`cassandra ${table_name}`] = JSON.stringify(await cql(kurz.env, `SELECT * FROM $keyspace.${table_name}`));
    const redis = new Redis(kurz.env.KURZ_REDIS_URL!);
    const keys = await redis.keys(`${kurz.env.KURZ_CASSANDRA_KEYSPACE}:*`);
    places.redis = JSON.stringify([keys, await Promise.all(keys.map((key) => redis.get(key)))]);
    redis.disconnect();
  }
  // The bytes of the files, since SQLite can keep a deleted row in them.
  for (const { dataDir } of kurz.processes) {
    for (const name of readdirSync(dataDir, { recursive: true, encoding: 'utf8' })) {
      const file = join(dataDir, name);
      if (!/^(clickhouse|archive)/.test(name) && statSync(file, { throwIfNoEntry: false })?.isFile())
        places[`file ${name}`] = readFileSync(file, 'latin1');
    }
  }

  if (!kurz.isCluster) await kurz.api.stop();
  const query = async (sql: string) =>
    kurz.isCluster ? clickhouseRows(kurz.env, sql) : queryFolder(kurz.api.dataDir, sql);
  const tables = await query(
    `SELECT name FROM system.tables WHERE database = currentDatabase() AND engine LIKE '%MergeTree'`,
  );
  const selects = tables.map(
    ({ name }) =>
      `SELECT '${name}' AS name, hex(groupConcat(formatRow('TSV', *))) AS hex FROM (SELECT * FROM ${name} SETTINGS apply_deleted_mask = 0)`,
  );
  for (const { name, hex } of await query(selects.join(' UNION ALL ')))
    places[`clickhouse ${name}`] = Buffer.from(hex, 'hex').toString('latin1');
  if (!kurz.isCluster) await kurz.api.start();
  return places;
}

export function placesWith(dump: Record<string, string>, text: string) {
  return Object.keys(dump)
    .filter((place) => dump[place].includes(text))
    .sort();
}
