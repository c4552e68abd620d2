import { Api } from '../api.js';
import type { Invocation } from '../invocation.js';
import { type ShownLink } from '../links.js';
import { wholeNumber } from '../options.js';
import { printJson, printRows, warn } from '../output.js';

const HEADER = ['LINK', 'CLICKS', 'STATUS', 'DESTINATION', 'TITLE'];

export async function list({ arguments: words, options: { limit, json, ...filters } }: Invocation): Promise<void> {
  const api = new Api();
  let left = limit === 'all' ? Infinity : wholeNumber('limit', limit ?? '50');
  let cursor: string | null | undefined;
  while (left > 0 && cursor !== null) {
    const query = { ...filters, q: words.join(' '), limit: String(Math.min(left, 1000)), cursor };
    const { links, next_cursor } = await api.json<{ links: ShownLink[]; next_cursor: string | null }>('GET', '/links', {
      query,
    });
    const rows = links.map((link) => [
      link.short_url,
      String(link.total_clicks ?? ''),
      link.status,
      link.long_url,
      link.title ?? '',
    ]);
    if (json) links.forEach(printJson);
    else printRows(rows, cursor === undefined ? HEADER : undefined);
    [left, cursor] = [left - links.length, next_cursor];
  }
  if (cursor !== null && limit === undefined) warn('These are the first 50. For the rest, add --limit all.');
}
