import { readdir, readFile, truncate } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing } from '../system-error.js';

const ADDED_PART = /^1\t([^\t]+)\t[^\t]+\n$/;
const PART_NAME = /^([^_]+)_(\d+)_(\d+)_\d+(?:_\d+)?$/;

/**
 * ClickHouse notes an insert's token in a table's log, and only then gives the new part its name. Killed between the
 * two, it would take the replay for a duplicate and lose those clicks. This removes such a last note, and must run
 * while the engine is closed.
 */
export async function repairDeduplicationLogs(folder: string): Promise<void> {
  for (const shard of await list(join(folder, 'store'))) {
    for (const table of await list(join(folder, 'store', shard))) await repair(join(folder, 'store', shard, table));
  }
}

async function repair(table: string): Promise<void> {
  const parts = await list(table);
  const logs = join(table, 'deduplication_logs');
  const newestFirst = (await list(logs)).sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
  for (const name of newestFirst) {
    const lines = (await readFile(join(logs, name), 'latin1')).match(/.*\n/g) ?? [];
    const last = lines.findLastIndex((line) => !notesMissingPart(line, parts));
    await truncate(join(logs, name), lines.slice(0, last + 1).join('').length);
    if (last >= 0) return;
  }
}

function notesMissingPart(line: string, parts: string[]): boolean {
  const [, partition, block] = PART_NAME.exec(ADDED_PART.exec(line)?.[1] ?? '') ?? [];
  const holdsBlock = (part: string): boolean => {
    const [, of, first, last] = PART_NAME.exec(part) ?? [];
    return of === partition && Number(first) <= Number(block) && Number(block) <= Number(last);
  };
  return partition !== undefined && !parts.some(holdsBlock);
}

async function list(folder: string): Promise<string[]> {
  return (await unlessMissing(readdir(folder))) ?? [];
}
