import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Clock } from '../../../common/clock.js';
import type { Caller } from '../access.js';
import { Accounts } from '../accounts.js';
import { issueKey, type IssuedKey } from '../api-key.js';
import { AuditLog } from '../audit-log.js';
import { ApiKeyStore } from '../storage/api-key-store.js';

/** Gives a new key to a user who has lost theirs or their password. The password goes, so that the key can set one. */
export class RestoreAccess extends Command<IssuedKey> {
  constructor(
    readonly caller: Caller,
    readonly userId: string,
  ) {
    super();
  }
}

@CommandHandler(RestoreAccess)
export class RestoreAccessHandler implements ICommandHandler<RestoreAccess> {
  constructor(
    private readonly accounts: Accounts,
    private readonly keys: ApiKeyStore,
    private readonly audit: AuditLog,
    private readonly clock: Clock,
  ) {}

  async execute({ caller, userId }: RestoreAccess): Promise<IssuedKey> {
    const user = await this.accounts.setPassword(userId, undefined);
    const issued = issueKey(user, 'issued by an admin', this.clock.now());
    await this.keys.save(issued.key);
    await this.audit.record(caller, 'user.issue_key', userId);
    return issued;
  }
}
