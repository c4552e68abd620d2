import { Injectable } from '@nestjs/common';
import { IANAZone } from 'luxon';
import { v7 as uuid } from 'uuid';
import { Clock } from '../../../common/clock.js';
import { Settings } from '../../../common/config/settings.js';
import { giveWay } from '../../../common/give-way.js';
import { RateLimiter, type Limit } from '../../../common/limits/rate-limiter.js';
import { invalid } from '../../../common/problem.js';
import type { Caller } from '../../users/index.js';
import { linksIn } from '../reading/addresses.js';
import type { Columns, Row } from '../reading/columns.js';
import { evidentOrder, type DateOrder, type DateReading } from '../reading/dates.js';
import { readRows } from '../reading/read-rows.js';
import { ImportStore } from '../storage/import-store.js';
import type { ImportJob } from './import-job.js';
import { passwordHider } from './password-hider.js';

interface ImportOptions extends DateReading {
  readonly isDryRun: boolean;
  readonly encoding: string;
}

export const UPLOADS = { name: 'user', of: 'imports', limit: 200, windowSeconds: 3600 };
const CHUNK = { links: 2000, length: 512 * 1024 };

/** Reads a file as it arrives, and leaves its rows where a worker finds them. No link is made until all of it has been read. */
@Injectable()
export class Stager {
  constructor(
    private readonly store: ImportStore,
    private readonly limiter: RateLimiter,
    private readonly settings: Settings,
    private readonly clock: Clock,
  ) {}

  async stage(caller: Caller, file: AsyncIterable<Buffer>, options: ImportOptions): Promise<ImportJob> {
    const [{ isDryRun, timezone, encoding }, id, ownerId] = [options, uuid(), caller.user.id];
    if (!IANAZone.isValidZone(timezone)) throw invalid('timezone must be an IANA time zone, such as Europe/Berlin');
    await this.charge(caller, UPLOADS, 1);
    const quota = {
      name: 'user',
      of: isDryRun ? 'rows of dry runs' : 'imported rows',
      limit: this.settings.abuse.importedRowsPerDay,
      windowSeconds: 86_400,
    };
    // For each order that a date shows, the line of one.
    const orders = new Map<DateOrder | undefined, number>();
    let job: ImportJob = {
      ...{ id, createdAt: this.clock.now(), ownerId, credential: caller.credential, isDryRun, timezone },
      ...{
        state: 'running',
        rows: 0,
        chunks: 0,
        rowsDone: 0,
        chunksDone: 0,
        imported: 0,
        skipped: 0,
        failed: 0,
        errors: [],
        columns: [],
      },
    };
    const columns: Columns = new Map();
    let charged = 0;
    try {
      for await (const chunk of inChunks(readRows(file, encoding, columns))) {
        for (const row of chunk)
          for (const date of [row.created_at, row.expires_at, row.starts_at]) orders.set(evidentOrder(date), row.line);
        const cost = chunk.reduce((sum, row) => sum + this.costOf(row), 0);
        charged += cost;
        await this.charge(caller, quota, cost);
        // The job leads to its chunks from the start, so that erasure finds those of an upload that has died.
        job = { ...job, rows: job.rows + chunk.length, chunks: job.chunks + 1 };
        await Promise.all([this.store.put(job), this.store.stage(id, job.chunks - 1, chunk)]);
      }
      if (orders.has('dmy') && orders.has('mdy') && !options.dateOrder)
        throw invalid(
          `Line ${orders.get('dmy') ?? 0} has a date with the day first, and line ${orders.get('mdy') ?? 0} one with the month first. Mend the file, or give date_order`,
        );
    } catch (error) {
      await this.charge(caller, quota, -charged).catch(() => undefined);
      await this.store.remove(job);
      throw error;
    }

    job = {
      ...job,
      columns: [...columns],
      createdAt: this.clock.now(),
      dateOrder: options.dateOrder ?? [...orders.keys()].find(Boolean),
    };
    await this.store.put(job);
    await this.store.running.put({ id, ownerId, createdAt: job.createdAt });
    return job;
  }

  /** As in the API, each link counts or, where a service is asked about them, each destination. */
  private costOf(row: Row): number {
    if (!this.settings.abuse.asksServices) return linksIn(row);
    return linksIn(row) * (JSON.stringify(row).match(/(long|fallback)_url/g)?.length ?? 1);
  }

  private async charge({ user, origin }: Caller, limit: Limit, amount: number): Promise<void> {
    if (user.tier !== 'unlimited') await this.limiter.admit(origin, limit, user.id, amount);
  }
}

async function* inChunks(pages: AsyncIterable<Row[]>): AsyncGenerator<Row[]> {
  const hide = passwordHider();
  let [chunk, length, links] = [[] as Row[], 0, 0];
  for await (const rows of pages) {
    for (const row of rows) {
      if (row.password !== undefined) await hide(row);
      length += JSON.stringify(row).length;
      chunk.push(row);
      if ((links += linksIn(row)) < CHUNK.links && length < CHUNK.length) continue;
      yield chunk;
      [chunk, length, links] = [[], 0, 0];
    }
    await giveWay();
  }
  if (chunk.length > 0) yield chunk;
}
