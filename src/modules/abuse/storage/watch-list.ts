import { Injectable } from '@nestjs/common';
import { Clock } from '../../../common/clock.js';
import { RecordStore, type Shelf } from '../../../common/storage/record-store.js';
import { keyOf, type Link, type LinkKey } from '../../links/index.js';

const SHARDS = '0123456789abcdef';

interface Watched {
  readonly id: string;
  readonly key: LinkKey;
  /** When every service last gave an answer on the link. */
  readonly confirmedAt: number;
}

/** The links that a list or a service has blocked, so that a withdrawal is noticed without reading all the others. */
@Injectable()
export class WatchList {
  constructor(
    private readonly records: RecordStore,
    private readonly clock: Clock,
  ) {}

  add(link: Link): Promise<void> {
    return this.records.put(shelf(link.id), link.id, { id: link.id, key: keyOf(link), confirmedAt: this.clock.now() });
  }

  find(id: string): Promise<Watched | undefined> {
    return this.records.get(shelf(id), id);
  }

  remove(id: string): Promise<void> {
    return this.records.remove(shelf(id), id);
  }

  /** A cursor is the last id that was read, or the name of a shard. */
  async page(cursor: string, limit: number): Promise<{ watched: Watched[]; next?: string }> {
    const shard = cursor.at(-1) ?? '0';
    const watched = await this.records.list(shelf(shard), { after: cursor.length > 1 ? cursor : undefined, limit });
    return { watched, next: watched[limit - 1]?.id ?? SHARDS[SHARDS.indexOf(shard) + 1] };
  }
}

function shelf(id: string): Shelf<Watched> {
  return { name: `watched:${id.slice(-1)}` };
}
