/** Turning a host into Punycode takes quadratic time, and no real one is anywhere near this long. */
const OVERLONG_HOST = /^[a-z]+:[/\\\t\r\n]*(?![\t\r\n])[^/\\?#]{1024}/i;

/** `URL.parse` for an address from outside that starts with its scheme. */
export function parseUrl(text: string): URL | null {
  return OVERLONG_HOST.test(text) ? null : URL.parse(text);
}
