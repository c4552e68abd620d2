import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { Caller } from '../access.js';
import { Accounts, refuseIfFirstAdmin } from '../accounts.js';
import { AuditLog } from '../audit-log.js';
import { UserFieldRules, withFields, type UserFields } from '../user-fields.js';
import type { User } from '../user.js';

export class EditUser extends Command<User> {
  constructor(
    readonly caller: Caller,
    readonly userId: string,
    readonly fields: UserFields,
  ) {
    super();
  }
}

@CommandHandler(EditUser)
export class EditUserHandler implements ICommandHandler<EditUser> {
  constructor(
    private readonly rules: UserFieldRules,
    private readonly accounts: Accounts,
    private readonly audit: AuditLog,
  ) {}

  async execute({ caller, userId, fields }: EditUser): Promise<User> {
    await this.rules.check(fields, userId);
    const edited = await this.accounts.change(userId, (user) => {
      const next = withFields(user, fields);
      if (next.role !== 'admin') refuseIfFirstAdmin(user, 'demoted');
      return next;
    });
    const detail = `role ${edited.role}, tier ${edited.tier}${fields.subject === undefined ? '' : ', subject changed'}`;
    await this.audit.record(caller, 'user.edit', userId, detail);
    return edited;
  }
}
