import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Clock } from '../../../common/clock.js';
import { inGroups } from '../../../common/in-groups.js';
import { once } from '../../../common/once.js';
import { invalid } from '../../../common/problem.js';
import { RecordStore, type Shelf } from '../../../common/storage/record-store.js';
import { RegisterStore } from '../../../common/storage/register-store.js';
import { Blocklist } from '../../abuse/index.js';
import { ClickTransfer, DaySealer, type ClickRows } from '../../analytics/index.js';
import { DomainStore, History, labelOf, LinkStore, type Link } from '../../links/index.js';
import { Accounts, ApiKeyStore, FirstAdmin, type User } from '../../users/index.js';
import { WebhookStore } from '../../webhooks/index.js';
import { splitLines } from '../reading/lines.js';
import { decode } from '../reading/read-rows.js';
import { MOVE_FORMAT, type MoveLine } from './move-file.js';

type MoveCounts = Partial<Record<MoveLine['type'], number>>;

interface Source {
  /** Makes their first admin ours. */
  readonly adopt: (text: string) => string;
  /** From the first click on, only this export of that installation is taken. */
  readonly claim: () => Promise<void>;
}

const MAX_LINE_LENGTH = 128 * 2 ** 20;
const LINKS_AT_ONCE = 200;
const NOT_A_MOVE = 'The file is not the export of a whole installation';
const STORED_CLICKS: Shelf<true> = { name: 'moved-clicks' };

/** Takes a packed installation in. It overwrites nothing, so after a failure the same file can be sent again. */
@Injectable()
export class Unpacker {
  constructor(
    private readonly firstAdmin: FirstAdmin,
    private readonly accounts: Accounts,
    private readonly keys: ApiKeyStore,
    private readonly domains: DomainStore,
    private readonly blocklist: Blocklist,
    private readonly links: LinkStore,
    private readonly history: History,
    private readonly clicks: ClickTransfer,
    private readonly sealer: DaySealer,
    private readonly webhooks: WebhookStore,
    private readonly records: RecordStore,
    private readonly registers: RegisterStore,
    private readonly clock: Clock,
  ) {}

  async unpack(file: AsyncIterable<Buffer>): Promise<MoveCounts> {
    const [counts, links]: [MoveCounts, Link[]] = [{}, []];
    let source: Source | undefined;
    for await (const pieces of splitLines(decode(file, 'utf-8'), MAX_LINE_LENGTH)) {
      for (const [, text] of pieces) {
        const line = parse(source?.adopt(text) ?? text);
        counts[line.type] = (counts[line.type] ?? 0) + 1;
        source ??= await this.begin(line);
        if (line.type === 'link' && links.push(line.link) < LINKS_AT_ONCE) continue;
        await inGroups(links.splice(0), (link) => this.addLink(link), LINKS_AT_ONCE);
        await this.take(line, source);
      }
    }
    if (!counts.end) throw invalid(source ? 'The file breaks off before its end. Send all of it' : NOT_A_MOVE);
    await this.sealer.reopenAll();
    return counts;
  }

  private async begin(line: MoveLine): Promise<Source> {
    if (line.type !== 'kurz') throw invalid(NOT_A_MOVE);
    if (line.format !== MOVE_FORMAT)
      throw invalid('The file is from another version of Kurz. Run the same one on both sides');
    const ours = await this.firstAdmin.id();
    if (ours === line.firstAdminId) throw invalid('The file is from this very installation');
    const register = `moved:${line.firstAdminId}`;
    const refuseAnother = (id = line.id): void => {
      if (id !== line.id)
        throw invalid(
          'Another export of that installation has been taken in, and its clicks would be counted twice. Start with empty stores',
        );
    };
    refuseAnother((await this.registers.read<string>(register, 'global'))?.value);
    return {
      adopt: (text) => text.replaceAll(line.firstAdminId, ours),
      claim: once(async () =>
        refuseAnother(await this.registers.update<string>(register, 'global', (id) => id ?? line.id)),
      ),
    };
  }

  private async take(line: MoveLine, { adopt, claim }: Source): Promise<void> {
    switch (line.type) {
      case 'user':
        return this.addUser(line.user);
      case 'key':
        if (!(await this.keys.findByHash(line.key.hash))) await this.keys.save(line.key);
        return;
      case 'domain':
        if (await this.domains.find(line.domain.name)) return;
        if (line.domain.filesId) await this.domains.putFiles(line.domain.name, line.files);
        if (line.domain.ownerId) await this.domains.claim(line.domain.ownerId, line.domain.name);
        return this.domains.put(line.domain);
      case 'blocklist':
        return this.blocklist.setEntry(line.entry.expression, line.entry);
      case 'revision':
        return this.history.keep(line.linkId, line.revision);
      case 'clicks':
        await claim();
        return this.addClicks(line, adopt);
      case 'webhook':
        if (!(await this.webhooks.find(line.webhook.ownerId, line.webhook.id)))
          await this.webhooks.put({ ...line.webhook, createdAt: this.clock.now(), clicksFrom: undefined });
        return;
      default:
    }
  }

  private async addUser(user: User): Promise<void> {
    if (!(await this.accounts.find(user.id))) {
      if (!(await this.accounts.insert(user)))
        throw invalid(`Another user has ${user.email} here. Delete them, and send the file again`);
    } else if (user.isFirstAdmin) {
      await this.accounts.change(user.id, (ours) => ({
        passwordHash: user.passwordHash,
        subject: user.subject,
        ...ours,
      }));
    }
  }

  private async addLink(link: Link): Promise<void> {
    if (!(await this.links.insert(link)) && (await this.links.find(link))?.id !== link.id)
      throw invalid(`Another link has the code ${labelOf(link)} here. Start with empty stores`);
  }

  /** The token covers a crash between the two writes, and the record a repeat after ClickHouse has forgotten the token. */
  private async addClicks({ table, base64 }: ClickRows, adopt: (text: string) => string): Promise<void> {
    const token = hash('sha256', table + base64, 'base64url');
    if (await this.records.get(STORED_CLICKS, token)) return;
    await this.clicks.write(
      token,
      table,
      Buffer.from(adopt(Buffer.from(base64, 'base64').toString('latin1')), 'latin1'),
    );
    await this.records.put(STORED_CLICKS, token, true);
  }
}

function parse(text: string): MoveLine {
  try {
    return { ...(JSON.parse(text) as MoveLine) };
  } catch {
    throw invalid(`${NOT_A_MOVE}, or it is damaged`);
  }
}
