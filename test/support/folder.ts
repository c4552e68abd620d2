import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const makeFolder = () => mkdtempSync(join(tmpdir(), 'kurz-'));

export const removeFolder = (folder: string) => rmSync(folder, { recursive: true, force: true });

/** An empty folder for a whole file. */
export function useFolder() {
  const folder = makeFolder();
  afterAll(() => removeFolder(folder));
  return folder;
}
