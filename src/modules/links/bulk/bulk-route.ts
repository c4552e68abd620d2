import { applyDecorators, HttpCode } from '@nestjs/common';
import { ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import { ApiProblems } from '../../../common/http/problem.dto.js';
import { BodyLimit } from '../../../common/http/route-config.js';
import { BulkResponse } from '../link-responses.dto.js';

const BULK_BYTES = 16 * 2 ** 20;

export function BulkRoute(summary: string): MethodDecorator {
  return applyDecorators(
    HttpCode(200),
    BodyLimit(BULK_BYTES),
    ApiOperation({ summary }),
    ApiOkResponse({ type: BulkResponse, description: 'A result for each item. A bad item does not stop the others.' }),
    ApiProblems({ 'too-large': `The body may have at most ${BULK_BYTES} bytes.` }),
  );
}
