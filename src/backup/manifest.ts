import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { StartupError } from '../common/startup-error.js';
import { DATABASE } from '../common/storage/data-folder.js';
import { newerFormatError } from '../common/storage/migrations.js';
import { unlessMissing } from '../common/storage/system-error.js';
import { formatTimestamp } from '../common/timestamp.js';
import { VERSION } from '../common/version.js';
import { syncFolders } from './files.js';
import { KEPT } from './layout.js';

export interface Manifest {
  readonly format: number;
  readonly kurz_version: string;
  readonly taken_at: string;
  /** The SHA-256 of each, by its path. */
  readonly files: Record<string, string>;
}

const FORMAT = 1;
export const MANIFEST = 'backup.json';

/** Comes last, when all else is on disk, so a folder that has one is a whole backup. */
export async function writeManifest(folder: string, takenAt: number, files: Manifest['files']): Promise<Manifest> {
  const manifest = { format: FORMAT, kurz_version: VERSION, taken_at: formatTimestamp(takenAt), files };
  const file = join(folder, MANIFEST);
  await syncFolders(folder, Object.keys(files));
  await writeFile(`${file}.draft`, `${JSON.stringify(manifest, null, 2)}\n`, { flush: true });
  await rename(`${file}.draft`, file);
  await syncFolders(folder);
  return manifest;
}

export async function readManifest(folder: string): Promise<Manifest> {
  const text = await unlessMissing(readFile(join(folder, MANIFEST), 'utf8'));
  if (text === undefined)
    throw new StartupError(`${folder} has no ${MANIFEST}, so it is no backup, or one that was never finished.`);
  const manifest = parse(text);
  if (manifest?.format && manifest.format > FORMAT) throw newerFormatError(folder, 'a backup', manifest.format, FORMAT);
  const names = Object.keys(manifest?.files ?? {});
  if (!names.includes(DATABASE) || !names.every(belongsInDataFolder))
    throw new StartupError(`${join(folder, MANIFEST)} is damaged.`);
  return manifest as Manifest;
}

function parse(text: string): Partial<Manifest> | null {
  try {
    return JSON.parse(text) as Partial<Manifest> | null;
  } catch {
    return null;
  }
}

function belongsInDataFolder(name: string): boolean {
  const steps = name.split('/');
  return name === DATABASE || (Object.hasOwn(KEPT, steps[0] ?? '') && !steps.includes('..'));
}
