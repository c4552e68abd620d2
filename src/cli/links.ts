import { unescape } from 'node:querystring';
import type { Invocation } from './invocation.js';
import { EXIT, Failure } from './failure.js';

export interface ShownLink extends Record<string, unknown> {
  short_url: string;
  long_url: string;
  status: string;
  title: string | null;
  total_clicks?: number | null;
}

/** Where the API has a link that was given by its code or whole. */
export function locate(
  link: string,
  { domain }: Invocation['options'],
): { path: string; query: Invocation['options'] } {
  const url = /^https?:\/\//i.test(link) ? URL.parse(link) : null;
  const code = url ? unescape(url.pathname.slice(1)) : link;
  if (code === '') throw new Failure(EXIT.usage, 'The link has no code.');
  return { path: `/links/${encodeURIComponent(code)}`, query: { domain: url?.host ?? domain } };
}
