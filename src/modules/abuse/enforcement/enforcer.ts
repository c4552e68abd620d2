import { Injectable } from '@nestjs/common';
import { Clock, MINUTE, SECOND } from '../../../common/clock.js';
import {
  destinationsOf,
  labelOf,
  LinkEditor,
  markerOf,
  withBlocks,
  type Block,
  type Link,
  type LinkKey,
} from '../../links/index.js';
import { Accounts, AuditLog, type User } from '../../users/index.js';
import { Blocklist } from '../blocklist/blocklist.js';
import type { Finding } from '../finding.js';
import { ThreatServices } from '../services/threat-services.js';
import { WatchList } from '../storage/watch-list.js';

/** When the outside services are asked about a link. */
type Asking = 'always' | 'if-they-block-it' | 'never';

interface Outcome {
  /** Whether a list or a service blocks the link now. */
  readonly isWatched: boolean;
  /** Whether a service gave no answer. */
  readonly isInDoubt: boolean;
}

const TIMEOUT = 5 * SECOND;
/** Safe Browsing's terms allow a block only on an answer under 30 minutes old. This leaves time for a review to come by. */
const SAFE_BROWSING_LASTS = 15 * MINUTE;

/** Brings a link's blocks in line with what their sources say now. Every takedown and every withdrawal goes through here. */
@Injectable()
export class Enforcer {
  constructor(
    private readonly editor: LinkEditor,
    private readonly blocklist: Blocklist,
    private readonly services: ThreatServices,
    private readonly accounts: Accounts,
    private readonly watchList: WatchList,
    private readonly audit: AuditLog,
    private readonly clock: Clock,
  ) {}

  async reconcile(key: LinkKey, asking: Asking): Promise<Outcome> {
    let before: readonly Block[] = [];
    let isInDoubt = false;
    const link = await this.editor.change(key, async (link) => {
      before = link.blocks ?? [];
      const owner = await this.accounts.find(link.ownerId);
      // A region that was cut off can have made links for an account that the others were erasing.
      if (!owner && (await this.accounts.wasErased(link.ownerId))) return markerOf(link);
      const asks =
        asking === 'always' ||
        (asking !== 'never' && before.some(({ source }) => this.services.sources.includes(source)));
      const opinions = await Promise.all(
        (asks ? destinationsOf(link) : []).map((href) => this.services.ask(href, TIMEOUT)),
      );
      const silent = opinions.flatMap((opinion) => opinion.silent);
      isInDoubt = silent.length > 0;
      const findings = [...this.ownFindings(link, owner?.block), ...opinions.flatMap((opinion) => opinion.findings)];
      const blocks = this.merge(link, findings, await this.undecided(link, asks ? silent : undefined));

      const isSame = blocks.length === before.length && blocks.every((block) => before.includes(block));
      // Written before the block, so that no crash leaves one that nothing would ever lift.
      const isConfirmed = asks && !isInDoubt;
      if (blocks.some(isWatched) && (isConfirmed || !(await this.watchList.find(link.id))))
        await this.watchList.add(link);
      return isSame ? link : withBlocks(link, blocks);
    });
    const after = link?.blocks ?? [];
    if (link && !link.isDeleted) await this.record(link, before, after);
    return { isWatched: after.some(isWatched), isInDoubt };
  }

  private ownFindings(link: Link, block: User['block']): Finding[] {
    const findings = destinationsOf(link).flatMap((href) => this.blocklist.match(href));
    return block ? [...findings, { source: 'user', rule: `user ${block.at}`, reason: block.reason }] : findings;
  }

  /** The sources whose silence is no withdrawal. `silent` is left out when the services were not asked. */
  private async undecided(link: Link, silent: Block['source'][] | undefined): Promise<Block['source'][]> {
    const sources: Block['source'][] = ['moderator', ...(silent ?? this.services.sources)];
    if (!this.blocklist.isComplete) sources.push('feed');
    if (!silent?.includes('safe-browsing')) return sources;
    const { confirmedAt = 0 } = (await this.watchList.find(link.id)) ?? {};
    return this.clock.now() - confirmedAt < SAFE_BROWSING_LASTS
      ? sources
      : sources.filter((source) => source !== 'safe-browsing');
  }

  private merge({ blocks = [], pardons = [] }: Link, findings: Finding[], undecided: Block['source'][]): Block[] {
    const merged = new Map(
      blocks.filter(({ source }) => undecided.includes(source)).map((block) => [block.rule, block]),
    );
    for (const finding of findings.filter(({ rule }) => !pardons.includes(rule))) {
      merged.set(
        finding.rule,
        blocks.find(({ rule }) => rule === finding.rule) ?? { ...finding, at: this.clock.now() },
      );
    }
    return [...merged.values()];
  }

  /** The block of a user stands in the log once, and not again for each of their links. */
  private async record(link: Link, before: readonly Block[], after: readonly Block[]): Promise<void> {
    const sourcesOnlyIn = (these: readonly Block[], those: readonly Block[]): string =>
      [
        ...new Set(these.filter((block) => isWatched(block) && !those.includes(block)).map(({ source }) => source)),
      ].join(', ');
    const [added, lifted] = [sourcesOnlyIn(after, before), sourcesOnlyIn(before, after)];
    if (added) await this.audit.record(null, 'link.block', labelOf(link), `listed by: ${added}`);
    if (lifted) await this.audit.record(null, 'link.unblock', labelOf(link), `no longer listed by: ${lifted}`);
  }
}

function isWatched({ source }: Block): boolean {
  return source !== 'moderator' && source !== 'user';
}
