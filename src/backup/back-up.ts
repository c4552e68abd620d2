import { existsSync } from 'node:fs';
import { mkdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '../common/clock.js';
import { StartupError } from '../common/startup-error.js';
import { claimDataFolderIfFree, DATABASE } from '../common/storage/data-folder.js';
import { fileDigest } from '../common/storage/file-digest.js';
import { tryLock } from '../common/storage/file-lock.js';
import type { RegisterStore } from '../common/storage/register-store.js';
import { SqliteRegisterStore } from '../common/storage/register-store.sqlite.js';
import { SqliteReading } from '../common/storage/sqlite/sqlite-reading.js';
import { Sqlite } from '../common/storage/sqlite/sqlite.js';
import type { Runtime } from '../runtime.js';
import { copyDurably, entriesOf, listKept, removeAll } from './files.js';
import { BACKUP_LOCK, KEPT, LAST_BACKUP, REQUEST, SNAPSHOT, type Request } from './layout.js';
import { MANIFEST, writeManifest, type Manifest } from './manifest.js';

/** The server first finishes what it is doing in ClickHouse, which for an erasure can take minutes. */
const LONGEST_WAIT = 15 * MINUTE;
const PARTS = Object.keys(KEPT) as (keyof typeof KEPT)[];

/** Copies the embedded profile's data as it is at one instant, whether or not a server is using it. */
export async function backUp({ settings: { dataDir }, lifecycle, clock }: Runtime, target: string): Promise<Manifest> {
  await checkFolders(dataDir, target);
  const release = tryLock(join(dataDir, BACKUP_LOCK), SECOND);
  if (!release) throw new StartupError(`Another backup of ${dataDir} is under way.`);
  lifecycle.onStop(release);
  const isServed = !claimDataFolderIfFree(dataDir, lifecycle);
  // With no schemas, so that a backup from before an upgrade is never migrated by the newer program that takes it.
  const sqlite = new Sqlite(dataDir, []);
  lifecycle.onStop(() => sqlite.close());
  const registers = new SqliteRegisterStore(sqlite);

  await mkdir(target, { recursive: true });
  const database = join(dataDir, DATABASE);
  const reading = isServed ? await askServer(database, registers) : new SqliteReading(database);
  const takenAt = clock.now();
  const manifest = await copy(reading, isServed ? join(dataDir, SNAPSHOT) : dataDir, target)
    .then((files) => writeManifest(target, takenAt, files))
    .catch(async (error: unknown) => {
      await removeAll(target, [MANIFEST, `${MANIFEST}.draft`, DATABASE, ...PARTS]);
      throw error;
    });
  await registers.update(LAST_BACKUP, 'region', () => takenAt);
  return manifest;
}

async function checkFolders(dataDir: string, target: string): Promise<void> {
  if (!existsSync(join(dataDir, DATABASE)))
    throw new StartupError(`${dataDir} holds no data. Run this where the server runs, or set KURZ_DATA_DIR.`);
  // The server could not use a lock file that another user has made.
  if ((await stat(join(dataDir, DATABASE))).uid !== process.getuid?.())
    throw new StartupError(`Run this as the user who owns ${join(dataDir, DATABASE)}.`);
  if ((await entriesOf(target)).length > 0) throw new StartupError(`${target} is not empty. Name a new folder.`);
}

/** Gives a reading of the same instant as the snapshot. */
async function askServer(database: string, registers: RegisterStore): Promise<SqliteReading> {
  await registers.update<Request>(REQUEST, 'region', () => ({ stage: 'asked' }));
  for (const deadline = performance.now() + LONGEST_WAIT; performance.now() < deadline; await sleep(20)) {
    const answer = await registers.read<Request>(REQUEST, 'region');
    if (answer?.value.stage === 'failed') throw new StartupError(`The server made no snapshot. ${answer.value.cause}`);
    if (answer?.value.stage !== 'still') continue;
    const reading = new SqliteReading(database);
    if (reading.versionOf(REQUEST) === answer.version) {
      await registers.update<Request>(REQUEST, 'region', () => ({ stage: 'over' }));
      return reading;
    }
    reading.close();
  }
  throw new StartupError('The server made no snapshot in time. See its log, and whether it is still running.');
}

async function copy(reading: SqliteReading, source: string, target: string): Promise<Manifest['files']> {
  // First, since the server cannot empty its write-ahead log until the reading ends.
  await reading.copyTo(join(target, DATABASE)).finally(() => reading.close());
  const files: Manifest['files'] = { [DATABASE]: await fileDigest(join(target, DATABASE)) };
  for (const part of PARTS) {
    for (const name of await listKept(source, part))
      files[name] = await copyDurably(join(source, name), join(target, name));
  }
  return files;
}
