import { MINUTE, type Clock } from '../clock.js';
import type { Position } from '../page.js';
import type { RecordStore, Shelf } from './record-store.js';

interface JournalOptions extends Omit<Shelf<never>, 'holds'> {
  /** The milliseconds that share a shelf. Few enough that its entries, removed ones included, stay under 100,000. */
  readonly span: number;
}

/** Nothing is filed under a time that lies this many spans back, so a span that is empty by then stays so. */
const SETTLED_AFTER_SPANS = 4;
const SPANS_AT_ONCE = 100;
/** For what a region filed while it was cut off. */
const LOOK_BACK_EVERY = 10 * MINUTE;

/**
 * Entries in the order of their time: a log, or a queue of work that is due then. Each span of time has a shelf of its
 * own, since Cassandra refuses to read past too many removed rows.
 */
export class Journal<T extends Position> {
  private readonly spans: Shelf<number>;
  /** Spares `due` from reading again and again past the spans that it has seen off. */
  private emptied: { upTo?: number; since: number } = { since: -Infinity };

  constructor(
    private readonly options: JournalOptions,
    private readonly records: RecordStore,
    private readonly clock: Clock,
  ) {
    this.spans = options;
  }

  async put(entry: T): Promise<void> {
    const span = this.spanOf(entry.createdAt);
    await Promise.all([
      this.records.put(this.shelf(span), keyOf(entry), entry),
      this.records.put(this.spans, sortable(span), span),
    ]);
  }

  remove(position: Position): Promise<void> {
    return this.records.remove(this.shelf(this.spanOf(position.createdAt)), keyOf(position));
  }

  async clear(): Promise<void> {
    for await (const span of this.spansAfter(undefined, false)) await this.records.clear(this.shelf(span));
    await this.records.clear(this.spans);
  }

  async newest(before: Position, count: number): Promise<T[]> {
    const entries: T[] = [];
    for await (const span of this.spansAfter(this.spanOf(before.createdAt) + 1, true)) {
      const found = await this.records.list(this.shelf(span), {
        after: keyOf(before),
        isDescending: true,
        limit: count - entries.length,
      });
      if (entries.push(...found) === count) break;
      if (found.length === 0 && this.isSettled(span)) await this.forgetIfEmpty(span);
    }
    return entries;
  }

  /** The oldest entries whose time has come. */
  async due(count: number): Promise<T[]> {
    const [entries, now] = [[] as T[], this.clock.now()];
    if (Math.abs(now - this.emptied.since) > LOOK_BACK_EVERY) this.emptied = { since: now };
    for await (const span of this.spansAfter(this.emptied.upTo, false)) {
      if (span > this.spanOf(now)) break;
      const found = await this.records.list(this.shelf(span), { limit: count - entries.length });
      if (entries.push(...found) === count) break;
      if (found.length > 0 || !this.isSettled(span)) continue;
      await this.forgetIfEmpty(span);
      if (entries.length === 0) this.emptied.upTo = span;
    }
    return entries.filter(({ createdAt }) => createdAt <= now);
  }

  private async *spansAfter(last: number | undefined, isDescending: boolean): AsyncGenerator<number> {
    do {
      const after = last === undefined ? undefined : sortable(last);
      const spans = await this.records.list(this.spans, { after, isDescending, limit: SPANS_AT_ONCE });
      yield* spans;
      last = spans[SPANS_AT_ONCE - 1];
    } while (last !== undefined);
  }

  private isSettled(span: number): boolean {
    return span < this.spanOf(this.clock.now()) - SETTLED_AFTER_SPANS;
  }

  /** Only saves later reads some time, so it may fail. It must, while a region that may have entries is out of reach. */
  private async forgetIfEmpty(span: number): Promise<void> {
    await this.records
      .list({ ...this.shelf(span), reach: 'all' }, { limit: 1 })
      .then((left) => (left.length === 0 ? this.records.remove(this.spans, sortable(span)) : undefined))
      .catch(() => undefined);
  }

  private spanOf(time: number): number {
    return Math.floor(time / this.options.span);
  }

  private shelf(span: number): Shelf<T> {
    return { ...this.options, name: `${this.options.name}:${span}` };
  }
}

function sortable(number: number): string {
  return String(number).padStart(16, '0');
}

function keyOf({ createdAt, id }: Position): string {
  return `${sortable(createdAt)} ${id}`;
}
