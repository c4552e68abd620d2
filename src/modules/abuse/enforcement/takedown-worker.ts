import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Clock, MINUTE, SECOND } from '../../../common/clock.js';
import { inGroups } from '../../../common/in-groups.js';
import { Lifecycle } from '../../../common/lifecycle.js';
import { NEWEST, positionAfter } from '../../../common/page.js';
import { Chores } from '../../../common/storage/chores.js';
import { LinkEditor, LinkStore, withBlocks, type LinkKey } from '../../links/index.js';
import { Blocklist } from '../blocklist/blocklist.js';
import { Stopgaps, type Stopgap } from '../storage/stopgaps.js';
import { Enforcer } from './enforcer.js';
import { Takedowns, type Recheck, type Takedown } from './takedowns.js';

const PAGE = 200;

@Injectable()
export class TakedownWorker implements OnModuleInit {
  constructor(
    private readonly takedowns: Takedowns,
    private readonly stopgaps: Stopgaps,
    private readonly enforcer: Enforcer,
    private readonly blocklist: Blocklist,
    private readonly links: LinkStore,
    private readonly editor: LinkEditor,
    private readonly chores: Chores,
    private readonly lifecycle: Lifecycle,
    private readonly clock: Clock,
  ) {}

  onModuleInit(): void {
    const { pending, rechecks } = this.takedowns;
    this.chores.drain('Taking links down', pending, async (due) => {
      await this.blocklist.refresh();
      // A page of each in turn, so that a user with a million links holds up no other takedown.
      await inGroups(due, (takedown) => this.advance(takedown), 4);
    });
    this.chores.drain('Asking again about links', rechecks, (due) => inGroups(due, (recheck) => this.recheck(recheck)));
    this.lifecycle.repeat('Making stopgaps into blocks', 5 * SECOND, async () =>
      inGroups(await this.stopgaps.all(), (stopgap) => this.settle(stopgap)),
    );
  }

  private async advance(takedown: Takedown): Promise<void> {
    const [keys, next] = await this.pageOf(takedown);
    await inGroups(keys, (key) => this.enforcer.reconcile(key, 'never'));
    await (next ? this.takedowns.pending.put(next) : this.takedowns.pending.remove(takedown));
  }

  private async pageOf(takedown: Takedown): Promise<[LinkKey[], Takedown | undefined]> {
    if ('prefixes' in takedown) return this.takedowns.requestWhereLinked(takedown.prefixes).then(() => [[], undefined]);
    if ('prefix' in takedown) {
      const { keys, next } = await this.links.listByDestination(takedown.prefix, takedown.cursor ?? '', PAGE);
      return [keys, next === undefined ? undefined : { ...takedown, cursor: next }];
    }
    const links = await this.links.listByOwner(takedown.ownerId, takedown.after ?? NEWEST, PAGE);
    const after = positionAfter(links, PAGE);
    return [links, after && { ...takedown, after }];
  }

  private async recheck(recheck: Recheck): Promise<void> {
    const { isInDoubt } = await this.enforcer.reconcile(recheck.key, 'always');
    if (isInDoubt) await this.takedowns.recheck(recheck.key, recheck.attempt + 1);
    await this.takedowns.rechecks.remove(recheck);
  }

  /** The stopgap stays until every cache must have the block. */
  private async settle({ id, key, block }: Stopgap): Promise<void> {
    const link = await this.editor.change(key, (latest) => {
      const { blocks = [], pardons = [] } = latest;
      return [...pardons, ...blocks.map(({ rule }) => rule)].includes(block.rule)
        ? latest
        : withBlocks(latest, [...blocks, block]);
    });
    if (this.clock.now() - (link?.updatedAt ?? 0) > MINUTE) await this.stopgaps.remove(id);
  }
}
