import { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyReply } from 'fastify';
import type { Settings } from '../config/settings.js';
import { invalid } from '../problem.js';
import { parseJsonBody } from './json-body.js';
import type { Listener } from './listeners.js';
import { sendProblem, unknownRoute } from './problem.filter.js';
import type { AccessGate } from './route-config.js';
import { documentHeaders } from './security-headers.js';

/** Swagger UI adds its own routes, which no decorator of ours can reach. */
const DOCUMENTATION = /^\/(api|internal)\/(docs($|[/-])|openapi\.json$)/;
const FILE = 'application/vnd.kurz.file';

const SWAGGER_UI_NEEDS = `script-src 'self'; connect-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'`;

export function createAdapter(settings: Settings): FastifyAdapter {
  const [headers, documentationHeaders] = [documentHeaders(settings), documentHeaders(settings, SWAGGER_UI_NEEDS)];
  const adapter = new FastifyAdapter({
    bodyLimit: 2 ** 20,
    routerOptions: { maxParamLength: 4096 },
    frameworkErrors: (error: Error, _request: unknown, reply: unknown) =>
      sendProblem(
        (reply as FastifyReply).headers(headers),
        invalid(`The path is not valid: ${error.message.slice(-200)}`),
      ),
  });
  const fastify = adapter.getInstance();
  fastify.addHook('onRequest', (request, reply, done) => {
    reply.headers(DOCUMENTATION.test(request.routeOptions.url ?? '') ? documentationHeaders : headers);
    done();
  });
  fastify.addHook('preParsing', (request, _reply, payload, done) => {
    // Whatever its sender calls a file, even if that is no valid type, the route reads it.
    if (request.routeOptions.config.takesFile) request.raw.headers['content-type'] = FILE;
    done(null, payload);
  });
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser(FILE, (_request, _payload, done) => done(null));
  fastify.addContentTypeParser('application/json', { parseAs: 'buffer' }, (_request, body, done) => {
    try {
      done(null, parseJsonBody(body as Buffer));
    } catch (error) {
      done(error as Error);
    }
  });
  return adapter;
}

/** Keeps each route to its port and to the callers that it names. Call it before any route is added. */
export function guardRoutes(fastify: FastifyInstance, internal: Listener, gate: AccessGate | undefined): void {
  fastify.addHook('onRoute', (route) => {
    if (DOCUMENTATION.test(route.url)) route.config = { ...route.config, access: 'public' };
    const { access, bodyLimit } = route.config ?? {};
    if (!access) throw new Error(`${String(route.method)} ${route.url} declares no access rule`);
    if (access !== 'public' && !gate) throw new Error(`${route.url} is not public, and nothing checks its callers`);
    if (bodyLimit) route.bodyLimit = bodyLimit;
  });

  fastify.decorateRequest('isInternal', false);
  fastify.addHook('onRequest', async (request, reply) => {
    // The matched route decides, not the requested path, which has many spellings.
    const { url, config } = request.routeOptions;
    request.isInternal = internal.received(request.raw);
    const belongsInside = url === '/metrics' || url?.startsWith('/internal/');
    const onItsPort = config.isOnBothPorts ?? (url?.startsWith('/health/') || belongsInside === request.isInternal);
    if (!onItsPort) throw unknownRoute(reply);
    if (typeof config.access === 'object') await gate?.admit(request, reply, config.access);
  });
}
