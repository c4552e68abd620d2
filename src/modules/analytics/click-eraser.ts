import { Injectable } from '@nestjs/common';
import { Clock } from '../../common/clock.js';
import { RecordStore, type Shelf } from '../../common/storage/record-store.js';
import { Archiver } from './archiver.js';
import { DaySealer } from './day-sealer.js';
import { ErasedSubjects } from './storage/erased-subjects.js';
import { ErasureStore } from './storage/erasure-store.js';

/** What can no longer be read from the tables once a round has begun to empty them. */
const UNFINISHED: Shelf<{ owners: string[] }> = { name: 'unfinished-erasure', reach: 'global' };

/** Erases the clicks of links and owners. Only one may run at a time. */
@Injectable()
export class ClickEraser {
  constructor(
    private readonly subjects: ErasedSubjects,
    private readonly store: ErasureStore,
    private readonly archiver: Archiver,
    private readonly sealer: DaySealer,
    private readonly records: RecordStore,
    private readonly clock: Clock,
  ) {}

  findRevived(): Promise<string[]> {
    return this.subjects.findRevived();
  }

  /**
   * Removes what is stored. What arrives later is dropped, except by an insert that has already begun. Gives the ids that
   * have to be erased again, because the archive could not be rewritten.
   */
  async erase(ids: readonly string[], stopping: AbortSignal): Promise<Set<string>> {
    const erased = await this.subjects.mark(ids, this.clock.now());
    await this.store.removeFromIndex(erased);
    const earlier = (await this.records.get(UNFINISHED, 'round'))?.owners ?? [];
    const owners = [...new Set([...earlier, ...(await this.store.affectedOwners(erased))])];
    if (owners.length > earlier.length) await this.records.put(UNFINISHED, 'round', { owners });
    const dates = await this.store.affectedDates(erased);
    await this.sealer.reopen(dates, stopping, () => this.store.removeRollups(erased, owners, dates));
    if (owners.length > 0) await this.records.remove(UNFINISHED, 'round');

    // The archive is written from the raw clicks, and the details say which of its days to look in.
    await this.store.removeRawClicks(erased);
    const failedDates = await this.archiver.erase(erased, await this.store.affectedDates(erased), stopping);
    return new Set(await this.store.removeDetails(erased, failedDates));
  }
}
