import type { Readable } from 'node:stream';
import { Controller, Get, Query, Res } from '@nestjs/common';
import { ApiExtraModels, ApiOperation, ApiTags, getSchemaPath } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { ApiJsonOrCsv, csvOf } from '../../../common/http/csv.js';
import { nextCursor, PageProblems, toPageRequest } from '../../../common/http/paging.js';
import { allItems, readPage, NEWEST, type Position } from '../../../common/page.js';
import { ApiLinkRoute, RequestedLink, type LinkReference } from '../../links/index.js';
import { CurrentCaller, Requires, type Caller } from '../../users/index.js';
import { ReportScope } from '../report-scope.js';
import type { Subject } from '../report.js';
import { RawClickStore } from '../storage/raw-click-store.js';
import { ClickPresenter } from './click-presenter.js';
import { CLICK_FIELDS, ClickPageResponse, ClicksQuery, OwnerClicksQuery, type ClickResponse } from './clicks.dto.js';

/** As many as one query can name the links of. */
const CSV_PAGE = 5000;
const ApiClickPage = (): MethodDecorator =>
  ApiJsonOrCsv({ $ref: getSchemaPath(ClickPageResponse) }, 'For as far back as single clicks are kept.');

@ApiTags('Analytics')
@ApiExtraModels(ClickPageResponse)
@Controller('api/v1')
export class ClicksController {
  constructor(
    private readonly scope: ReportScope,
    private readonly store: RawClickStore,
    private readonly presenter: ClickPresenter,
  ) {}

  @Get('links/:code/clicks')
  @Requires('analytics:read')
  @ApiLinkRoute()
  @ApiOperation({ summary: "List a link's clicks" })
  @ApiClickPage()
  @PageProblems()
  async listLinkClicks(
    @CurrentCaller() caller: Caller,
    @RequestedLink() reference: LinkReference,
    @Query() query: ClicksQuery,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<ClickPageResponse | Readable> {
    return this.list(await this.scope.link(caller, reference), query, reply);
  }

  @Get('clicks')
  @Requires('analytics:read')
  @ApiOperation({ summary: 'List the clicks on all your links, or those with a tag or on a domain' })
  @ApiClickPage()
  @PageProblems()
  listClicks(
    @CurrentCaller() caller: Caller,
    @Query() query: OwnerClicksQuery,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<ClickPageResponse | Readable> {
    return this.list(this.scope.links(caller, query), query, reply);
  }

  private async list(subject: Subject, query: ClicksQuery, reply: FastifyReply): Promise<ClickPageResponse | Readable> {
    const [selection, request] = [this.scope.select(query), toPageRequest(query, 'clicked')];
    const isWhole = query.format === 'csv' && query.limit === undefined;
    const read = async (after?: Position): Promise<{ items: ClickResponse[]; next?: Position }> => {
      const { items, next } = await readPage({ limit: isWhole ? CSV_PAGE : request.limit, after }, (last, count) =>
        this.store.list(subject, selection, query.include_bots === 'true', last === NEWEST ? undefined : last, count),
      );
      return { items: await this.presenter.present(subject, items), next };
    };
    if (query.format !== 'csv') {
      const page = await read(request.after);
      return { clicks: page.items, next_cursor: nextCursor(page, 'clicked') };
    }
    const pages = isWhole
      ? await allItems(({ after = request.after }) => read(after))
      : [(await read(request.after)).items];
    return csvOf(reply, 'clicks', CLICK_FIELDS, pages);
  }
}
