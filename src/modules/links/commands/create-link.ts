import { hash } from 'node:crypto';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { v7 as uuid } from 'uuid';
import { Clock } from '../../../common/clock.js';
import { Settings } from '../../../common/config/settings.js';
import { invalid, Problem } from '../../../common/problem.js';
import { seriallyByKey } from '../../../common/serially.js';
import { ANONYMOUS, type Caller } from '../../users/index.js';
import { Admission } from '../admission.js';
import { checkAlias, isReserved } from '../alias.js';
import { CodeGenerator } from '../code-generator.js';
import type { FollowUp } from '../creation-guards.js';
import { Domains } from '../domains/domains.js';
import { standsInFor } from '../likeness.js';
import { LinkFieldRules, type LinkFields } from '../link-fields.js';
import { LinkInserter } from '../link-inserter.js';
import { authorOf, blankLink, DEFAULT_DOMAIN, isPermanent, namedDestinations, type Link } from '../link.js';
import { unlistedCode } from '../short-code.js';
import { LinkStore } from '../storage/link-store.js';
import { ReservationStore, type Reservation } from '../storage/reservation-store.js';

interface NewLinkFields extends LinkFields {
  long_url: string;
  custom_alias?: string | null;
  domain?: string | null;
  unlisted?: boolean | null;
  reuse?: boolean | null;
}

interface Creation {
  readonly link: Link;
  readonly isReused: boolean;
}

const MAX_CANDIDATES = 100;
/** An alias can pass for a brand, and the others can show a checker something else than they show a victim. */
const NEED_AN_ACCOUNT = ['custom_alias', 'rules', 'variants', 'preview', 'password', 'max_clicks', 'reuse'] as const;

export class CreateLink extends Command<Creation> {
  constructor(
    readonly caller: Caller,
    readonly fields: NewLinkFields,
    readonly idempotencyKey?: string,
  ) {
    super();
  }
}

/**
 * With an Idempotency-Key, the link's id and code are reserved under that key before the link is written. Retries,
 * whether concurrent or after a crash, then all try to insert one and the same link, and need no lock.
 */
@CommandHandler(CreateLink)
export class CreateLinkHandler implements ICommandHandler<CreateLink> {
  private readonly inTurn = seriallyByKey();

  constructor(
    private readonly rules: LinkFieldRules,
    private readonly domains: Domains,
    private readonly codes: CodeGenerator,
    private readonly links: LinkStore,
    private readonly reservations: ReservationStore,
    private readonly inserter: LinkInserter,
    private readonly admission: Admission,
    private readonly settings: Settings,
    private readonly clock: Clock,
  ) {}

  execute(command: CreateLink): Promise<Creation> {
    const { caller, fields } = command;
    return fields.reuse
      ? this.inTurn(`${caller.user.id} ${fields.long_url}`, () => this.create(command))
      : this.create(command);
  }

  private async create({ caller, fields, idempotencyKey }: CreateLink): Promise<Creation> {
    const isAnonymous = caller.user === ANONYMOUS;
    if (isAnonymous) refuseWhatNeedsAnAccount(fields);
    this.checkCreationFields(fields);
    // Anonymous callers would share their keys, and a retry needs a new CAPTCHA anyway.
    const key = isAnonymous ? undefined : idempotencyKey;
    const slot = key && hash('sha256', `${caller.user.id} ${key}`, 'base64url');
    const fingerprint = key ? fingerprintOf(key, fields) : '';

    let followUp: FollowUp | undefined;
    for (;;) {
      let reservation = slot ? await this.reservations.find(slot) : undefined;
      const draft = await this.draft(caller, fields, reservation?.createdAt ?? this.clock.now());
      const build = ({ id, code, createdAt }: Reservation): Promise<Link> =>
        this.rules.protect({ ...draft, id, code, createdAt, updatedAt: createdAt }, fields, caller);
      // A retry of what has succeeded gets its answer, whatever the limits and the lists say by now.
      if (reservation?.fingerprint === fingerprint && (await this.inserter.isStored({ ...draft, ...reservation })))
        return { link: await build(reservation), isReused: false };
      const equal = fields.reuse && !reservation ? await this.findEqual(draft) : undefined;
      if (equal) return { link: equal, isReused: true };

      followUp ??= await this.admission.admit(caller, namedDestinations(draft));
      if (!reservation) {
        const code = draft.isCustom ? draft.code : await this.drawCode(fields);
        reservation = { id: uuid(), code, createdAt: draft.createdAt, fingerprint };
        if (slot) reservation = await this.reservations.claim(slot, reservation);
      }
      if (reservation.fingerprint !== fingerprint) {
        throw new Problem('idempotency-key-reused', 'Idempotency-Key was used before with other fields');
      }

      const link = await build(reservation);
      if (await this.inserter.insert(link)) return followUp(link).then(() => ({ link, isReused: false }));
      if (slot) await this.reservations.release(slot, reservation);
      if (link.isCustom) throw new Problem('alias-taken', `custom_alias "${link.code}" is taken`);
    }
  }

  private checkCreationFields({ custom_alias, unlisted, reuse, password, max_clicks }: NewLinkFields): void {
    if (typeof custom_alias === 'string') checkAlias(custom_alias, this.settings.reservedAliases);
    if (custom_alias && unlisted) throw invalid('unlisted asks for a random code, so custom_alias cannot go with it');
    if (reuse && (password ?? max_clicks))
      throw invalid('reuse cannot go with password or max_clicks, which make a link unlike any other');
  }

  /** The link, less its id, its password and a code that is generated. */
  private async draft(caller: Caller, fields: NewLinkFields, createdAt: number): Promise<Link> {
    const { custom_alias, domain, unlisted } = fields;
    const home = typeof domain === 'string' ? await this.domains.forNewLink(caller, domain) : DEFAULT_DOMAIN;
    const code = custom_alias ?? '';
    const blank = {
      ...blankLink({ domain: home, code, id: '', createdAt }),
      ownerId: caller.user.id,
      isCustom: code !== '',
      isUnlisted: unlisted ?? false,
      author: authorOf(caller),
    };
    return this.rules.apply(blank, fields, caller, createdAt);
  }

  private async findEqual(draft: Link): Promise<Link | undefined> {
    const keys = draft.isCustom ? [draft] : await this.links.listAlike(draft, MAX_CANDIDATES);
    for (const key of keys) {
      const link = await this.links.find(key);
      if (link && standsInFor(link, draft, this.clock.now())) return link;
    }
    return undefined;
  }

  private async drawCode(fields: NewLinkFields): Promise<string> {
    const code = fields.unlisted ? unlistedCode() : await this.codes.next();
    return isReserved(code, this.settings.reservedAliases) ? this.drawCode(fields) : code;
  }
}

function refuseWhatNeedsAnAccount(fields: NewLinkFields): void {
  const name = NEED_AN_ACCOUNT.find((field) => [fields[field] ?? false].flat().some((value) => value !== false));
  if (name) throw new Problem('forbidden', `${name} needs an account`);
  // A permanent redirect outlasts a takedown.
  if (isPermanent(fields.redirect_status ?? 302))
    throw new Problem('forbidden', 'redirect_status 301 and 308 need an account');
}

/** Salted with the key, which is not stored, so that the fingerprint is no quick way to guess a password. */
function fingerprintOf(key: string, fields: NewLinkFields): string {
  const inOrder = (_name: string, value: unknown): unknown => {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value ?? undefined;
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  };
  return hash('sha256', key + JSON.stringify(fields, inOrder), 'base64url');
}
