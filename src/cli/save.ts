import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { access, constants, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';

/** A file appears whole or not at all, and is its owner's alone unless it is meant to be shown. */
export async function save(content: Readable, file: string | undefined, mode = 0o600): Promise<void> {
  if (file === undefined || file === '-') return pipeline(content, process.stdout, { end: false });
  if ((await stat(file).catch(() => undefined))?.isFile() === false) return pipeline(content, createWriteStream(file));
  await access(dirname(file), constants.W_OK);
  const draft = `${file}.${randomUUID().slice(0, 8)}.part`;
  try {
    await pipeline(content, createWriteStream(draft, { mode }));
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}
