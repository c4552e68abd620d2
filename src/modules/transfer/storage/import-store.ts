import { crc32 } from 'node:zlib';
import { Injectable } from '@nestjs/common';
import { Clock, DAY, HOUR } from '../../../common/clock.js';
import { inGroups } from '../../../common/in-groups.js';
import type { Position } from '../../../common/page.js';
import { Journal } from '../../../common/storage/journal.js';
import { RecordStore, type Shelf } from '../../../common/storage/record-store.js';
import type { ImportJob, Result } from '../import/import-job.js';
import type { Row } from '../reading/columns.js';

export const IMPORT_DAYS = 7;

type Named = Pick<ImportJob, 'id' | 'ownerId'>;

/** A code that a dry run has given out, to which row and for what. */
type Rehearsal = readonly [origin: string, digest: string];

const lifetime = IMPORT_DAYS * DAY;
const CHUNKS_TO_A_SHELF = 32;
const REHEARSAL_SHELVES = 256;

/**
 * Imports with their staged rows and their results. All of it also expires by itself, which covers an upload that died.
 * The worker may be in another region, and must not take a chunk that lags for one that is gone.
 */
@Injectable()
export class ImportStore {
  readonly running: Journal<Position & Named>;

  constructor(
    private readonly records: RecordStore,
    clock: Clock,
  ) {
    this.running = new Journal({ name: 'imports', span: HOUR }, records, clock);
  }

  find({ ownerId, id }: Named): Promise<ImportJob | undefined> {
    return this.records.get(jobs(ownerId), id);
  }

  put(job: ImportJob): Promise<void> {
    return this.records.put(jobs(job.ownerId), job.id, job);
  }

  stage(id: string, chunk: number, rows: readonly Row[]): Promise<void> {
    return this.records.put(chunks('rows', id, chunk), String(chunk), rows);
  }

  staged(id: string, chunk: number): Promise<readonly Row[] | undefined> {
    return this.records.get(chunks<Row>('rows', id, chunk), String(chunk));
  }

  unstage(id: string, chunk: number): Promise<void> {
    return this.records.remove(chunks('rows', id, chunk), String(chunk));
  }

  putResults(id: string, chunk: number, results: readonly Result[]): Promise<void> {
    return this.records.put(chunks('results', id, chunk), String(chunk), results);
  }

  async results(id: string, chunk: number): Promise<readonly Result[]> {
    return (await this.records.get(chunks<Result>('results', id, chunk), String(chunk))) ?? [];
  }

  /** Gives the rehearsal that holds the code: this one, or an earlier one. */
  async rehearse(id: string, code: string, rehearsal: Rehearsal): Promise<Rehearsal> {
    const [shelf, key] = [rehearsals(id, crc32(code) % REHEARSAL_SHELVES), encodeURIComponent(code)];
    return (await this.records.get(shelf, key)) ?? this.records.put(shelf, key, rehearsal).then(() => rehearsal);
  }

  /** Removes all but the results. */
  async tidy({ id, chunks: count, isDryRun }: Pick<ImportJob, 'id' | 'chunks' | 'isDryRun'>): Promise<void> {
    await this.clear('rows', id, count);
    const shelves = Array.from({ length: isDryRun ? REHEARSAL_SHELVES : 0 }, (_, number) => rehearsals(id, number));
    await inGroups(shelves, (shelf) => this.records.clear(shelf), 8);
  }

  async remove(job: ImportJob): Promise<void> {
    await this.tidy({ ...job, isDryRun: job.isDryRun && job.rowsDone > 0 });
    await this.clear('results', job.id, job.chunksDone);
    await this.running.remove(job);
    await this.records.remove(jobs(job.ownerId), job.id);
  }

  async forgetOwner(ownerId: string): Promise<void> {
    for (let page; (page = await this.records.list(jobs(ownerId), { limit: 20 })).length > 0;)
      await inGroups(page, (job) => this.remove(job));
  }

  private async clear(kind: 'rows' | 'results', id: string, count: number): Promise<void> {
    for (let chunk = 0; chunk <= count; chunk += CHUNKS_TO_A_SHELF) await this.records.clear(chunks(kind, id, chunk));
  }
}

function jobs(ownerId: string): Shelf<ImportJob> {
  return { name: `imports-of:${ownerId}`, reach: 'global', lifetime };
}

function chunks<T>(kind: 'rows' | 'results', id: string, chunk: number): Shelf<readonly T[]> {
  return { name: `import-${kind}:${id}:${Math.floor(chunk / CHUNKS_TO_A_SHELF)}`, reach: 'global', lifetime };
}

function rehearsals(id: string, number: number): Shelf<Rehearsal> {
  return { name: `import-rehearsals:${id}:${number}`, lifetime };
}
