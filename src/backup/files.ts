import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, open, readdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fileDigest } from '../common/storage/file-digest.js';
import { unlessMissing } from '../common/storage/system-error.js';
import { KEPT } from './layout.js';

/** The kept files of one part of a data folder, by their paths within that folder. */
export async function listKept(root: string, part: keyof typeof KEPT): Promise<string[]> {
  return (await filesIn(join(root, part))).filter((name) => KEPT[part].test(name)).map((name) => `${part}/${name}`);
}

/** Follows no symbolic link. ClickHouse has some, and makes them anew as it opens. */
async function filesIn(folder: string): Promise<string[]> {
  const names: string[] = [];
  for (const entry of (await unlessMissing(readdir(folder, { withFileTypes: true }))) ?? []) {
    if (entry.isFile()) names.push(entry.name);
    if (entry.isDirectory())
      for (const name of await filesIn(join(folder, entry.name))) names.push(`${entry.name}/${name}`);
  }
  return names;
}

/** Resolves once the copy is on disk, with its SHA-256. */
export async function copyDurably(from: string, to: string): Promise<string> {
  await mkdir(dirname(to), { recursive: true });
  await pipeline(createReadStream(from), createWriteStream(to, { flags: 'wx', flush: true }));
  return fileDigest(to);
}

/** A file's name is on disk only once every folder that leads to it is. */
export async function syncFolders(root: string, names: readonly string[] = []): Promise<void> {
  const folders = new Set(['.']);
  for (const name of names) for (let at = dirname(name); !folders.has(at); at = dirname(at)) folders.add(at);
  for (const folder of folders) {
    const handle = await open(join(root, folder));
    await handle.sync().finally(() => handle.close());
  }
}

/** The root of a new file system counts as empty. */
export async function entriesOf(folder: string): Promise<string[]> {
  return ((await unlessMissing(readdir(folder))) ?? []).filter((name) => name !== 'lost+found');
}

export async function removeAll(folder: string, names: readonly string[]): Promise<void> {
  for (const name of names) await rm(join(folder, name), { recursive: true, force: true });
}
