import { Injectable } from '@nestjs/common';
import { Clock, SECOND } from '../clock.js';
import { Lifecycle } from '../lifecycle.js';
import type { Position } from '../page.js';
import type { Journal } from './journal.js';
import { Lease } from './lease.js';
import { RecordStore, type Shelf } from './record-store.js';
import { RegisterStore } from './register-store.js';

interface Progress {
  readonly startedAt: number;
  readonly stamp: string;
  /** Set while a pass is under way. */
  readonly cursor?: string;
}

interface Sweep {
  /** From the start of one pass to that of the next. */
  readonly interval: number;
  /** When this changes, the next pass does not wait for the interval. */
  stamp?(): string | Promise<string>;
  /** Does the work that follows the cursor, which is empty at first. Gives the next, or nothing at the end. */
  step(cursor: string, stopping: AbortSignal): Promise<string | undefined>;
}

const PROGRESS: Shelf<Progress> = { name: 'sweeps' };
const LEASE = 30 * SECOND;
const DUE_AT_ONCE = 5000;

/** Runs work on one worker at a time, so that it resumes where it stood after a crash. Each step must be safe to repeat. */
@Injectable()
export class Chores {
  constructor(
    private readonly records: RecordStore,
    private readonly registers: RegisterStore,
    private readonly lifecycle: Lifecycle,
    private readonly clock: Clock,
  ) {}

  /** Hands over the entries that are due, until `work` has removed them all. */
  drain<T extends Position>(
    name: string,
    journal: Journal<T>,
    work: (due: T[], stopping: AbortSignal) => Promise<unknown>,
  ): void {
    const findDue = async (): Promise<T[] | undefined> => {
      const due = await journal.due(DUE_AT_ONCE);
      return due.length > 0 ? due : undefined;
    };
    this.keepDoing(name, findDue, work);
  }

  /** Passes over something large again and again. */
  sweep(name: string, sweep: Sweep): void {
    const findPass = async (): Promise<Progress | undefined> => {
      const [progress, stamp, now] = [
        await this.records.get(PROGRESS, name),
        (await sweep.stamp?.()) ?? '',
        this.clock.now(),
      ];
      if (progress?.cursor !== undefined) return progress;
      const isDue = progress?.stamp !== stamp || now - progress.startedAt >= sweep.interval;
      return isDue ? { startedAt: now, stamp } : undefined;
    };
    this.keepDoing(name, findPass, async (progress, stopping) => {
      await this.records.put(PROGRESS, name, {
        ...progress,
        cursor: await sweep.step(progress.cursor ?? '', stopping),
      });
    });
  }

  /** Looking needs no lease, so an idle worker writes nothing. */
  keepDoing<T>(
    name: string,
    find: () => Promise<T | undefined>,
    work: (found: T, stopping: AbortSignal) => Promise<unknown>,
  ): void {
    const lease = new Lease(name, LEASE, this.registers, this.clock);
    this.lifecycle.repeat(name, SECOND, async (stopping) => {
      if (!(await find())) return;
      await lease.run(async () => {
        for (let found; !stopping.aborted && (found = await find());) await work(found, stopping);
      });
    });
  }
}
