import { Injectable, Optional, type OnModuleInit } from '@nestjs/common';
import { Clock, DAY, MINUTE, SECOND } from '../../common/clock.js';
import { Settings } from '../../common/config/settings.js';
import { Lifecycle } from '../../common/lifecycle.js';
import { Log } from '../../common/log.js';

import { Lease } from '../../common/storage/lease.js';
import { RegisterStore } from '../../common/storage/register-store.js';
import { formatTimestamp } from '../../common/timestamp.js';
import { ArchiveFiles } from './storage/archive-files.js';
import { ArchiveSource } from './storage/archive-source.js';
import type { Erased } from './storage/erased-subjects.js';

const WINDOW = 10 * MINUTE;
/** For the clicks that are still on their way when a window ends. */
const GRACE = 30 * SECOND;

/**
 * Keeps one Parquet file for every ten minutes of clicks. A file is always written whole from the raw table, and again
 * if late clicks arrive, so neither a crash nor an outage can leave a click out or put it in twice.
 */
@Injectable()
export class Archiver implements OnModuleInit {
  private readonly lease: Lease;

  private prunedBefore = '';

  constructor(
    private readonly source: ArchiveSource,
    private readonly settings: Settings,
    private readonly lifecycle: Lifecycle,
    private readonly clock: Clock,
    private readonly log: Log,
    registers: RegisterStore,
    @Optional() private readonly files?: ArchiveFiles,
  ) {
    this.lease = new Lease('archive', 3 * MINUTE, registers, clock);
  }

  onModuleInit(): void {
    const { files } = this;
    if (files) this.lifecycle.repeat('Archiving clicks', MINUTE, (stopping) => this.sweep(files, stopping));
  }

  /** Erases from the files of these dates, and gives the dates for which that failed. */
  async erase(erased: Erased, dates: readonly string[], stopping: AbortSignal): Promise<string[]> {
    const { files } = this;
    if (!files) return [];
    const { archive, rollups } = this.settings.retentionDays;
    // For days that have outlived their rollups, nothing says whose clicks they hold.
    const unknownUpTo = folderOf(this.clock.now() - rollups * DAY);
    for (const folder of archive > rollups ? await daysIn(files) : [])
      if (folder <= unknownUpTo) await this.rewrite(files, folder, erased, stopping);

    const failed: string[] = [];
    for (const date of dates.filter((day) => folderOf(Date.parse(day)) >= this.prunedBefore)) {
      await this.rewrite(files, folderOf(Date.parse(date)), erased, stopping).catch((err: unknown) => {
        stopping.throwIfAborted();
        this.log.fault('Clicks cannot be erased from the archive yet', { date, err });
        failed.push(date);
      });
    }
    return failed;
  }

  /** Each file is rewritten from itself, since the raw clicks may be gone by now. */
  private async rewrite(files: ArchiveFiles, folder: string, erased: Erased, stopping: AbortSignal): Promise<void> {
    const job = async (): Promise<void> => {
      if (!(await daysIn(files)).includes(folder)) return;
      for (const file of await this.source.filesWithErased(erased, files.reader(`${folder}/*.parquet`))) {
        const name = `${folder}/${file}`;
        await files.replace(name, (target) => this.source.copyWithoutErased(erased, files.reader(name), target));
      }
    };
    await this.lease.runWhenFree(job, stopping);
  }

  private async sweep(files: ArchiveFiles, stopping: AbortSignal): Promise<void> {
    const { archive, clicks } = this.settings.retentionDays;
    const now = this.clock.now();
    for (const window of await this.source.pendingWindows(
      now - Math.min(archive, clicks) * DAY,
      now - WINDOW - GRACE,
    )) {
      if (stopping.aborted) return;
      await this.lease.run(() => this.write(files, window));
    }

    const oldest = folderOf(now - archive * DAY);
    if (oldest === this.prunedBefore) return;
    for (const folder of await daysIn(files))
      if (folder < oldest) await this.lease.runWhenFree(() => files.removeFolder(folder), stopping);
    this.prunedBefore = oldest;
  }

  private async write(files: ArchiveFiles, window: number): Promise<void> {
    // Counted first, so that a click that arrives during the copy leaves the window pending.
    const clicks = await this.source.count(window);
    const name = `${folderOf(window)}/${formatTimestamp(window).slice(11, 16).replace(':', '')}.parquet`;
    await files.replace(name, (tableFunction) => this.source.copy(window, tableFunction));
    await this.source.markArchived(window, clicks);
  }
}

async function daysIn(files: ArchiveFiles): Promise<string[]> {
  return (await files.listFolders()).filter((folder) => /^date=\d{4}-\d\d-\d\d$/.test(folder));
}

function folderOf(time: number): string {
  return `date=${formatTimestamp(time).slice(0, 10)}`;
}
