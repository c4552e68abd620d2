import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { v7 as uuid } from 'uuid';
import { Clock, DAY } from '../../../common/clock.js';
import { Settings } from '../../../common/config/settings.js';
import { invalid, Problem } from '../../../common/problem.js';
import { Secrets } from '../../../common/secrets.js';
import {
  blankLink,
  cacheKey,
  checkImportedCode,
  codeFrom,
  DEFAULT_DOMAIN,
  DestinationScreen,
  DomainDirectory,
  isOpenTo,
  keyOf,
  LinkFieldRules,
  LinkInserter,
  LinkStore,
  namedDestinations,
  type Link,
} from '../../links/index.js';
import type { Grant } from '../../users/index.js';
import type { OldAddress } from '../reading/addresses.js';
import { ImportStore } from '../storage/import-store.js';
import type { ImportJob, Result } from './import-job.js';
import type { RowContent } from './row-reader.js';

/** One code of one row. */
export interface Item {
  readonly line: number;
  readonly content: RowContent;
  readonly address: OldAddress | undefined;
  readonly domain: string;
  /** Names the job and the item's place in it. */
  readonly origin: string;
}

/** `linkId` is set for a link that this job has made. */
type Placement = Omit<Result, 'line' | 'old'> & { linkId?: string };

/** Makes a link of a row, unless there is one. Doing it again after a crash gives the same result. */
@Injectable()
export class RowImporter {
  constructor(
    private readonly rules: LinkFieldRules,
    private readonly screen: DestinationScreen,
    private readonly inserter: LinkInserter,
    private readonly links: LinkStore,
    private readonly domains: DomainDirectory,
    private readonly store: ImportStore,
    private readonly secrets: Secrets,
    private readonly settings: Settings,
    private readonly clock: Clock,
  ) {}

  /** The row's domain if the user has it here, and otherwise the default one. */
  domainFor(grant: Grant, host: unknown): string {
    const domain = this.domains.byHost(typeof host === 'string' ? host : undefined);
    return isOpenTo(grant, domain) ? domain.name : DEFAULT_DOMAIN;
  }

  async import(job: ImportJob, grant: Grant, item: Item): Promise<Placement> {
    const draft = await this.draft(job, grant, item);
    if (item.address) {
      checkImportedCode(draft.code, this.settings.reservedAliases);
      const placed = await this.place(
        job,
        grant,
        { ...draft, id: uuid() },
        (link) => link.ownerId === draft.ownerId && link.longUrl === draft.longUrl,
      );
      if (placed) return placed;
      throw new Problem('alias-taken', `The code "${draft.code}" is taken by another link, or was once`);
    }
    // The code and the id follow from the row, so that a second import finds the link, whatever has become of it.
    const { fields, createdAt, passwordHash } = item.content;
    const likeness = JSON.stringify([
      draft.ownerId,
      draft.domain,
      { ...fields, long_url: draft.longUrl },
      createdAt,
      Boolean(passwordHash),
    ]);
    for (let attempt = 0; ; attempt++) {
      const digest = Buffer.from(this.secrets.hash(`import ${attempt}`, likeness), 'base64url');
      const id = uuid({ msecs: 0, seq: digest.readUInt32BE(12), random: digest.subarray(16) });
      const code = codeFrom(digest, draft.isUnlisted);
      const placed = await this.place(job, grant, { ...draft, id, code }, (link) => link.id === id);
      if (placed) return placed;
    }
  }

  private async draft(
    { credential }: ImportJob,
    grant: Grant,
    { content, address, domain, origin }: Item,
  ): Promise<Link> {
    const now = this.clock.now();
    const { createdAt = now, fields, usedClicks = 0 } = content;
    if (createdAt > now + DAY) throw invalid('created_at is in the future');
    const blank = blankLink({ domain, code: address?.code ?? '', id: '', createdAt });
    const link = await this.rules.apply(
      {
        ...blank,
        ownerId: grant.user.id,
        isCustom: address !== undefined && (content.isCustom ?? true),
        isUnlisted: content.isUnlisted,
        passwordHash: content.passwordHash,
        author: { userId: grant.user.id, credential },
        updatedAt: now,
        origin,
      },
      fields,
      grant,
      // A link that has expired keeps its code too.
      -Infinity,
    );
    return link.limit ? { ...link, limit: { ...link.limit, used: Math.min(usedClicks, link.limit.max) } } : link;
  }

  /** Gives nothing if another link has the code. */
  private async place(
    job: ImportJob,
    grant: Grant,
    link: Link,
    isSame: (holder: Link) => boolean,
  ): Promise<Placement | undefined> {
    const key = keyOf(link);
    const heldBy = (holder: Link | undefined): Placement | undefined => {
      if (holder?.origin === link.origin) return { outcome: 'imported', key, linkId: holder?.id };
      return holder && isSame(holder) ? { outcome: 'skipped', key } : undefined;
    };
    const holder = await this.links.find(key);
    if (holder) return heldBy(holder);
    const followUp = await this.screen.screen(namedDestinations(link), grant);
    if (job.isDryRun) return this.rehearse(job, link);
    if (!(await this.inserter.insert(link))) return heldBy(await this.links.find(key));
    await followUp(link);
    return { outcome: 'imported', key, linkId: link.id };
  }

  /** Remembers the code, so that a later row with the same one fares as it would in earnest. */
  private async rehearse({ id }: ImportJob, link: Link): Promise<Placement | undefined> {
    if (!(await this.inserter.isOpen(link))) return undefined;
    const digest = hash('sha256', link.longUrl, 'base64url').slice(0, 11);
    const [origin, held] = await this.store.rehearse(id, cacheKey(link.domain, link.code), [link.origin ?? '', digest]);
    return held === digest ? { outcome: origin === link.origin ? 'imported' : 'skipped', key: keyOf(link) } : undefined;
  }
}
