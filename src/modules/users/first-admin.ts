import { Injectable } from '@nestjs/common';
import { v7 as uuid } from 'uuid';
import { Clock } from '../../common/clock.js';
import { RegisterStore } from '../../common/storage/register-store.js';
import { Accounts } from './accounts.js';
import { hashSecret, issueKey } from './api-key.js';
import { AuditLog } from './audit-log.js';
import { ApiKeyStore } from './storage/api-key-store.js';
import type { User } from './user.js';

interface Registered {
  userId: string;
  keyId?: string;
}

const REGISTER = 'first-admin';

/** The admin that every installation has, and the operator's way in. */
@Injectable()
export class FirstAdmin {
  constructor(
    private readonly registers: RegisterStore,
    private readonly accounts: Accounts,
    private readonly keys: ApiKeyStore,
    private readonly audit: AuditLog,
    private readonly clock: Clock,
  ) {}

  async id(): Promise<string> {
    return (await this.register()).userId;
  }

  /** Makes sure that there is an admin with a key. Gives the key only to the one start that made it up. */
  async ensure(configuredSecret: string | undefined): Promise<string | undefined> {
    const [user, { keyId }] = [await this.ensureUser(), await this.register()];
    if (configuredSecret === undefined) return keyId === undefined ? this.makeUpKey(user) : undefined;
    await this.applyKey(user, hashSecret(configuredSecret));
    return undefined;
  }

  /** The key that was lost stops working. So do the password and the sessions, and the new key can set another. */
  async replaceKey(): Promise<string> {
    const user = await this.ensureUser();
    const { secret } = issueKey(user, '', 0);
    await this.applyKey(user, hashSecret(secret));
    await this.accounts.setPassword(user.id, undefined);
    await this.audit.record(null, 'user.issue_key', user.id);
    return secret;
  }

  private register(): Promise<Registered> {
    return this.registers.update<Registered>(REGISTER, 'global', (admin) => admin ?? { userId: uuid() });
  }

  private async ensureUser(): Promise<User> {
    const [id, createdAt] = [await this.id(), this.clock.now()];
    const user: User = {
      id,
      version: 1,
      isFirstAdmin: true,
      email: 'admin@localhost',
      role: 'admin',
      tier: 'unlimited',
      createdAt,
    };
    if (!(await this.accounts.find(id))) await this.accounts.insert(user);
    return user;
  }

  private async makeUpKey(user: User): Promise<string | undefined> {
    const { key, secret } = issueKey(user, 'admin key', this.clock.now());
    await this.keys.save(key);
    if ((await this.agreeOnKeyId(user, key.id)) === key.id) return secret;
    await this.keys.remove(user.id, key.id);
    return undefined;
  }

  private async applyKey(user: User, hash: string): Promise<void> {
    const { key } = issueKey(user, 'admin key', this.clock.now());
    const id = await this.agreeOnKeyId(user, key.id);
    if ((await this.keys.findByHash(hash))?.id === id) return;
    await this.keys.remove(user.id, id);
    await this.keys.save({ ...key, id, hash });
  }

  private async agreeOnKeyId(user: User, proposed: string): Promise<string> {
    const change = (admin?: Registered): Registered => (admin?.keyId ? admin : { userId: user.id, keyId: proposed });
    return (await this.registers.update(REGISTER, 'global', change)).keyId ?? proposed;
  }
}
