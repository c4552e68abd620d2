import { Injectable } from '@nestjs/common';
import { v7 as uuid } from 'uuid';
import { Clock } from '../../common/clock.js';
import { RateLimiter } from '../../common/limits/rate-limiter.js';
import { readPage, type Page, type PageRequest } from '../../common/page.js';
import { invalid, Problem } from '../../common/problem.js';
import { seriallyByKey } from '../../common/serially.js';
import { DomainDirectory } from '../links/index.js';
import type { Caller } from '../users/index.js';
import { NOT_PUBLIC, Receivers } from './delivery/receivers.js';
import { DeliveryQueue } from './storage/delivery-queue.js';
import { MAX_WEBHOOKS, WebhookStore } from './storage/webhook-store.js';
import { newSecret, type Attempt, type EventType, type Webhook } from './webhook.js';

export const NO_SUCH_WEBHOOK = 'You have no webhook with this id.';
export const WEBHOOK_CALLS = { name: 'user', of: 'changes and tests of webhooks', limit: 60, windowSeconds: 60 };

interface WebhookChanges {
  url?: string;
  events?: EventType[];
  is_disabled?: boolean;
}

/** What callers may do with their webhooks. */
@Injectable()
export class Webhooks {
  private readonly inTurn = seriallyByKey();

  constructor(
    private readonly store: WebhookStore,
    private readonly queue: DeliveryQueue,
    private readonly receivers: Receivers,
    private readonly domains: DomainDirectory,
    private readonly limiter: RateLimiter,
    private readonly clock: Clock,
  ) {}

  list({ user }: Caller): Promise<Webhook[]> {
    return this.store.of(user.id);
  }

  async get({ user }: Caller, id: string): Promise<Webhook> {
    const webhook = await this.store.find(user.id, id.toLowerCase());
    if (!webhook) throw new Problem('not-found', NO_SUCH_WEBHOOK);
    return webhook;
  }

  create(caller: Caller, fields: WebhookChanges): Promise<Webhook> {
    const ownerId = caller.user.id;
    return this.inTurn(ownerId, async () => {
      if ((await this.list(caller)).length >= MAX_WEBHOOKS)
        throw new Problem('forbidden', `You have the ${MAX_WEBHOOKS} webhooks that a user may have.`);
      const blank = { id: uuid(), createdAt: this.clock.now(), ownerId, url: '', events: [], secret: newSecret() };
      return this.save(caller, blank, fields);
    });
  }

  async edit(caller: Caller, id: string, fields: WebhookChanges): Promise<Webhook> {
    return this.save(caller, await this.get(caller, id), fields);
  }

  async remove(caller: Caller, id: string): Promise<void> {
    await this.store.remove(await this.get(caller, id));
  }

  /** Gives the id of the delivery. */
  async ping(caller: Caller, id: string): Promise<string> {
    const { id: webhookId, ownerId } = await this.get(caller, id);
    await this.limiter.admit(caller.origin, WEBHOOK_CALLS, ownerId);
    const at = this.clock.now();
    const delivery = {
      id: uuid(),
      createdAt: at,
      queuedAt: at,
      attempt: 1,
      ownerId,
      event: { type: 'ping', at },
    } as const;
    await this.queue.add(webhookId, [delivery]);
    return delivery.id;
  }

  async attempts(caller: Caller, id: string, page: PageRequest): Promise<Page<Attempt>> {
    const log = this.queue.logOf((await this.get(caller, id)).id);
    return readPage(page, (before, count) => log.newest(before, count));
  }

  private async save(caller: Caller, before: Webhook, { url, events, is_disabled }: WebhookChanges): Promise<Webhook> {
    const href = url === undefined ? before.url : this.domains.readDestination('url', url);
    if (url !== undefined && this.receivers.isSurelyRefused(new URL(href))) throw invalid(`url is ${NOT_PUBLIC}`);
    await this.limiter.admit(caller.origin, WEBHOOK_CALLS, before.ownerId);
    const chosen = is_disabled ? 'You turned it off' : undefined;
    const disabledFor = is_disabled === undefined ? before.disabledFor : chosen;
    return this.store.put({ ...before, url: href, events: [...new Set(events ?? before.events)], disabledFor });
  }
}
