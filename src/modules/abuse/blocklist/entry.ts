import { getPublicSuffix } from 'tldts';
import { parseUrl } from '../../../common/url.js';
import { canonicalize, foldersOf, INDEXED_FOLDERS, withoutWww, type CanonicalUrl } from '../../links/index.js';

const MAX_LENGTH = 16_384;
const MAX_LABELS = 10;
const HOST = /^(?:(?:[\w-]+\.)+[\w-]+|\[.+\])$/;
/** What every hosts file says of the machine itself. Its other such names have no dot. */
const OWN_NAMES = ['localhost.localdomain', '0.0.0.0', '127.0.0.1', '[::1]'];
const NO_ENTRY = 'must be a domain such as malware.example, an IP address, or an http or https URL';

/**
 * Reads a domain or a URL as lists and people write them. A URL that is only a host stands for the domain. Gives the
 * cause instead, completing "entry …", for what would block something other than was meant.
 */
export function readEntry(text: string): CanonicalUrl | string {
  const hasScheme = /^https?:\/\//i.test(text);
  // The first is what bytes that are not UTF-8 turn into. Without a scheme, `mailto:a@b.example` would pass for a host.
  if (text.length > MAX_LENGTH || text.includes('\uFFFD') || (!hasScheme && /^[^/]*(@|:\/)/.test(text)))
    return NO_ENTRY;
  if (/^[\d.]+\/\d+$/.test(text)) return 'cannot be a range of addresses';
  const url = parseUrl((hasScheme ? text : `http://${text}`).replace('//*.', '//').replace(/\/\*$/, '/'));
  // The parser would also take a bare number, or a date, for an IP address.
  if (!url || (!hasScheme && /^[\d.]+$/.test(url.hostname) && !text.startsWith(url.hostname))) return NO_ENTRY;
  const entry = canonicalize(url.href);
  if (!HOST.test(entry.host) || OWN_NAMES.includes(entry.host)) return NO_ENTRY;
  // Without its stray dots, `2.7..` is the end of many IP addresses, and would cover them as a domain does.
  if (entry.host !== url.hostname && parseUrl(`http://${entry.host}`)?.hostname !== entry.host) return NO_ENTRY;
  const isSuffix = isDomain(entry) && getPublicSuffix(entry.host, { extractHostname: false }) === entry.host;
  return isSuffix ? `is the public suffix ${entry.host}, which would block every domain under it` : entry;
}

export function parseEntry(text: string): CanonicalUrl | undefined {
  const entry = readEntry(text);
  return typeof entry === 'string' ? undefined : entry;
}

export function isDomain({ path, query }: CanonicalUrl): boolean {
  return path === '/' && query === '';
}

/** The text under which an entry is listed. A page is the same with and without `www.`, but a domain is not. */
export function expressionOf(entry: CanonicalUrl): string {
  return isDomain(entry) ? entry.host : withoutWww(entry.host) + entry.path + entry.query;
}

/** Every entry that would cover this address: its domains, its folders, the page, and the page with this query. */
export function expressionsCovering(href: string): string[] {
  const { host, path, query } = canonicalize(href);
  const labels = host.split('.').slice(-MAX_LABELS);
  const domains = labels.slice(0, -1).map((_, start) => labels.slice(start).join('.'));
  // A server sends a folder's name without its slash on into the folder.
  const folders = foldersOf(path.endsWith('/') ? path : `${path}/`, INDEXED_FOLDERS);
  const places = [...folders, path, path + query].filter((place) => place !== '/');
  const site = withoutWww(host);
  return [...new Set([host, ...domains, ...places.map((place) => site + place)])];
}
