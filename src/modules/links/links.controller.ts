import { Body, Controller, Get, Patch, Put, Res } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import { ApiOkResponse, ApiOperation, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { CurrentCaller, Requires, type Caller } from '../users/index.js';
import { EditLink } from './commands/edit-link.js';
import { ApiEditsLink } from './edit-route.js';
import { LinkPresenter } from './link-presenter.js';
import { EditLinkRequest, SetStatusRequest } from './link-requests.dto.js';
import { LinkResponse, LinkStatusResponse } from './link-responses.dto.js';
import { ApiIfMatch, ApiLinkRoute, ETAG_HEADER, RequestedLink, sendETag } from './link-route.js';
import type { LinkReference } from './owned-links.js';
import { GetLink } from './queries/get-link.js';

@ApiTags('Links')
@Controller('api/v1/links')
export class LinksController {
  constructor(
    private readonly commands: CommandBus,
    private readonly queries: QueryBus,
    private readonly presenter: LinkPresenter,
  ) {}

  @Get(':code')
  @Requires('links:read')
  @ApiLinkRoute()
  @ApiOperation({ summary: 'Read a link' })
  @ApiOkResponse({ type: LinkResponse, description: 'The link.', headers: ETAG_HEADER })
  async getLink(
    @CurrentCaller() caller: Caller,
    @RequestedLink() reference: LinkReference,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<LinkResponse> {
    const link = await this.queries.execute(new GetLink(caller, reference));
    sendETag(reply, link);
    return this.presenter.present(link);
  }

  @Patch(':code')
  @Requires('links:write')
  @ApiEditsLink()
  @ApiOperation({ summary: 'Edit a link', description: 'Null clears a field, and a field that is left out is kept.' })
  async editLink(
    @CurrentCaller() caller: Caller,
    @RequestedLink() reference: LinkReference,
    @Body() body: EditLinkRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<LinkResponse> {
    const link = await this.commands.execute(new EditLink(caller, reference, body));
    sendETag(reply, link);
    return this.presenter.present(link);
  }

  @Put(':code/status')
  @Requires('links:write')
  @ApiLinkRoute()
  @ApiIfMatch()
  @ApiOperation({ summary: 'Disable or enable a link' })
  @ApiOkResponse({
    type: LinkStatusResponse,
    description: 'The status, which is not `active` while something else stops the link.',
    headers: ETAG_HEADER,
  })
  async setLinkStatus(
    @CurrentCaller() caller: Caller,
    @RequestedLink() reference: LinkReference,
    @Body() body: SetStatusRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<LinkStatusResponse> {
    const fields = { is_disabled: body.status === 'disabled' };
    const { short_code, status } = await this.editLink(caller, reference, fields, reply);
    return { short_code, status };
  }
}
