import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { seriallyByKey } from '../../common/serially.js';
import { RegisterStore } from '../../common/storage/register-store.js';
import type { ClickLimit } from './link.js';

interface Uses {
  readonly used: number;
  /** The latest grants, by which a process knows its own after a write whose outcome it did not learn. */
  readonly grants: readonly (readonly [id: string, count: number])[];
}

interface Use {
  readonly isGranted: boolean;
  /** By all visits so far. */
  readonly used: number;
}

interface Group {
  size: number;
  limit: ClickLimit;
  readonly outcome: Promise<{ granted: number; used: number }>;
}

const REMEMBERED_GRANTS = 16;

/** Counts the uses of each click limit in one register, on which all regions agree. */
@Injectable()
export class ClickLimits {
  /** Visits that arrive during a write share the next, so a process never competes with itself. */
  private readonly gathering = new Map<string, Group>();
  private readonly inTurn = seriallyByKey();

  constructor(private readonly registers: RegisterStore) {}

  async used({ id, used }: ClickLimit): Promise<number> {
    return Math.max(used, (await this.registers.read<Uses>(nameOf(id), 'global'))?.value.used ?? 0);
  }

  async take(limit: ClickLimit): Promise<Use> {
    const group = this.gathering.get(limit.id) ?? this.gather(limit);
    group.limit = limit;
    const place = group.size++;
    const { granted, used } = await group.outcome;
    return { isGranted: place < granted, used };
  }

  private gather(limit: ClickLimit): Group {
    const { id } = limit;
    const outcome = this.inTurn(id, () => {
      this.gathering.delete(id);
      return this.grant(group);
    });
    const group: Group = { size: 0, limit, outcome };
    this.gathering.set(id, group);
    return group;
  }

  /** The register starts from the uses that an imported link came with. */
  private async grant({ size, limit: { id, max, used } }: Group): Group['outcome'] {
    const grantId = randomUUID().slice(-12);
    const ownCount = ({ grants }: Uses): number => grants.find(([each]) => each === grantId)?.[1] ?? 0;
    const uses = await this.registers.update<Uses>(nameOf(id), 'global', (current = { used, grants: [] }) => {
      const count = Math.min(size, max - current.used);
      if (count <= 0 || ownCount(current) > 0) return current;
      return { used: current.used + count, grants: [[grantId, count], ...current.grants.slice(0, REMEMBERED_GRANTS)] };
    });
    return { granted: ownCount(uses), used: uses.used };
  }
}

function nameOf(id: string): string {
  return `uses:${id}`;
}
