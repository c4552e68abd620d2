import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import { inSlices } from '../give-way.js';

export type Pages<T> = Iterable<readonly T[]> | AsyncIterable<readonly T[]>;

export const JSON_LINES = 'application/x-ndjson';

/** A failure half-way breaks the connection, so that no client takes a part for the whole. */
export function download(reply: FastifyReply, type: string, name: string, text: AsyncIterable<string>): Readable {
  reply.type(`${type}; charset=utf-8`).header('Content-Disposition', `attachment; filename="${name}"`);
  return Readable.from(text, { objectMode: false });
}

/** A piece of text for each page, spelt a few items at a time. */
export async function* textOf<T>(pages: Pages<T>, spell: (items: T[]) => string): AsyncGenerator<string> {
  for await (const page of pages) {
    let text = '';
    for await (const items of inSlices(page)) text += spell(items);
    yield text;
  }
}

export function jsonLinesOf(reply: FastifyReply, name: string, pages: Pages<object>): Readable {
  const text = textOf(pages, (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  return download(reply, JSON_LINES, `${name}.jsonl`, text);
}
