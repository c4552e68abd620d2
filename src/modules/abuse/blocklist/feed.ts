import { createHash, hash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { MINUTE } from '../../../common/clock.js';
import type { CanonicalUrl } from '../../links/index.js';
import { digestOf, DigestSetBuilder, type DigestSet } from './digest-set.js';
import { expressionOf } from './entry.js';
import { FeedParser } from './feed-parser.js';

const MAX_BYTES = 2 ** 30;
const MAX_ENTRIES = 20_000_000;
/** Small, since redirects wait while one is parsed. */
const CHUNK_BYTES = 16 * 1024;

interface FeedContent {
  readonly digests: DigestSet;
  readonly entries: number;
  readonly unreadable: number;
  readonly firstUnreadableLine?: number;
}

export class EmptyFeed extends Error {}

/** One item of KURZ_BLOCKLISTS. */
export class Feed {
  readonly id: string;
  /** Safe to show, unlike a feed's path and query, where its key may be. */
  readonly name: string;

  constructor(
    readonly source: URL | string /** Its place in the setting, from 1. Users are told no more than this. */,
    readonly number: number,
  ) {
    this.id = hash('sha256', String(source)).slice(0, 12);
    this.name = `feed ${number} (${typeof source === 'string' ? basename(source) : source.host})`;
  }

  /** Changes when a local file does. */
  async signature(): Promise<string | undefined> {
    if (typeof this.source !== 'string') return undefined;
    return stat(this.source).then(
      ({ ino, size, ctimeMs }) => `${ino} ${size} ${ctimeMs}`,
      () => 'missing',
    );
  }

  /** Copies the feed, so that it can be read twice and stay the same. Gives its version: a hash of its bytes. */
  async copyTo(file: string, stopping: AbortSignal): Promise<string> {
    const version = createHash('sha256');
    const measure = async function* (chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
      let bytes = 0;
      for await (const chunk of chunks) {
        if ((bytes += chunk.length) > MAX_BYTES) throw new Error('It has over 1 GiB');
        version.update(chunk);
        yield chunk;
      }
    };
    await pipeline(await this.open(stopping), measure, createWriteStream(file), { signal: stopping });
    return version.digest('hex');
  }

  private async open(stopping: AbortSignal): Promise<Readable> {
    if (typeof this.source === 'string') return createReadStream(this.source);
    const url = new URL(this.source);
    const login = Buffer.from(decodeURIComponent(`${url.username}:${url.password}`)).toString('base64');
    const headers = { 'User-Agent': 'Kurz', ...(url.username && { Authorization: `Basic ${login}` }) };
    url.username = url.password = '';
    const { status, body } = await fetch(url, {
      headers,
      signal: AbortSignal.any([stopping, AbortSignal.timeout(5 * MINUTE)]),
    });
    if (status === 200 && body) return Readable.fromWeb(body);
    await body?.cancel();
    throw new Error(`It answered ${status}`);
  }
}

export function entriesIn(file: string, parser = new FeedParser()): AsyncGenerator<CanonicalUrl[]> {
  return parser.read(createReadStream(file, { encoding: 'utf8', highWaterMark: CHUNK_BYTES }));
}

export async function readFeed(file: string, stopping?: AbortSignal): Promise<FeedContent> {
  const [parser, builder] = [new FeedParser(), new DigestSetBuilder()];
  for await (const entries of entriesIn(file, parser)) {
    stopping?.throwIfAborted();
    if (parser.entries > MAX_ENTRIES) throw new Error(`It has over ${MAX_ENTRIES} entries`);
    for (const entry of entries) builder.add(digestOf(expressionOf(entry)));
  }
  const { entries, unreadable, firstUnreadableLine } = parser;
  if (entries === 0) throw new EmptyFeed('It has no entries');
  return { digests: await builder.build(nextTurn), entries, unreadable, firstUnreadableLine };
}
