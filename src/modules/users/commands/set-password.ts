import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { hashPassword, isPassword } from '../../../common/password.js';
import { invalid, Problem } from '../../../common/problem.js';
import type { Caller } from '../access.js';
import { Accounts } from '../accounts.js';
import { scopesAllowedTo } from '../api-key.js';
import { SignInLimit } from '../sign-in/sign-in-limit.js';

export class SetPassword extends Command<void> {
  constructor(
    readonly caller: Caller,
    readonly password: string,
    readonly currentPassword: string | undefined,
  ) {
    super();
  }
}

@CommandHandler(SetPassword)
export class SetPasswordHandler implements ICommandHandler<SetPassword> {
  constructor(
    private readonly accounts: Accounts,
    private readonly limit: SignInLimit,
  ) {}

  async execute({ caller: { user, scopes, origin }, password, currentPassword }: SetPassword): Promise<void> {
    const lacking = scopesAllowedTo(user).find((scope) => !scopes.includes(scope));
    if (lacking)
      throw new Problem('forbidden', `A password opens every scope, and this key or token lacks ${lacking}.`);
    await this.limit.admit(origin, user.email);
    if (user.passwordHash !== undefined) {
      if (currentPassword === undefined) throw invalid('current_password is required, since the account has one');
      if (!(await isPassword(currentPassword, user.passwordHash)))
        throw new Problem('forbidden', 'current_password is wrong');
    }
    await this.accounts.setPassword(user.id, await hashPassword(password));
  }
}
