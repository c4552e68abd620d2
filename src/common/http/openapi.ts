import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, SwaggerModule, type OpenAPIObject } from '@nestjs/swagger';
import { VERSION } from '../version.js';
import { ProblemResponse, problemResponses } from './problem.dto.js';

export type Paths = OpenAPIObject['paths'];
type Operation = NonNullable<Paths[string]['get']>;

const DESCRIPTION = `Send an API key or an OAuth token as \`Authorization: Bearer <key>\`, or the cookie of a session. Times are RFC 3339 with an offset, and are answered
in UTC. Errors are RFC 9457 problem documents, and an unknown field is an error. Reports include
[IP geolocation by DB-IP](https://db-ip.com) unless the operator supplies another source.`;

const BODY_PROBLEMS = problemResponses({
  'invalid-request': 'The body is not valid JSON in UTF-8: Unexpected end of JSON input',
  'too-large': 'The body may have at most 1048576 bytes.',
  'unsupported-media-type': 'Send the body as JSON, with Content-Type: application/json.',
});

const HTTP_PROBLEMS = problemResponses({
  'invalid-request': '"page" is not known here. The query takes: nothing',
  'request-timeout': 'The request did not arrive in time.',
  'headers-too-large': 'The address and headers together exceed 32768 bytes.',
});

const STORE_PROBLEMS = problemResponses({ unavailable: 'The database cannot be reached. Try again shortly.' });

const header = (description: string, example: string): object => ({ description, schema: { type: 'string', example } });
const LIMIT_HEADERS = {
  'Retry-After': header('The seconds to wait.', '21'),
  'RateLimit-Policy': header(
    "Of the API's limits, the one with the least left. Successes have it too.",
    '"user";q=100;w=60',
  ),
  RateLimit: header('What remains of it, and the seconds until it starts anew.', '"user";r=0;t=21'),
};

/** Serves one document and one Swagger UI on each port. `visitorPaths` are answered ahead of Nest's router. */
export function serveOpenApi(app: INestApplication, visitorPaths: Paths): void {
  const base = new DocumentBuilder()
    .setVersion(VERSION)
    .setDescription(DESCRIPTION)
    .setLicense('MIT', 'https://opensource.org/license/mit')
    .addBearerAuth({ type: 'http', scheme: 'bearer', bearerFormat: 'API key or JWT' })
    .build();
  const whole = SwaggerModule.createDocument(app, base, {
    extraModels: [ProblemResponse],
    operationIdFactory: (_controller, method) => method,
  });
  for (const { path, method, operation } of operationsOf(whole.paths)) {
    const { 'x-scopes': scopes, 'x-role': role } = operation as { 'x-scopes'?: string[]; 'x-role'?: string };
    const needs = `Needs ${role === 'user' ? '' : `the role \`${role ?? ''}\` and `}\`${scopes?.join('`, `') ?? ''}\` among its scopes.`;
    if (scopes) operation.description = `${operation.description ?? ''} ${needs}`.trim();
    if (operation.responses[429]) Object.assign(operation.responses[429], { headers: LIMIT_HEADERS });
    // A body is parsed even where none is expected.
    const parsesJson = method !== 'get' && !JSON.stringify(operation.requestBody ?? {}).includes('octet-stream');
    if (parsesJson) mayAlsoAnswer(operation, BODY_PROBLEMS);
    if (!path.startsWith('/health/')) mayAlsoAnswer(operation, STORE_PROBLEMS);
  }
  const visitors = structuredClone(visitorPaths);
  for (const { operation } of operationsOf({ ...whole.paths, ...visitors })) mayAlsoAnswer(operation, HTTP_PROBLEMS);

  const serve = (prefix: string, title: string, extra: Paths): void => {
    const under = (root: string): Paths =>
      Object.fromEntries(Object.entries(whole.paths).filter(([path]) => path.startsWith(`/${root}/`)));
    const document = {
      ...whole,
      info: { ...whole.info, title },
      paths: { ...under(prefix), ...extra, ...under('health') },
    };
    SwaggerModule.setup(`${prefix}/docs`, app, document, {
      customSiteTitle: title,
      customCss: '.swagger-ui .topbar { display: none }',
      raw: ['json'],
      jsonDocumentUrl: `${prefix}/openapi.json`,
      // Swagger UI would otherwise send the document's address to a validator on the internet.
      swaggerOptions: { validatorUrl: null, tryItOutEnabled: true },
    });
  };
  serve('api', 'Kurz API', visitors);
  serve('internal', 'Kurz internal API', {});
}

function operationsOf(paths: Paths): { path: string; method: string; operation: Operation }[] {
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods as Record<string, Operation>).map(([method, operation]) => ({ path, method, operation })),
  );
}

function mayAlsoAnswer(operation: Operation, responses: object): void {
  operation.responses = { ...responses, ...operation.responses };
}
