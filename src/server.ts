import type { RequestListener } from 'node:http';
import { Readable } from 'node:stream';
import { NestFactory } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { AppModule } from './app.module.js';
import { createAdapter, guardRoutes } from './common/http/fastify.js';
import { InputPipe } from './common/http/input.pipe.js';
import { Listeners } from './common/http/listeners.js';
import { QueryGuard } from './common/http/query.guard.js';
import { serveOpenApi } from './common/http/openapi.js';
import { ProblemFilter, toProblem } from './common/http/problem.filter.js';
import { AccessGate } from './common/http/route-config.js';
import { putEventLoopFirst } from './common/priority.js';
import { claimDataFolder } from './common/storage/data-folder.js';
import { RedirectHandler, VISITOR_PATHS } from './modules/redirect/index.js';
import { FirstAdmin, SetupLink } from './modules/users/index.js';
import type { Runtime } from './runtime.js';
import type { FirstSecrets } from './welcome.js';

/** Starts to serve, until the runtime's lifecycle stops. */
export async function startServer(runtime: Runtime): Promise<FirstSecrets> {
  const { settings, lifecycle, log } = runtime;
  claimDataFolder(settings.dataDir, lifecycle);
  const listeners = new Listeners();
  try {
    await listeners.bind(settings);
    const adapter = createAdapter(settings);
    const options = { logger: log.forNest(), bodyParser: false, abortOnError: false };
    const app = await NestFactory.create<NestFastifyApplication>(await AppModule.open(runtime), adapter, options);
    lifecycle.onStop(() => app.close());

    const fastify = adapter.getInstance();
    guardRoutes(fastify, listeners.internal, settings.runs('api') ? app.get(AccessGate) : undefined);
    app.useGlobalGuards(new QueryGuard()).useGlobalPipes(new InputPipe()).useGlobalFilters(new ProblemFilter(log));
    // What fails once an answer has begun reaches no filter.
    fastify.addHook('onSend', (_request, _reply, payload, done) =>
      done(null, payload instanceof Readable ? payload.on('error', (error) => toProblem(error, log)) : payload),
    );
    if (settings.runs('api')) serveOpenApi(app, VISITOR_PATHS);
    await app.init();
    await fastify.ready();

    const newAdminKey = settings.runs('api') ? await app.get(FirstAdmin).ensure(settings.adminKey) : undefined;
    const setupToken = settings.runs('api') ? await app.get(SetupLink).offer() : undefined;
    const redirects = settings.runs('redirect') ? app.get(RedirectHandler) : undefined;
    putEventLoopFirst();
    const route: RequestListener = (request, response) => fastify.routing(request, response);
    listeners.internal.serve(route);
    listeners.public.serve((request, response) => {
      if (!redirects?.handle(request, response)) route(request, response);
    });
    return { newAdminKey, setupToken };
  } finally {
    // Registered last, so that it is the first to stop: every request ends while the stores are still open.
    lifecycle.onStop(() => listeners.drain());
  }
}
