import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Lifecycle } from '../lifecycle.js';
import { StartupError } from '../startup-error.js';
import { tryLock } from './file-lock.js';
import { errorCode, isDiskFull } from './system-error.js';

export const DATABASE = 'kurz.sqlite';
export const LOCK = 'lock';
/** A file that is there from the beginning of a restore until its end. */
export const UNFINISHED_RESTORE = 'unfinished-restore';

/** Takes the data folder for this process alone, until it stops. */
export function claimDataFolder(folder: string, lifecycle: Lifecycle): void {
  if (!claimDataFolderIfFree(folder, lifecycle)) throw inUse(folder);
}

export function claimDataFolderIfFree(folder: string, lifecycle: Lifecycle): boolean {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const release = tryLock(join(folder, LOCK));
    if (!release) return false;
    lifecycle.onStop(release);
  } catch (error) {
    throw dataFolderError(folder, error);
  }
  if (existsSync(join(folder, UNFINISHED_RESTORE)))
    throw new StartupError(`A restore into ${folder} was cut short. Empty that folder, and restore again.`);
  return true;
}

export function dataFolderError(folder: string, error: unknown): StartupError {
  if (error instanceof StartupError) return error;
  if (errorCode(error) === 'SQLITE_BUSY') return inUse(folder);
  if (isDiskFull(error)) return new StartupError(`The disk that holds ${folder} is full. Free some space on it.`);
  return new StartupError(`KURZ_DATA_DIR (${folder}) cannot be used: ${(error as Error).message}.`);
}

function inUse(folder: string): StartupError {
  return new StartupError(`Another Kurz process is using ${folder}. Stop it, or set KURZ_DATA_DIR to another folder.`);
}
