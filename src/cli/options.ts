import type { Invocation } from './invocation.js';
import { EXIT, Failure } from './failure.js';

export function wholeNumber(option: string, value: unknown): number {
  if (typeof value !== 'string' || !/^[1-9]\d{0,9}$/.test(value))
    throw new Failure(EXIT.usage, `--${option} takes a whole number above 0.`);
  return Number(value);
}

/** The fields of the API that the options of `shorten` and `edit` share. An empty value clears one. */
export function fieldsOf(options: Invocation['options']): object {
  const orNull = (value: unknown): unknown => (value === '' ? null : value);
  const { title, starts, expires, fallback, password, 'max-clicks': max, fields = '{}' } = options;
  const given = {
    title: orNull(title),
    starts_at: orNull(starts),
    expires_at: orNull(expires),
    fallback_url: orNull(fallback),
    password: orNull(password),
    max_clicks: max ? wholeNumber('max-clicks', max) : orNull(max),
  };
  try {
    if (!String(fields).trim().startsWith('{')) throw new Error('it must be an object');
    return { ...given, ...(JSON.parse(String(fields)) as object) };
  } catch (error) {
    throw new Failure(EXIT.usage, `--fields is not valid JSON: ${(error as Error).message}.`);
  }
}
