import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Position } from '../../../common/page.js';
import { RecordStore, type Shelf } from '../../../common/storage/record-store.js';
import { digestOf, DigestSet, SHARDS } from '../blocklist/digest-set.js';

/** Every process holds them all. A longer list belongs in a feed. */
export const MAX_ENTRIES = 10_000;

/** An entry that a moderator has made. */
export interface ListedEntry extends Position {
  readonly expression: string;
  readonly reason: string | null;
}

/** The last good copy of a feed. */
export interface Snapshot {
  readonly version: string;
  /** Two take turns, so that the one in force is never written to. */
  readonly slot: number;
  readonly entries: number;
  readonly unreadable: number;
  readonly loadedAt: number;
  /** Whether the links to its new entries have been looked for. */
  readonly isEnforced: boolean;
}

export interface FeedState {
  readonly feedId: string;
  readonly checkedAt: number;
  readonly failure?: string;
  readonly snapshot?: Snapshot;
}

/** Small enough for every process to read twice a second. */
interface ListState {
  readonly entriesVersion: string | undefined;
  readonly feeds: ReadonlyMap<string, FeedState>;
}

const STATE: Shelf<FeedState | string> = { name: 'blocklist-state' };
const ENTRIES: Shelf<ListedEntry> = { name: 'blocklist' };

@Injectable()
export class BlocklistStore {
  constructor(private readonly records: RecordStore) {}

  async state(): Promise<ListState> {
    const all = await this.records.list(STATE, { limit: 10_000 });
    const feeds = all.filter((state) => typeof state !== 'string');
    return {
      entriesVersion: all.find((state) => typeof state === 'string'),
      feeds: new Map(feeds.map((feed) => [feed.feedId, feed])),
    };
  }

  entries(): Promise<ListedEntry[]> {
    return this.records.list(ENTRIES, { limit: 2 * MAX_ENTRIES });
  }

  findEntry(expression: string): Promise<ListedEntry | undefined> {
    return this.records.get(ENTRIES, String(digestOf(expression)));
  }

  /** Adds the entry, or removes it if there is none. */
  async setEntry(expression: string, entry: ListedEntry | undefined): Promise<void> {
    const key = String(digestOf(expression));
    await (entry ? this.records.put(ENTRIES, key, entry) : this.records.remove(ENTRIES, key));
    await this.records.put(STATE, 'entries', randomUUID());
  }

  saveFeed(state: FeedState): Promise<void> {
    return this.records.put(STATE, `feed ${state.feedId}`, state);
  }

  async saveDigests(feedId: string, { slot, version }: Snapshot, { shards }: DigestSet): Promise<void> {
    for (const [index, { buffer }] of shards.entries()) {
      await this.records.put(shardShelf(feedId, slot, index), 'digests', {
        version,
        base64: Buffer.from(buffer).toString('base64'),
      });
    }
  }

  async loadDigests(feedId: string, { slot, version }: Snapshot): Promise<DigestSet> {
    const shards: BigUint64Array[] = [];
    while (shards.length < SHARDS) {
      const shard = await this.records.get(shardShelf(feedId, slot, shards.length), 'digests');
      if (shard?.version !== version) throw new Error('The copy of a feed has not arrived whole yet');
      shards.push(new BigUint64Array(new Uint8Array(Buffer.from(shard.base64, 'base64')).buffer));
    }
    return new DigestSet(shards);
  }
}

function shardShelf(feedId: string, slot: number, index: number): Shelf<{ version: string; base64: string }> {
  return { name: `feed:${feedId}:${slot}:${index}` };
}
