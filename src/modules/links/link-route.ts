import {
  applyDecorators,
  createParamDecorator,
  Injectable,
  type ExecutionContext,
  type PipeTransform,
} from '@nestjs/common';
import { ApiHeader, ApiParam, ApiQuery } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Settings } from '../../common/config/settings.js';
import { ApiProblems } from '../../common/http/problem.dto.js';
import { configureRoute } from '../../common/http/route-config.js';
import { invalid } from '../../common/problem.js';
import { storedDomain } from './domains/domain-name.js';
import { DEFAULT_DOMAIN, type Link } from './link.js';
import { changedSince, NO_SUCH_LINK, type LinkReference } from './owned-links.js';

export const WHICH_DOMAIN = 'The domain of the link, if it is not the default one.';

/** A link as a request names it. */
interface NamedLink {
  readonly code: string;
  readonly domain?: unknown;
  readonly versions?: readonly number[];
}

export function toReference({ code, domain, versions }: NamedLink, baseUrl: URL): LinkReference {
  if (typeof domain === 'string') return { domain: storedDomain(domain, baseUrl), code, versions };
  if (Array.isArray(domain)) throw invalid('domain is given more than once');
  return { domain: DEFAULT_DOMAIN, code, versions };
}

/** Documents a route under `/links/:code`. */
export function ApiLinkRoute(notFound = NO_SUCH_LINK): MethodDecorator {
  return applyDecorators(
    configureRoute({ sharedQueryNames: ['domain'] }),
    ApiParam({ name: 'code', type: String, description: 'The exact `short_code`.', example: 'spring-menu' }),
    ApiQuery({ name: 'domain', type: String, required: false, description: WHICH_DOMAIN }),
    ApiProblems({ 'not-found': notFound }),
  );
}

export function ApiIfMatch(): MethodDecorator {
  return applyDecorators(
    ApiHeader({
      name: 'If-Match',
      required: false,
      description: 'The `ETag` of the link as you read it, which is its `version` in quotes.',
    }),
    ApiProblems({ 'version-mismatch': changedSince(3) }),
  );
}

export const ETAG_HEADER = { ETag: { description: 'For `If-Match`.', schema: { type: 'string', example: '"1"' } } };

export function sendETag(reply: FastifyReply, { version }: Link): void {
  reply.header('ETag', `"${version}"`);
}

/** A weak tag will do, since proxies weaken those of answers that they compress. */
function versionsIn(ifMatch = '*'): number[] | undefined {
  if (ifMatch.trim() === '*') return undefined;
  const tags = ifMatch.split(',').map((tag) => /^\s*(?:W\/)?"([^"]*)"\s*$/.exec(tag)?.[1]);
  if (tags.includes(undefined)) throw invalid('If-Match must be an ETag with its quotes, such as "3"');
  return tags.map(Number);
}

const FromRoute = createParamDecorator((_data: unknown, context: ExecutionContext): NamedLink => {
  const { params, query, headers } = context
    .switchToHttp()
    .getRequest<FastifyRequest<{ Params: { code: string }; Querystring: { domain?: unknown } }>>();
  return { code: params.code, domain: query.domain, versions: versionsIn(headers['if-match']) };
});

@Injectable()
class ReferencePipe implements PipeTransform {
  constructor(private readonly settings: Settings) {}

  transform(named: NamedLink): LinkReference {
    return toReference(named, this.settings.baseUrl);
  }
}

/** The link that such a route names. */
export function RequestedLink(): ParameterDecorator {
  return FromRoute(undefined, ReferencePipe);
}
