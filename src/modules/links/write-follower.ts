import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Clock, HOUR, SECOND } from '../../common/clock.js';
import { Chores } from '../../common/storage/chores.js';
import type { Link } from './link.js';
import { readLinks } from './read-links.js';
import { LinkStore } from './storage/link-store.js';
import { WriteLog, type LinkWrite, type WriteBatch, type WriteReader } from './storage/write-log.js';

/** A write that has happened, with the link as it is by now. */
export interface SettledWrite {
  readonly write: LinkWrite;
  readonly link: Link;
}

interface WriteConsumer {
  /** Spares reading the links that are of no interest. */
  select?(writes: LinkWrite[]): Promise<LinkWrite[]>;
  /** Must be safe to repeat. */
  take(writes: SettledWrite[]): Promise<unknown>;
}

const BATCH = 5000;
/** A write that has not shown after this long has failed, unless it is still on its way from another region. */
const PATIENCE = HOUR;

/** Hands every write to a link to a consumer at least once, on one worker at a time. */
@Injectable()
export class WriteFollower {
  constructor(
    private readonly log: WriteLog,
    private readonly links: LinkStore,
    private readonly chores: Chores,
    private readonly clock: Clock,
  ) {}

  follow(name: string, reader: WriteReader, consumer: WriteConsumer): void {
    this.chores.keepDoing(
      name,
      () => this.log.read(reader, BATCH),
      async (batch, signal) => {
        await this.handOver(batch, consumer);
        // A round has a fixed cost, which a steady trickle must not pay for each link.
        if (batch.writes.length < BATCH) await sleep(SECOND, undefined, { signal });
      },
    );
  }

  private async handOver(batch: WriteBatch, consumer: WriteConsumer): Promise<void> {
    const writes = (await consumer.select?.(batch.writes)) ?? batch.writes;
    const unsettled: LinkWrite[] = [];
    for await (const found of readLinks(this.links, writes)) {
      const settled: SettledWrite[] = [];
      for (const [write, link] of found) {
        if (link && link.id !== write.id) continue;
        if (link && link.version >= write.version) settled.push({ write, link });
        else if (this.clock.now() - write.at < PATIENCE) unsettled.push(write);
      }
      if (settled.length > 0) await consumer.take(settled);
    }
    await batch.finish(unsettled);
  }
}
