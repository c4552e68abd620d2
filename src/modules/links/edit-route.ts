import { applyDecorators } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { ApiProblems } from '../../common/http/problem.dto.js';
import { overLimit } from '../../common/limits/rate-limiter.js';
import { creationLimit } from './creation-limit.js';
import { LinkResponse } from './link-responses.dto.js';
import { ApiIfMatch, ApiLinkRoute, ETAG_HEADER } from './link-route.js';

export function ApiEditsLink(): MethodDecorator {
  return applyDecorators(
    ApiLinkRoute(),
    ApiIfMatch(),
    ApiOkResponse({ type: LinkResponse, description: 'The link as it now is.', headers: ETAG_HEADER }),
    ApiProblems({
      'destination-blocked': 'long_url is on the blocklist as malware.example',
      'rate-limited': overLimit(creationLimit('user', 100)),
    }),
  );
}
