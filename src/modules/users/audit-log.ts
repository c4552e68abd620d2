import { Injectable } from '@nestjs/common';
import { v7 as uuid } from 'uuid';
import { Clock, DAY } from '../../common/clock.js';
import type { Position } from '../../common/page.js';
import { Journal } from '../../common/storage/journal.js';
import { RecordStore } from '../../common/storage/record-store.js';
import type { Grant } from './access.js';

export const AUDIT_ACTIONS = [
  'user.create',
  'user.edit',
  'user.issue_key',
  'user.block',
  'user.unblock',
  'user.export',
  'user.delete',
  'link.block',
  'link.unblock',
  'link.dismiss',
  'link.second_opinion',
  'blocklist.add',
  'blocklist.remove',
  'domain.edit',
  'domain.remove',
  'installation.export',
  'installation.import',
] as const;

interface AuditEntry extends Position {
  /** Null when Kurz acted by itself. */
  readonly actorId: string | null;
  readonly action: (typeof AUDIT_ACTIONS)[number];
  readonly target: string;
  readonly detail: string | null;
}

/** Who did what. It outlives erasures, so it names users by id and links by code, never by email or destination. */
@Injectable()
export class AuditLog {
  private readonly journal: Journal<AuditEntry>;

  constructor(
    records: RecordStore,
    private readonly clock: Clock,
  ) {
    this.journal = new Journal({ name: 'audit', span: DAY, lifetime: 730 * DAY }, records, clock);
  }

  record(
    actor: Grant | null,
    action: AuditEntry['action'],
    target: string,
    detail: string | null = null,
  ): Promise<void> {
    const actorId = actor?.user.id ?? null;
    return this.journal.put({ id: uuid(), createdAt: this.clock.now(), actorId, action, target, detail });
  }

  newest(after: Position, count: number): Promise<AuditEntry[]> {
    return this.journal.newest(after, count);
  }
}
