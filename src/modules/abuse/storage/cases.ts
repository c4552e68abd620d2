import { Injectable } from '@nestjs/common';
import { v7 as uuid } from 'uuid';
import { Clock, HOUR } from '../../../common/clock.js';
import { followLeads, type Position } from '../../../common/page.js';
import { Journal } from '../../../common/storage/journal.js';
import { RecordStore, type Shelf } from '../../../common/storage/record-store.js';
import { keyOf, type Link, type LinkKey } from '../../links/index.js';

export const MAX_NOTES = 100;

interface Note {
  readonly kind: 'report' | 'flag';
  readonly reason: string;
  /** The owner may change the destination as soon as they are found out. */
  readonly longUrl: string;
  /** As it was reported, with any path or query that the link would forward. */
  readonly shortUrl?: string;
  readonly at: number;
}

/** A link's place in the queue. Its id is the link's, and its time that of the first note. */
interface OpenCase extends Position {
  readonly key: LinkKey;
}

/** The queue of links that await a moderator. Nothing about a reporter is kept. */
@Injectable()
export class Cases {
  private readonly queue: Journal<OpenCase>;

  constructor(
    private readonly records: RecordStore,
    private readonly clock: Clock,
  ) {
    this.queue = new Journal({ name: 'cases', span: 6 * HOUR }, records, clock);
  }

  report(link: Link, shortUrl: string, reason: string): Promise<void> {
    return this.add(link, uuid(), { kind: 'report', reason, longUrl: link.longUrl, shortUrl, at: this.clock.now() });
  }

  /** Replaces the link's earlier flags. They sort above its reports, so that no number of those can hide them. */
  flag(link: Link, flags: readonly string[]): Promise<void> {
    return this.add(link, 'g', { kind: 'flag', reason: flags.join('; '), longUrl: link.longUrl, at: this.clock.now() });
  }

  /** Newest first. */
  notesOn(linkId: string): Promise<Note[]> {
    return this.records.list(notes(linkId), { isDescending: true, limit: MAX_NOTES });
  }

  /** Newest first. Two first notes at once may both open a case, and then the one that the link does not name is void. */
  open(after: Position, count: number): Promise<OpenCase[]> {
    const unlessVoid = async (queued: OpenCase): Promise<OpenCase | undefined> =>
      (await this.records.get(place(queued.id), 'place'))?.createdAt === queued.createdAt ? queued : undefined;
    return followLeads((...range) => this.queue.newest(...range), unlessVoid, after, count);
  }

  /** Gives false if there was none. */
  async close(linkId: string): Promise<boolean> {
    const open = await this.records.get(place(linkId), 'place');
    await this.records.clear(notes(linkId));
    if (!open) return false;
    await this.queue.remove(open);
    await this.records.clear(place(linkId));
    return true;
  }

  private async add(link: Link, key: string, note: Note): Promise<void> {
    const open = (await this.records.get(place(link.id), 'place')) ?? {
      createdAt: note.at,
      id: link.id,
      key: keyOf(link),
    };
    await this.queue.put(open);
    await this.records.put(place(link.id), 'place', open);
    await this.records.put(notes(link.id), key, note);
  }
}

function place(linkId: string): Shelf<OpenCase> {
  return { name: `case:${linkId}` };
}

function notes(linkId: string): Shelf<Note> {
  return { name: `notes:${linkId}` };
}
