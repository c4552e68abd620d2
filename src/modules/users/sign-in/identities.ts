import { Injectable } from '@nestjs/common';
import { Clock } from '../../../common/clock.js';
import { Settings } from '../../../common/config/settings.js';
import { email as emailField } from '../../../common/http/field.js';
import { Problem } from '../../../common/problem.js';
import { Accounts } from '../accounts.js';
import { newUser, type User } from '../user.js';

/** Claims that the identity provider has signed. */
export interface Identity {
  readonly sub: string;
  readonly email?: unknown;
  readonly email_verified?: unknown;
}

/** Finds the user whom the provider means. Role and tier are always Kurz's own, and never come from a claim. */
@Injectable()
export class Identities {
  constructor(
    private readonly accounts: Accounts,
    private readonly settings: Settings,
    private readonly clock: Clock,
  ) {}

  /** An email address counts only the first time: it can pass to someone else, and a subject cannot. */
  async userOf({ sub: subject, email, email_verified }: Identity): Promise<User> {
    const known = await this.accounts.findBySubject(subject);
    if (known) return known;
    if (email_verified !== true || !emailField.accepts(email))
      throw refusal('the provider has not verified an email address for it');
    const address = (email as string).toLowerCase();

    if (this.settings.signIn.allowsSignUp && !(await this.accounts.findByEmail(address)))
      await this.accounts.insert(newUser(address, this.clock.now()));
    const holder = await this.accounts.findByEmail(address);
    if (!holder || holder.isFirstAdmin) throw refusal('no user has its email address. Ask an admin to create one');
    return this.accounts.change(holder.id, (user) => {
      if ((user.subject ?? subject) !== subject) throw refusal('the user with its email address has another');
      return { ...user, subject };
    });
  }
}

function refusal(cause: string): Problem {
  return new Problem('forbidden', `This identity has no account here, and ${cause}.`);
}
