import { Injectable, type OnModuleInit } from '@nestjs/common';
import { MINUTE } from '../../common/clock.js';
import { inGroups } from '../../common/in-groups.js';
import { Lifecycle } from '../../common/lifecycle.js';
import { NEWEST, positionAfter, type Position } from '../../common/page.js';
import { Chores } from '../../common/storage/chores.js';
import { RecordStore } from '../../common/storage/record-store.js';
import { Cases } from '../abuse/index.js';
import { clicksIdOf, DomainStore, History, LinkEditor, LinkStore, markerOf } from '../links/index.js';
import { ImportStore } from '../transfer/index.js';
import { Accounts } from '../users/index.js';
import { WebhookStore } from '../webhooks/index.js';
import { Erasures, type StoreErasure } from './erasures.js';
import { Withdrawals } from './withdrawals.js';

const PAGE = 200;

/** The first half of each round of an erasure. It has a queue of its own, so that it never waits for ClickHouse or S3. */
@Injectable()
export class StoreEraser implements OnModuleInit {
  constructor(
    private readonly erasures: Erasures,
    private readonly withdrawals: Withdrawals,
    private readonly links: LinkStore,
    private readonly editor: LinkEditor,
    private readonly accounts: Accounts,
    private readonly cases: Cases,
    private readonly history: History,
    private readonly domains: DomainStore,
    private readonly webhooks: WebhookStore,
    private readonly imports: ImportStore,
    private readonly records: RecordStore,
    private readonly chores: Chores,
    private readonly lifecycle: Lifecycle,
  ) {}

  onModuleInit(): void {
    this.chores.drain('Erasing from the store', this.erasures.inStore, async (due) => {
      await inGroups(due, (erasure) => this.advance(erasure), 10);
      await this.records.tidy();
    });
    this.lifecycle.repeat('Removing expired records', 10 * MINUTE, () => this.records.tidy());
  }

  private async advance(erasure: StoreErasure): Promise<void> {
    const { target } = erasure;
    await this.withdrawals.withdraw(target);
    if (target.kind === 'account') {
      await this.webhooks.forgetOwner(target.userId);
      await this.imports.forgetOwner(target.userId);
      await this.domains.forgetOwner(target.userId);
      const after = await this.deleteSomeLinks(target.userId, erasure.after);
      if (after) return this.erasures.inStore.put({ ...erasure, after });
      await this.links.forgetOwner(target.userId);
      await this.accounts.erase(target.userId);
      return this.erasures.handOver(erasure, [target.userId]);
    }
    const marker = target.kind === 'link' ? await this.links.find(target.key) : undefined;
    if (marker) await this.eraseNotesOn(marker.id);
    return this.erasures.handOver(erasure, [target.clicksId, ...(marker ? [clicksIdOf(marker)] : [])]);
  }

  private async eraseNotesOn(linkId: string): Promise<void> {
    await Promise.all([this.cases.close(linkId), this.history.erase(linkId)]);
  }

  /** A page at a time, so that a large account holds up no other. Gives where to go on. */
  private async deleteSomeLinks(userId: string, after = NEWEST): Promise<Position | undefined> {
    const links = await this.links.listByOwner(userId, after, PAGE);
    // These have clicks under their former owners too, which the account's id does not cover.
    await this.erasures.requestOfClicks(
      links.filter(({ formerOwnerIds }) => formerOwnerIds.length > 0).map(clicksIdOf),
    );
    await inGroups(links, async (link) => {
      // Before, since a marker is not listed again after a crash, and after, for what was added meanwhile.
      await this.eraseNotesOn(link.id);
      await this.editor.change(link, markerOf);
      await this.eraseNotesOn(link.id);
    });
    return positionAfter(links, PAGE);
  }
}
