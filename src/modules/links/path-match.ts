import { unescape } from 'node:querystring';
import type { LinkTarget } from './link.js';

/** What running text leaves stuck to the end of an address. */
const TRAILING = /[ \u00a0/.,;:!?)\]}>'"’”»…。、]+$/;
/** The longest code, with room for punctuation after it. Nothing else is worth a read of the store. */
const POSSIBLE_CODE = /^\P{Cc}{1,300}$/u;

/** Each costs a read for every unknown path, so a code with more folders than this forwards no path. */
const MAX_FORWARDING_FOLDERS = 3;

type Find<T> = (code: string) => Promise<T | undefined>;

interface Match<T> {
  readonly link: T;
  readonly code: string;
}

export interface PathMatch<T> extends Match<T> {
  /** What follows the code and its slash, as it was sent. */
  readonly rest: string;
  /** Whether a plus follows the code, which asks where the link leads. */
  readonly isInspection: boolean;
}

/** How a code is written in an address. */
export function pathOf(code: string): string {
  return /^[\w-]*$/.test(code) ? code : encodeURI(code).replace(/[?#]/g, encodeURIComponent);
}

/** The link that a path reaches, given without its first slash and as it was sent. A code may itself have slashes. */
export async function matchPath<T extends LinkTarget>(
  rawPath: string,
  find: Find<T>,
): Promise<PathMatch<T> | undefined> {
  const [first = '', ...others] = rawPath.split('/');
  const head = decodeURIComponent(first);
  // The whole path, and then the longest code that forwards the rest, so that no shorter code can take its visits.
  const lengths = [others.length];
  for (let folders = Math.min(others.length, MAX_FORWARDING_FOLDERS) - 1; folders >= 0; folders--)
    lengths.push(folders);
  let failure: Error | undefined;
  for (const folders of lengths) {
    const code = [head, ...others.slice(0, folders).map((part) => unescape(part))].join('/');
    // With the store down, a cached link goes on forwarding although no longer code can be ruled out.
    const match = await matchCode(code, find, folders > 0 && folders < others.length).catch(
      (error: unknown) => void (failure = error as Error),
    );
    const rest = others.slice(folders).join('/');
    if (match && (rest === '' || match.link.forwardsPath || match.link.isDeleted)) return { rest, ...match };
  }
  if (failure) throw failure;
  return undefined;
}

async function matchCode<T extends LinkTarget>(
  typed: string,
  find: Find<T>,
  isExactOnly: boolean,
): Promise<Omit<PathMatch<T>, 'rest'> | undefined> {
  if (!POSSIBLE_CODE.test(typed)) return undefined;
  const exactOrLoose = async (code: string): Promise<Match<T> | undefined> => {
    const link = await find(code);
    return link ? { link, code } : isExactOnly ? undefined : matchLoosely(code, find);
  };
  const direct = await exactOrLoose(typed);
  const inspected = (direct ?? isExactOnly) ? undefined : /^(.+)\+$/.exec(typed.replace(TRAILING, ''))?.[1];
  const match = inspected === undefined ? direct : await exactOrLoose(inspected);
  return match && { isInspection: !direct, ...match };
}

/**
 * The link that a path reaches when no link has exactly that code: the one without the trailing slash or punctuation,
 * or else the custom alias that is its lower-case form.
 */
async function matchLoosely<T extends LinkTarget>(path: string, find: Find<T>): Promise<Match<T> | undefined> {
  const trimmed = path.replace(TRAILING, '');
  const lowered = trimmed.toLowerCase();
  const link = trimmed !== path && trimmed !== '' ? await find(trimmed) : undefined;
  if (link) return { link, code: trimmed };
  const alias = lowered === trimmed ? undefined : await find(lowered);
  return alias?.isCustom ? { link: alias, code: lowered } : undefined;
}
