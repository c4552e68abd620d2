import { Injectable } from '@nestjs/common';
import { QueryBus } from '@nestjs/cqrs';
import { allPages } from '../../common/page.js';
import { ClickExport, ReportStore } from '../analytics/index.js';
import {
  clicksIdOf,
  DomainPresenter,
  DomainStore,
  History,
  LinkPresenter,
  ListLinks,
  presentHistory,
  type Link,
} from '../links/index.js';
import { ListKeys, presentKey, presentUser, type Caller } from '../users/index.js';
import { presentWebhook, WebhookStore } from '../webhooks/index.js';

/** Everything that Kurz holds for a user, a few lines at a time. */
@Injectable()
export class AccountExport {
  constructor(
    private readonly queries: QueryBus,
    private readonly presenter: LinkPresenter,
    private readonly history: History,
    private readonly domains: DomainStore,
    private readonly domainPresenter: DomainPresenter,
    private readonly webhooks: WebhookStore,
    private readonly reports: ReportStore,
    private readonly clicks: ClickExport,
  ) {}

  /** Finds an outage while the answer can still say so. */
  checkStores(): Promise<unknown> {
    return this.clicks.check();
  }

  async *linesFor(caller: Caller): AsyncGenerator<object[]> {
    const { user } = caller;
    yield [{ type: 'account', ...presentUser(user) }];
    for await (const { items } of allPages((page) => this.queries.execute(new ListKeys(caller, page))))
      yield items.map((key) => ({ type: 'key', ...presentKey(key) }));
    for (const name of await this.domains.claimsOf(user.id)) yield [await this.domainLine(caller, name)];
    yield (await this.webhooks.of(user.id)).map((webhook) => ({ type: 'webhook', ...presentWebhook(webhook) }));
    for await (const { items } of allPages((page) => this.queries.execute(new ListLinks(user, page))))
      yield* this.linkLines(items);
    yield* this.clicks.clicks(user.id);
    yield [{ type: 'end' }];
  }

  private async domainLine(caller: Caller, name: string): Promise<object> {
    const stored = await this.domains.find(name);
    const domain = stored?.ownerId === caller.user.id ? stored : undefined;
    return { type: 'domain', ...(await this.domainPresenter.whole(caller, { name, domain, mayEdit: true })) };
  }

  private async *linkLines(links: Link[]): AsyncGenerator<object[]> {
    const totals = await this.reports.totalsOf(links);
    yield links.map((link, at) => ({
      type: 'link',
      ...this.presenter.present(link),
      clicks_id: clicksIdOf(link),
      ...totals[at],
    }));
    for (const link of links.filter(({ revised }) => revised)) {
      for await (const page of allPages((request) => this.history.list(link, request)))
        yield presentHistory(page).history.map((entry) => ({
          type: 'revision',
          ...this.presenter.identify(link),
          ...entry,
        }));
    }
  }
}
