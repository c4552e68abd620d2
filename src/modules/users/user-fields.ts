import { Injectable } from '@nestjs/common';
import { Settings } from '../../common/config/settings.js';
import { invalid } from '../../common/problem.js';
import { Accounts } from './accounts.js';
import type { Role, User } from './user.js';

/** What an admin sets on a user. Null clears; absence keeps. */
export interface UserFields {
  role?: Role;
  tier?: string;
  subject?: string | null;
}

export function withFields(user: User, fields: UserFields): User {
  const { role = user.role, tier = user.tier, subject = user.subject } = fields;
  return { ...user, role, tier, subject: subject ?? undefined };
}

@Injectable()
export class UserFieldRules {
  constructor(
    private readonly accounts: Accounts,
    private readonly settings: Settings,
  ) {}

  async check({ tier, subject }: UserFields, userId?: string): Promise<void> {
    const tiers = [...this.settings.abuse.tiers.keys(), 'unlimited'].filter((name) => name !== 'anonymous');
    if (tier !== undefined && !tiers.includes(tier)) throw invalid(`tier must be one of ${tiers.join(', ')}`);
    const holder = typeof subject === 'string' ? await this.accounts.findBySubject(subject) : undefined;
    if (holder && holder.id !== userId) throw invalid(`subject already belongs to the user ${holder.id}`);
  }
}
