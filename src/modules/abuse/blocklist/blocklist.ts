import { Injectable, type OnModuleInit } from '@nestjs/common';
import { SECOND } from '../../../common/clock.js';
import { Settings } from '../../../common/config/settings.js';
import { describeFailure } from '../../../common/http/outbound.js';
import { Lifecycle } from '../../../common/lifecycle.js';
import { Log } from '../../../common/log.js';
import { serially } from '../../../common/serially.js';
import { StartupError } from '../../../common/startup-error.js';
import { fileDigest } from '../../../common/storage/file-digest.js';
import type { Finding } from '../finding.js';
import { BlocklistStore, type ListedEntry, type Snapshot } from '../storage/blocklist-store.js';
import { digestOf, type DigestSet } from './digest-set.js';
import { expressionOf, expressionsCovering, readEntry } from './entry.js';
import { EmptyFeed, Feed, readFeed } from './feed.js';

const POLL_PAUSE = 500;
/** Between regions, word of a change can arrive before the change. */
const REREAD_AFTER = 20 * SECOND;

/** The moderators' entries and every feed, in memory. The worker fetches the feeds, and each process follows its copies. */
@Injectable()
export class Blocklist implements OnModuleInit {
  readonly feeds: readonly Feed[];
  private readonly exceptions: ReadonlySet<string>;
  /** The feeds that the worker has tried and never had a copy of. */
  private readonly empty = new Set<Feed>();
  private entries = new Map<string, ListedEntry>();
  private lastRead: { version: string | undefined; at: number } = { version: undefined, at: -Infinity };
  private readonly loaded = new Map<Feed, { version: string; digests: DigestSet }>();
  /** Of each feed, the stored version that this process has taken or, having a newer file of its own, passed over. */
  private readonly seen = new Map<Feed, string>();
  private readonly inTurn = serially();
  private readonly feedsInTurn = serially();

  constructor(
    private readonly store: BlocklistStore,
    private readonly lifecycle: Lifecycle,
    private readonly log: Log,
    settings: Settings,
  ) {
    this.feeds = [...new Map(settings.abuse.feeds.map((source) => [String(source), source])).values()].map(
      (source, index) => new Feed(source, index + 1),
    );
    this.exceptions = new Set(
      settings.abuse.feedExceptions.map((text) => {
        const entry = readEntry(text);
        if (typeof entry === 'string')
          throw new StartupError(`In KURZ_FEED_EXCEPTIONS, ${JSON.stringify(text)} ${entry}.`);
        return expressionOf(entry);
      }),
    );
  }

  async onModuleInit(): Promise<void> {
    const { feeds } = await this.store.state();
    for (const feed of this.feeds) await this.loadFile(feed, feeds.get(feed.id)?.snapshot);
    await this.refresh();
    this.lifecycle.repeat('Following the blocklist', POLL_PAUSE, () => this.refresh());
  }

  /** Changes when what the feeds list does. */
  get feedVersions(): string {
    const versions = this.feeds.map((feed) => this.loaded.get(feed)?.version ?? this.empty.has(feed));
    return [...versions, ...this.exceptions].join();
  }

  /** Until it is, that an address is not found here does not mean that its feed has withdrawn it. */
  get isComplete(): boolean {
    return this.feeds.every((feed) => this.loaded.has(feed) || this.empty.has(feed));
  }

  listedEntries(): ListedEntry[] {
    return [...this.entries.values()];
  }

  match(href: string): Finding[] {
    const findings: Finding[] = [];
    if (this.entries.size === 0 && this.loaded.size === 0) return findings;
    for (const expression of expressionsCovering(href)) {
      const entry = this.entries.get(expression);
      if (entry) findings.push({ source: 'blocklist', rule: entry.id, reason: `on the blocklist as ${expression}` });
      if (this.loaded.size === 0 || this.exceptions.has(expression)) continue;
      const digest = digestOf(expression);
      for (const [{ number }, { digests }] of this.loaded) {
        if (digests.has(digest))
          findings.push({
            source: 'feed',
            rule: `feed ${digest}`,
            reason: `listed by feed ${number} as ${expression}`,
          });
      }
    }
    return findings;
  }

  /** Holds in this process at once, and in the others within a second. */
  setEntry(expression: string, entry: ListedEntry | undefined): Promise<void> {
    return this.inTurn(async () => {
      await this.store.setEntry(expression, entry);
      if (entry) this.entries.set(expression, entry);
      else this.entries.delete(expression);
    });
  }

  async refresh(): Promise<void> {
    await this.inTurn(async () => {
      const { entriesVersion: version } = await this.store.state();
      const at = performance.now();
      if (version === this.lastRead.version && at - this.lastRead.at < REREAD_AFTER) return;
      this.entries = new Map((await this.store.entries()).map((entry) => [entry.expression, entry]));
      this.lastRead = { version, at };
    });
    if (this.feeds.length > 0) await this.feedsInTurn(() => this.followFeeds());
  }

  private async followFeeds(): Promise<void> {
    const { feeds } = await this.store.state();
    for (const feed of this.feeds) {
      const state = feeds.get(feed.id);
      if (state?.snapshot) await this.adopt(feed, state.snapshot);
      else if (state) this.empty.add(feed);
    }
  }

  /** A copy that cannot be read yet holds up nothing else, and is tried again at the next poll. */
  private async adopt(feed: Feed, snapshot: Snapshot): Promise<void> {
    const { version } = snapshot;
    if (version === this.seen.get(feed)) return;
    try {
      if (version !== this.loaded.get(feed)?.version)
        this.loaded.set(feed, { version, digests: await this.store.loadDigests(feed.id, snapshot) });
      this.seen.set(feed, version);
    } catch (err) {
      this.empty.delete(feed);
      this.log.fault(`The stored copy of ${feed.name} cannot be read`, { err });
    }
  }

  /** A local file is in force before the process is ready, whether or not a worker has seen it. */
  private async loadFile(feed: Feed, snapshot: Snapshot | undefined): Promise<void> {
    if (typeof feed.source !== 'string') return;
    try {
      const version = await fileDigest(feed.source);
      if (version === snapshot?.version) await this.adopt(feed, snapshot);
      if (this.loaded.has(feed)) return;
      this.loaded.set(feed, { version, digests: (await readFeed(feed.source)).digests });
      if (snapshot) this.seen.set(feed, snapshot.version);
    } catch (error) {
      const cause = describeFailure(error);
      if (!snapshot && !(error instanceof EmptyFeed))
        throw new StartupError(`In KURZ_BLOCKLISTS, ${feed.name} cannot be used. ${cause}.`);
      this.log.warn('A blocklist file cannot be used. Its last good copy, if any, stays in force', {
        feed: feed.name,
        cause,
      });
    }
  }
}
