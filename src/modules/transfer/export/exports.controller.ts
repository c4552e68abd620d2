import type { Readable } from 'node:stream';
import { Controller, Get, Query, Res } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { mapInSlices } from '../../../common/give-way.js';
import { csvOf } from '../../../common/http/csv.js';
import { JSON_LINES, jsonLinesOf } from '../../../common/http/download.js';
import { choice, Field, optional } from '../../../common/http/field.js';
import { allItems } from '../../../common/page.js';
import { CurrentCaller, Requires, type Caller } from '../../users/index.js';
import { writeTags } from '../reading/cells.js';
import { LinkExport, type ExportedLink } from './link-export.js';

const CSV_COLUMNS = [
  ...['short_url', 'long_url', 'title', 'tags', 'total_clicks', 'status', 'created_at', 'short_code', 'domain'],
  ...['starts_at', 'expires_at', 'fallback_url', 'max_clicks', 'used_clicks', 'has_password', 'is_disabled'],
  ...['redirect_status', 'forward_query', 'forward_path', 'unlisted', 'is_custom', 'rules', 'variants', 'preview'],
];

class ExportQuery {
  @Field(choice('csv', 'jsonl'), { ...optional('Only JSON Lines has the hashes of passwords.'), default: 'csv' })
  format?: 'csv' | 'jsonl';
}

@ApiTags('Import and export')
@Controller('api/v1/exports')
export class ExportsController {
  constructor(private readonly links: LinkExport) {}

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
    const pages = await allItems(async (request) => {
      const { items, next } = await this.links.read(caller, request);
      return { items: format === 'jsonl' ? items : await mapInSlices(items, flatten), next };
    });
    return format === 'jsonl' ? jsonLinesOf(reply, 'links', pages) : csvOf(reply, 'links', CSV_COLUMNS, pages);
  }
}

function flatten(link: ExportedLink): object {
  const unlessEmpty = (list: readonly unknown[]): string => (list.length > 0 ? JSON.stringify(list) : '');
  return Object.assign(link, {
    tags: writeTags(link.tags),
    rules: unlessEmpty(link.rules),
    variants: unlessEmpty(link.variants),
    preview: link.preview && JSON.stringify(link.preview),
  });
}
