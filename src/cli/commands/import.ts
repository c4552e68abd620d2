import { access, constants, open, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { Api } from '../api.js';
import type { Invocation } from '../invocation.js';
import { EXIT, Failure } from '../failure.js';
import { plain, printJson, showProgress, warn } from '../output.js';
import { save } from '../save.js';

interface Job extends Record<'rows' | 'rows_done' | 'imported' | 'skipped' | 'failed', number> {
  id: string;
  state: string;
  failure: string | null;
  columns: Record<string, string | null>;
  errors: { line: number; detail: string }[];
}

const SHOWN_ERRORS = 20;
const POLL_PAUSE = 250;
/** The import goes on through a restart of the server, and so does the waiting. */
const PATIENCE = 120_000;

export async function importFile({ arguments: [file = ''], options }: Invocation): Promise<void> {
  const { 'dry-run': dry_run, 'date-order': date_order, timezone, encoding, results, everything, json } = options;
  if (everything && (dry_run ?? results)) throw new Failure(EXIT.usage, '--everything has no dry run and no results.');
  if (typeof results === 'string') await checkResultsFile(results, file);
  const [api, body] = [new Api(), await upload(file)];
  if (everything) {
    const moved = await api.json<{ users: number; links: number }>('POST', '/internal/v1/import', { body });
    showProgress();
    return json ? printJson(moved) : console.log(`Users: ${moved.users}, links: ${moved.links}.`);
  }

  const job = await follow(
    api,
    await api.json<Job>('POST', '/imports', { body, query: { dry_run, date_order, timezone, encoding } }),
  );
  showProgress();
  if (json) printJson(job);
  else describe(job, dry_run === true);
  if (typeof results === 'string') await save(await api.send('GET', `/imports/${job.id}/results`), results);
  if (job.failure) throw new Failure(EXIT.refused, job.failure);
  if (job.failed > 0) process.exitCode = EXIT.refused;
}

/** Before the import, which cannot be taken back. */
async function checkResultsFile(results: string, file: string): Promise<void> {
  await access(dirname(results), constants.W_OK);
  const [a, b] = await Promise.all([results, file].map((path) => stat(path).catch(() => undefined)));
  if (a && a.ino === b?.ino && a.dev === b.dev)
    throw new Failure(EXIT.usage, '--results would overwrite the file that is imported.');
}

async function upload(file: string): Promise<Readable> {
  const handle = file === '-' ? undefined : await open(file);
  const [source, size] = [handle?.createReadStream() ?? process.stdin, (await handle?.stat())?.size];
  async function* counted(): AsyncGenerator<Buffer> {
    let sent = 0;
    for await (const chunk of source as AsyncIterable<Buffer>) {
      showProgress('Uploading', (sent += chunk.length), size);
      yield chunk;
    }
  }
  return Readable.from(counted(), { objectMode: false });
}

async function follow(api: Api, started: Job): Promise<Job> {
  let [job, heardAt] = [started, performance.now()];
  while (job.state === 'running') {
    showProgress('Importing', job.rows_done, job.rows);
    await sleep(POLL_PAUSE);
    try {
      [job, heardAt] = [await api.json<Job>('GET', `/imports/${job.id}`), performance.now()];
    } catch (error) {
      if ((error as Failure).exitCode === EXIT.unavailable && performance.now() - heardAt < PATIENCE) continue;
      warn(`The import goes on without this command. Its id is ${job.id}.`);
      throw error;
    }
  }
  return job;
}

function describe({ columns, imported, skipped, failed, errors }: Job, isDryRun: boolean): void {
  const uses = Object.entries(columns).map(([name, column]) => `${name} (${column ?? 'dropped'})`);
  console.log(plain(`Columns: ${uses.join(', ')}`));
  for (const { line, detail } of errors.slice(0, SHOWN_ERRORS)) console.log(`Line ${line}: ${plain(detail)}`);
  if (errors.length > SHOWN_ERRORS) console.log('There are more. --results writes them all to a file.');
  const counts = `${imported}, already there: ${skipped}, failed: ${failed}.`;
  console.log(isDryRun ? `Nothing was changed. Would be imported: ${counts}` : `Imported: ${counts}`);
}
