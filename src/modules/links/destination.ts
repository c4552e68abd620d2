import { string } from '../../common/http/field.js';
import { invalid } from '../../common/problem.js';
import { parseUrl } from '../../common/url.js';

export const MAX_DESTINATION_LENGTH = 8192;
export const DESTINATION = string({ format: 'uri', maxLength: MAX_DESTINATION_LENGTH });

export type ReadDestination = (field: string, text: string) => string;

const LOOPBACK = /^(?:127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\]|.*\.localhost)$/;

/** The one reading of a destination. It gives the WHATWG `href`, which is stored and sent untouched. */
export function parseDestination(field: string, input: string, isOurs: (url: URL) => boolean): string {
  const text = input.trim();
  const tooLong = `${field} must have at most ${MAX_DESTINATION_LENGTH} characters once percent-encoded`;
  if (text.length > 2 * MAX_DESTINATION_LENGTH) throw invalid(tooLong);
  // The URL parser would silently drop line breaks and tabs, and so change the address.
  if (/\p{Cc}/u.test(text)) throw invalid(`${field} must not contain a control character, such as a line break`);
  if (!text.isWellFormed()) throw invalid(`${field} must be valid Unicode, but holds half of a surrogate pair`);
  if (!/^https?:/i.test(text)) throw invalid(`${field} must start with http:// or https://`);
  if (/^(?:https?:\/\/){2}/i.test(text)) throw invalid(`${field} has http:// or https:// twice`);

  const url = parseUrl(text);
  if (!url) throw invalid(`${field} has no valid host, or no valid port`);
  if (url.username || url.password) throw invalid(`${field} must not contain a user name or password`);
  if (isOurs(url)) throw invalid(`${field} must not point to this shortener, which could loop`);
  if (url.href.length > MAX_DESTINATION_LENGTH) throw invalid(tooLong);
  return url.href;
}

export function isSameSite(a: URL, b: URL): boolean {
  return siteOf(a) === siteOf(b);
}

/** Ports 80 and 443 are one site, since one redirects to the other. Another port on the host is another service. */
function siteOf({ hostname, port }: URL): string {
  const host = hostname.replace(/\.$/, '').replace(LOOPBACK, 'localhost');
  return `${host}:${port === '80' || port === '443' ? '' : port}`;
}
