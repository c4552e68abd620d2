import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Settings } from '../../../common/config/settings.js';
import { inGroups } from '../../../common/in-groups.js';
import { Problem } from '../../../common/problem.js';
import { seriallyByKey } from '../../../common/serially.js';
import { Chores } from '../../../common/storage/chores.js';
import { Blocklist } from '../../abuse/index.js';
import { ClickTransfer } from '../../analytics/index.js';
import { DomainDirectory } from '../../links/index.js';
import { Accounts, type Grant } from '../../users/index.js';
import { addressesOf } from '../reading/addresses.js';
import type { Row } from '../reading/columns.js';
import { ImportStore } from '../storage/import-store.js';
import { MAX_LISTED_ERRORS, type ImportJob, type Result } from './import-job.js';
import { RowImporter, type Item } from './row-importer.js';
import { readContent } from './row-reader.js';

/** Enough to share commits, and few enough that what follows a commit does not hold up redirects. */
const AT_ONCE = 250;
/** The services that screen everyone's links must go on answering in time. */
const AT_ONCE_WITH_SERVICES = 8;

type Detailed = Result & { earlier?: [linkId: string, clicks: number] };

/** Works through the staged rows, a chunk of each import in turn. */
@Injectable()
export class ImportWorker implements OnModuleInit {
  constructor(
    private readonly store: ImportStore,
    private readonly importer: RowImporter,
    private readonly accounts: Accounts,
    private readonly domains: DomainDirectory,
    private readonly blocklist: Blocklist,
    private readonly clicks: ClickTransfer,
    private readonly chores: Chores,
    private readonly settings: Settings,
  ) {}

  onModuleInit(): void {
    this.chores.drain('Importing links', this.store.running, async (due) => {
      // One at a time for each user, so that their files take effect in the order in which they came.
      const first = due.filter(({ ownerId }, at) => due.findIndex((other) => other.ownerId === ownerId) === at);
      await inGroups(
        first,
        async (entry) => {
          const job = await this.store.find(entry);
          if (job && (await this.advance(job)).state === 'running') return;
          if (job) await this.store.tidy(job);
          await this.store.running.remove(entry);
        },
        1,
      );
    });
  }

  private async advance(job: ImportJob): Promise<ImportJob> {
    if (job.state !== 'running') return job;
    const { id, ownerId, chunksDone: chunk } = job;
    const [user, rows] = [await this.accounts.find(ownerId), await this.store.staged(id, chunk)];
    if (!user) return { ...job, state: 'failed' };
    let next: ImportJob;
    if (chunk === job.chunks) next = { ...job, state: 'done' };
    else if (user.block) next = { ...job, state: 'failed', failure: 'The account has been blocked' };
    else if (!rows)
      next = { ...job, state: 'failed', failure: 'The rest of the file waited too long. Import it again' };
    else next = tally(job, rows, await this.importChunk(job, { user, scopes: [] }, rows));
    await this.store.put(next);
    await this.store.unstage(id, chunk);
    return next;
  }

  private async importChunk(job: ImportJob, grant: Grant, rows: readonly Row[]): Promise<Result[]> {
    // A domain or an entry that was added just before the upload holds for it.
    await Promise.all([this.domains.refresh(), this.blocklist.refresh()]);
    const inTurn = seriallyByKey();
    const importRow = async ([at, row]: [number, Row]): Promise<Detailed[]> => {
      try {
        const items = this.itemsOf(job, grant, row, at);
        return await Promise.all(
          items.map((item) =>
            inTurn(item.address?.code ?? String(row.long_url), () => this.importItem(job, grant, item)),
          ),
        );
      } catch (error) {
        return [{ line: row.line, outcome: 'failed', detail: causeOf(error) }];
      }
    };
    const results = (
      await inGroups([...rows.entries()], importRow, this.settings.abuse.asksServices ? AT_ONCE_WITH_SERVICES : AT_ONCE)
    ).flat();
    const earlier = results.flatMap((result) => (result.earlier ? [result.earlier] : []));
    await this.clicks.addEarlierTotals(`${job.id} ${job.chunksDone}`, job.ownerId, earlier);
    for (const result of results) result.earlier = undefined;
    await this.store.putResults(job.id, job.chunksDone, results);
    return results;
  }

  /** The row's clicks go to its main code alone, so that they are counted once. */
  private itemsOf(job: ImportJob, grant: Grant, row: Row, at: number): Item[] {
    const [content, addresses] = [readContent(row, job), addressesOf(row)];
    return (addresses.length > 0 ? addresses : [undefined]).map((address, nth) => ({
      line: row.line,
      address,
      content: nth === 0 ? content : { ...content, clicks: 0 },
      domain: this.importer.domainFor(grant, address?.host ?? row.domain),
      origin: `${job.id.slice(-12)} ${job.rowsDone + at} ${nth}`,
    }));
  }

  private async importItem(job: ImportJob, grant: Grant, item: Item): Promise<Detailed> {
    const { line, address, content } = item;
    const old = address && (address.host ? `${address.host}/${address.code}` : address.code).slice(0, 600);
    try {
      const { outcome, key, linkId } = await this.importer.import(job, grant, item);
      const earlier: Detailed['earlier'] = linkId && content.clicks > 0 ? [linkId, content.clicks] : undefined;
      return { line, old, outcome, key, earlier, detail: outcome === 'imported' ? content.warning : undefined };
    } catch (error) {
      return { line, old, outcome: 'failed', detail: causeOf(error) };
    }
  }
}

/** What is the row's own fault. Anything else is thrown on, and the chunk is tried again. */
function causeOf(error: unknown): string {
  if (error instanceof Problem && error.status < 500) return error.message.slice(0, 500);
  throw error;
}

function tally(job: ImportJob, rows: readonly Row[], results: Result[]): ImportJob {
  const next = {
    ...job,
    chunksDone: job.chunksDone + 1,
    rowsDone: job.rowsDone + rows.length,
    errors: [...job.errors],
  };
  for (const { outcome, line, detail } of results) {
    next[outcome]++;
    if (detail !== undefined && next.errors.length < MAX_LISTED_ERRORS) next.errors.push({ line, detail });
  }
  return next;
}
