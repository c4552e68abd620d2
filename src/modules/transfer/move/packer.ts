import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { allPages, readPage, type Position } from '../../../common/page.js';
import { BlocklistStore } from '../../abuse/index.js';
import { ClickTransfer } from '../../analytics/index.js';
import { ClickLimits, DomainStore, History, LinkStore, readLinks, type Link } from '../../links/index.js';
import { Accounts, ApiKeyStore, FirstAdmin, type User } from '../../users/index.js';
import { WebhookStore } from '../../webhooks/index.js';
import { MOVE_FORMAT, type MoveLine } from './move-file.js';

const PAGE = 500;

/** Writes out everything that another installation needs to take this one's place. */
@Injectable()
export class Packer {
  constructor(
    private readonly firstAdmin: FirstAdmin,
    private readonly accounts: Accounts,
    private readonly keys: ApiKeyStore,
    private readonly domains: DomainStore,
    private readonly blocklist: BlocklistStore,
    private readonly links: LinkStore,
    private readonly limits: ClickLimits,
    private readonly history: History,
    private readonly clicks: ClickTransfer,
    private readonly webhooks: WebhookStore,
  ) {}

  async *lines(): AsyncGenerator<MoveLine[]> {
    yield [{ type: 'kurz', format: MOVE_FORMAT, id: randomUUID(), firstAdminId: await this.firstAdmin.id() }];
    for await (const user of this.users()) {
      yield [{ type: 'user', user }];
      for await (const key of each((after, count) => this.keys.listByUser(user.id, after, count)))
        yield [{ type: 'key', key }];
    }
    for (const domain of await this.domains.all())
      yield [{ type: 'domain', domain, files: await this.domains.filesOf(domain) }];
    yield (await this.blocklist.entries()).map((entry) => ({ type: 'blocklist', entry }));
    for (let cursor: string | undefined = ''; cursor !== undefined;) {
      const { keys, next } = await this.links.listAll(cursor, PAGE);
      for await (const found of readLinks(this.links, keys))
        yield* this.linkLines(found.flatMap(([, link]) => link ?? []));
      cursor = next;
    }
    for await (const rows of this.clicks.read()) yield [{ type: 'clicks', ...rows }];
    // Last, so that they hear of nothing that the move itself stores.
    for await (const user of this.users())
      yield (await this.webhooks.of(user.id)).map((webhook) => ({ type: 'webhook', webhook }));
    yield [{ type: 'end' }];
  }

  private users(): AsyncGenerator<User> {
    return each((after, count) => this.accounts.list(after, count));
  }

  private async *linkLines(links: Link[]): AsyncGenerator<MoveLine[]> {
    const lines: MoveLine[] = [];
    for (const link of links) {
      const limit = link.limit && { ...link.limit, used: await this.limits.used(link.limit) };
      lines.push({ type: 'link', link: { ...link, limit } });
    }
    yield lines;
    for (const link of links.filter(({ revised }) => revised)) {
      for await (const { items } of allPages((request) => this.history.list(link, request)))
        yield items.map((revision) => ({ type: 'revision', linkId: link.id, revision }));
    }
  }
}

async function* each<T extends Position>(read: (after: Position, count: number) => Promise<T[]>): AsyncGenerator<T> {
  for await (const { items } of allPages((request) => readPage(request, read))) yield* items;
}
