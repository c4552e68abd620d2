import type { Readable } from 'node:stream';
import { Controller, Get, Query, Res } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { mapInSlices } from '../../../common/give-way.js';
import { csvOf } from '../../../common/http/csv.js';
import { JSON_LINES, jsonLinesOf } from '../../../common/http/download.js';
import { choice, Field, optional } from '../../../common/http/field.js';
import { inGroups } from '../../../common/in-groups.js';
import { NEWEST, type Position } from '../../../common/page.js';
import { ReportStore } from '../../analytics/index.js';
import { ClickLimits, LinkPresenter, LinkStore, type Link, type LinkResponse } from '../../links/index.js';
import { CurrentCaller, Requires, type Caller } from '../../users/index.js';
import { writeTags } from '../reading/cells.js';

const PAGE = 500;
const CSV_COLUMNS = [
  ...['short_url', 'long_url', 'title', 'tags', 'total_clicks', 'status', 'created_at', 'short_code', 'domain'],
  ...['starts_at', 'expires_at', 'fallback_url', 'max_clicks', 'used_clicks', 'has_password', 'is_disabled'],
  ...['redirect_status', 'forward_query', 'forward_path', 'unlisted', 'is_custom', 'rules', 'variants', 'preview'],
];

type Exported = LinkResponse & { total_clicks?: number; used_clicks?: number; password_hash?: string };

class ExportQuery {
  @Field(choice('csv', 'jsonl'), { ...optional('Only JSON Lines has the hashes of passwords.'), default: 'csv' })
  format?: 'csv' | 'jsonl';
}

@ApiTags('Import and export')
@Controller('api/v1/exports')
export class ExportsController {
  constructor(
    private readonly links: LinkStore,
    private readonly limits: ClickLimits,
    private readonly reports: ReportStore,
    private readonly presenter: LinkPresenter,
  ) {}

  @Get('links')
  @Requires('links:read')
  @ApiOperation({
    summary: 'Export all your links',
    description: '`total_clicks` needs the scope `analytics:read` too.',
  })
  @ApiOkResponse({
    description: 'Newest first, in a form that can be imported.',
    content: { 'text/csv': { schema: { type: 'string' } }, [JSON_LINES]: { schema: { type: 'string' } } },
  })
  async exportLinks(
    @CurrentCaller() caller: Caller,
    @Query() { format }: ExportQuery,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Readable> {
    // Read now, so that an outage is found while the answer can still say so.
    let page = await this.read(caller, NEWEST);
    const next = (after: Position): Promise<typeof page> => this.read(caller, after);
    async function* pages(): AsyncGenerator<object[]> {
      for (; ; page = await next(page.last)) {
        yield format === 'jsonl' ? page.rows : page.rows.map(flatten);
        if (!page.last) return;
      }
    }
    return format === 'jsonl' ? jsonLinesOf(reply, 'links', pages()) : csvOf(reply, 'links', CSV_COLUMNS, pages());
  }

  private async read({ user, scopes }: Caller, after: Position): Promise<{ rows: Exported[]; last: Link | undefined }> {
    const links = await this.links.listByOwner(user.id, after, PAGE);
    const totals = scopes.includes('analytics:read') ? await this.reports.totalsOf(links) : [];
    const limits = links.flatMap(({ limit }) => limit ?? []);
    const uses = new Map(await inGroups(limits, async (limit) => [limit, await this.limits.used(limit)] as const));
    const rows = await mapInSlices(links, (link, at) =>
      Object.assign(this.presenter.present(link), {
        total_clicks: totals[at]?.total_clicks,
        used_clicks: link.limit && uses.get(link.limit),
        password_hash: link.passwordHash,
      }),
    );
    return { rows, last: links[PAGE - 1] };
  }
}

function flatten(link: Exported): object {
  const unlessEmpty = (list: readonly unknown[]): string => (list.length > 0 ? JSON.stringify(list) : '');
  return Object.assign(link, {
    tags: writeTags(link.tags),
    rules: unlessEmpty(link.rules),
    variants: unlessEmpty(link.variants),
    preview: link.preview && JSON.stringify(link.preview),
  });
}
