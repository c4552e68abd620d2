import { Controller, Get, HttpCode, Param, Post, Query, Res } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiOkResponse, ApiOperation, ApiParam, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { PageProblems, PageQuery, toPageRequest } from '../../../common/http/paging.js';
import { Problem } from '../../../common/problem.js';
import { CurrentCaller, Requires, type Caller } from '../../users/index.js';
import { EditLink } from '../commands/edit-link.js';
import { LinkPresenter, presentRouting } from '../link-presenter.js';
import { LinkResponse } from '../link-responses.dto.js';
import { ApiLinkRoute, RequestedLink, sendETag } from '../link-route.js';
import { ApiEditsLink } from '../edit-route.js';
import { OwnedLinks, type LinkReference } from '../owned-links.js';
import { HistoryResponse, presentHistory } from './history.dto.js';
import { History } from './history.js';

@ApiTags('Links')
@Controller('api/v1/links/:code/history')
export class HistoryController {
  constructor(
    private readonly links: OwnedLinks,
    private readonly history: History,
    private readonly commands: CommandBus,
    private readonly presenter: LinkPresenter,
  ) {}

  @Get()
  @Requires('links:read')
  @ApiLinkRoute()
  @ApiOperation({ summary: 'List where a link has led' })
  @ApiOkResponse({ type: HistoryResponse, description: 'One page of its history.' })
  @PageProblems()
  async listHistory(
    @CurrentCaller() caller: Caller,
    @RequestedLink() reference: LinkReference,
    @Query() query: PageQuery,
  ): Promise<HistoryResponse> {
    const page = await this.history.list(await this.links.get(caller, reference), toPageRequest(query, 'versions'));
    return presentHistory(page);
  }

  @Post(':version/restore')
  @HttpCode(200)
  @Requires('links:write')
  @ApiEditsLink()
  @ApiParam({ name: 'version', type: 'integer', description: 'The `version` of an entry of the history.', example: 1 })
  @ApiOperation({ summary: 'Have a link lead where it once did', description: 'It is an edit, and screened as one.' })
  async restoreRevision(
    @CurrentCaller() caller: Caller,
    @RequestedLink() reference: LinkReference,
    @Param('version') version: string,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<LinkResponse> {
    const revision = await this.history.find(await this.links.get(caller, reference), Number(version));
    if (!revision) throw new Problem('not-found', "The link's history has no entry with this version.");
    const link = await this.commands.execute(new EditLink(caller, reference, presentRouting(revision)));
    sendETag(reply, link);
    return this.presenter.present(link);
  }
}
