import {
  firstMatch,
  isPermanent,
  pickVariant,
  statusOf,
  type LinkTarget,
  type Preview,
  type VisitorFacts,
} from '../links/index.js';
import { forward, type Extras } from './forwarding.js';

export type Refusal =
  'unknown' | 'expired' | 'exhausted' | 'disabled' | 'blocked' | 'deleted' | 'prefetch' | 'unforwardable';

export interface Redirect {
  readonly kind: 'redirect';
  readonly status: number;
  readonly location: string;
  readonly cacheControl: string;
  readonly isCounted: boolean;
  readonly variant: string | undefined;
}

/** A page in place of the redirect, with a form by which a person goes on. */
export interface Landing {
  readonly kind: 'landing';
  readonly status: 200 | 401;
  readonly needsPassword: boolean;
  readonly preview: Preview | undefined;
  readonly destination: string | undefined;
  readonly isCounted: boolean;
}

export interface Inspection {
  readonly kind: 'inspection';
  /** Left out if it is the link's secret. */
  readonly destination: string | undefined;
  readonly varies: boolean;
}

export type Decision =
  | Redirect
  | Landing
  | Inspection
  /** To be sent only once the link's password has been given and one of its clicks taken, whichever it has. */
  | { readonly kind: 'guarded'; readonly redirect: Redirect }
  | { readonly kind: 'refuse'; readonly reason: Refusal };

export interface Approach extends Extras {
  /** To go there, to ask about it (HEAD), on the chance that a click will follow, by a page's form, or by `code+`. */
  readonly purpose: 'visit' | 'check' | 'prefetch' | 'submit' | 'inspect';
  readonly visitor: VisitorFacts;
}

/** Blocks that a link itself cannot know of. */
interface Vetoes {
  isStopped(link: LinkTarget): boolean;
  isListed(location: string, stored: string): boolean;
}

/** A permanent redirect that was kept for longer would put an edit or a takedown out of reach. */
const MAX_AGE_SECONDS = 3600;
const NO_STORE = 'private, no-store';

/** What to answer. Pure, so that every rule about visits stands here and can be tested without a server. */
export function decide(link: LinkTarget | undefined, approach: Approach, vetoes: Vetoes, now: number): Decision {
  if (!link) return refuse('unknown');
  const { purpose, visitor } = approach;
  const status = link.isDeleted ? 'deleted' : vetoes.isStopped(link) ? 'blocked' : statusOf(link, now);
  if (status === 'scheduled') return refuse('unknown');
  if ((status === 'expired' || status === 'exhausted') && link.fallbackUrl !== undefined && purpose !== 'inspect')
    return detour(link.fallbackUrl, purpose);
  if (status !== 'active') return refuse(status);
  // A browser would serve the real click from a prefetched redirect, and that click would never be counted.
  if (purpose === 'prefetch') return refuse('prefetch');

  const rule = link.rules && firstMatch(link.rules, visitor, approach.query, now);
  const variant = link.variants && !rule ? pickVariant(link.variants, link.id, visitor.address) : undefined;
  const stored = (rule ?? variant ?? link).longUrl;
  const location = link.forwardsPath || link.forwardsQuery ? forward(stored, link, approach) : stored;
  if (location === undefined) return refuse('unforwardable');
  if (location !== stored && vetoes.isListed(location, stored)) return refuse('blocked');

  const needsPassword = link.passwordHash !== undefined;
  const isGuarded = needsPassword || link.limit !== undefined;
  const destination = isGuarded ? undefined : location;
  if (purpose === 'inspect') return { kind: 'inspection', destination, varies: Boolean(link.rules ?? link.variants) };
  if (purpose !== 'submit' && (isGuarded || link.preview)) {
    const { preview } = link;
    const isForBot = (link.limit ?? preview) !== undefined && visitor.agent.isBot;
    if (isForBot || needsPassword || (isGuarded && purpose === 'check')) {
      const isCounted = isForBot && purpose === 'visit';
      const status = needsPassword && !isForBot ? 401 : 200;
      return { kind: 'landing', status, needsPassword, preview, destination, isCounted };
    }
  }

  const redirect: Redirect = {
    kind: 'redirect',
    status: purpose === 'submit' ? 303 : link.redirectStatus,
    location,
    cacheControl: purpose === 'submit' ? NO_STORE : cacheControl(link, now),
    isCounted: purpose !== 'check',
    variant: variant?.name,
  };
  return isGuarded ? { kind: 'guarded', redirect } : redirect;
}

/** A redirect to somewhere other than the link's destination, which is no click on it. */
export function detour(location: string, purpose: Approach['purpose']): Redirect {
  const status = purpose === 'submit' ? 303 : 302;
  return { kind: 'redirect', status, location, cacheControl: NO_STORE, isCounted: false, variant: undefined };
}

function refuse(reason: Refusal): Decision {
  return { kind: 'refuse', reason };
}

/** A shared cache would give bots the redirect in place of the link's card. */
function cacheControl({ redirectStatus, expiresAt, preview }: LinkTarget, now: number): string {
  if (!isPermanent(redirectStatus)) return NO_STORE;
  return `${preview ? 'private' : 'public'}, max-age=${Math.min(MAX_AGE_SECONDS, Math.floor(((expiresAt ?? Infinity) - now) / 1000))}`;
}
