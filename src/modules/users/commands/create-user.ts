import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Clock } from '../../../common/clock.js';
import { Problem } from '../../../common/problem.js';
import type { Caller } from '../access.js';
import { Accounts } from '../accounts.js';
import { issueKey, type IssuedKey } from '../api-key.js';
import { AuditLog } from '../audit-log.js';
import { ApiKeyStore } from '../storage/api-key-store.js';
import { UserFieldRules, withFields, type UserFields } from '../user-fields.js';
import { newUser } from '../user.js';

/** Creates a user, and gives their first key. */
export class CreateUser extends Command<IssuedKey> {
  constructor(
    readonly caller: Caller,
    readonly fields: UserFields & { email: string },
  ) {
    super();
  }
}

@CommandHandler(CreateUser)
export class CreateUserHandler implements ICommandHandler<CreateUser> {
  constructor(
    private readonly rules: UserFieldRules,
    private readonly accounts: Accounts,
    private readonly keys: ApiKeyStore,
    private readonly audit: AuditLog,
    private readonly clock: Clock,
  ) {}

  async execute({ caller, fields }: CreateUser): Promise<IssuedKey> {
    await this.rules.check(fields);
    const user = withFields(newUser(fields.email, this.clock.now()), fields);
    const { email, role, tier } = user;
    if (!(await this.accounts.insert(user))) {
      const holder = await this.accounts.findByEmail(email);
      throw new Problem(
        'email-taken',
        `email already belongs to ${holder ? `the user ${holder.id}` : 'an account that is being deleted'}`,
      );
    }
    const issued = issueKey(user, 'first key', user.createdAt);
    await this.keys.save(issued.key);
    await this.audit.record(caller, 'user.create', user.id, `role ${role}, tier ${tier}`);
    return issued;
  }
}
