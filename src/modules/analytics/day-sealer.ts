import { Injectable } from '@nestjs/common';
import { Clock, DAY, MINUTE } from '../../common/clock.js';
import { Lifecycle } from '../../common/lifecycle.js';
import { Lease } from '../../common/storage/lease.js';
import { RecordStore, type Shelf } from '../../common/storage/record-store.js';
import { RegisterStore } from '../../common/storage/register-store.js';
import { SealedDays } from './storage/sealed-days.js';

/** How many clicks had arrived for each date when it was sealed. */
const SEALED: Shelf<Record<string, number>> = { name: 'sealed-days', reach: 'global' };
const REOPENED = -1;
/** For the clicks that are still on their way when a day ends. */
const GRACE = 5 * MINUTE;

/** Seals each day once it has ended, and again after late clicks or an erasure. */
@Injectable()
export class DaySealer {
  private readonly lease: Lease;

  constructor(
    private readonly days: SealedDays,
    private readonly records: RecordStore,
    private readonly lifecycle: Lifecycle,
    private readonly clock: Clock,
    registers: RegisterStore,
  ) {
    this.lease = new Lease('sealing', MINUTE / 2, registers, clock);
  }

  start(): void {
    this.lifecycle.repeat('Sealing days', MINUTE, (stopping) => this.sweep(stopping));
  }

  async sweep(stopping: AbortSignal): Promise<void> {
    const today = Math.floor((this.clock.now() - GRACE) / DAY) * DAY;
    const arrivals = await this.days.arrivals(today);
    const sealed = await this.sealed();
    const due = Object.keys({ ...sealed, ...arrivals }).filter(
      (date) => Date.parse(date) < today && sealed[date] !== arrivals[date],
    );
    for (const date of due.sort().reverse()) {
      stopping.throwIfAborted();
      const job = (): Promise<void> => this.days.seal(date).then(() => this.note({ [date]: arrivals[date] }));
      if (!(await this.lease.run(job))) return;
    }
  }

  /** Holds sealing off while a job changes these dates, or it could copy what the job is erasing. */
  reopen(dates: readonly string[], stopping: AbortSignal, job: () => Promise<void>): Promise<void> {
    const reopened = Object.fromEntries(dates.map((date) => [date, REOPENED]));
    return this.lease.runWhenFree(() => this.note(reopened).then(job), stopping);
  }

  /** For rollups that have come without their raw clicks, and so without the count that makes a date due. */
  async reopenAll(): Promise<void> {
    await this.reopen(await this.days.dates(), this.lifecycle.stopping, () => Promise.resolve());
  }

  private async sealed(): Promise<Record<string, number>> {
    return (await this.records.get(SEALED, 'dates')) ?? {};
  }

  /** A date whose raw clicks are gone has no count, and so leaves the record. */
  private async note(counts: Record<string, number | undefined>): Promise<void> {
    await this.records.put(SEALED, 'dates', { ...(await this.sealed()), ...counts } as Record<string, number>);
  }
}
