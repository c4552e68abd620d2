import { Body, Controller, Post } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import { Settings } from '../../../common/config/settings.js';
import { CurrentCaller, Requires, type Caller } from '../../users/index.js';
import { CreateLink } from '../commands/create-link.js';
import { EditLink } from '../commands/edit-link.js';
import { ApiIdempotencyKey, IdempotencyKey } from '../idempotency-key.js';
import { LinkPresenter } from '../link-presenter.js';
import { CreateLinkRequest } from '../link-requests.dto.js';
import { BulkResponse } from '../link-responses.dto.js';
import { BulkRoute } from './bulk-route.js';
import { BulkRunner } from './bulk-runner.js';
import { CreateLinksRequest, EditItem, EditLinksRequest, referenceOf } from './bulk.dto.js';

@ApiTags('Links')
@Controller('api/v1/links/bulk')
export class BulkController {
  constructor(
    private readonly bulk: BulkRunner,
    private readonly commands: CommandBus,
    private readonly presenter: LinkPresenter,
    private readonly settings: Settings,
  ) {}

  @Post()
  @Requires('links:create')
  @BulkRoute('Create up to 1,000 links')
  @ApiIdempotencyKey()
  createLinks(
    @CurrentCaller() caller: Caller,
    @Body() { links }: CreateLinksRequest,
    @IdempotencyKey() key?: string,
  ): Promise<BulkResponse> {
    return this.bulk.run(
      CreateLinkRequest,
      links,
      ({ custom_alias }) => custom_alias,
      async (item, index) => {
        const { link, isReused } = await this.commands.execute(new CreateLink(caller, item, key && `${key}\n${index}`));
        return { status: isReused ? 200 : 201, link: this.presenter.present(link) };
      },
    );
  }

  @Post('edit')
  @Requires('links:write')
  @BulkRoute('Edit up to 1,000 links')
  editLinks(@CurrentCaller() caller: Caller, @Body() { links }: EditLinksRequest): Promise<BulkResponse> {
    return this.bulk.run(
      EditItem,
      links,
      ({ short_code }) => short_code,
      async (item) => {
        const link = await this.commands.execute(new EditLink(caller, referenceOf(item, this.settings.baseUrl), item));
        return { status: 200, link: this.presenter.present(link) };
      },
    );
  }
}
