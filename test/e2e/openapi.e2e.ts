import { validate } from '@readme/openapi-parser';
import { Ajv } from 'ajv';
import { useDeployment } from '../support/deployment.js';
import { useDns } from '../support/dns.js';
import { send } from '../support/http.js';

// The example's webhook must lead nowhere.
const dns = useDns();
const kurz = useDeployment(() => ({ KURZ_DNS_SERVERS: dns.address }));
const SCOPES = ['links:create', 'links:read', 'links:write', 'analytics:read', 'account', 'admin'];
let documents, operations;

beforeAll(async () => {
  documents = [
    (await send(kurz.api.port, '/api/openapi.json')).body,
    (await send(kurz.api.internalPort, '/internal/openapi.json')).body,
  ];
  operations = documents
    .flatMap(({ paths }) => Object.entries(paths))
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method: method.toUpperCase() })),
    );
});

const requiredQuery = (parameters = []) =>
  parameters
    .filter((parameter) => parameter.in === 'query' && parameter.required)
    .map(({ name, schema }, at) => `${at === 0 ? '?' : '&'}${name}=${schema.example}`)
    .join('');
const call = (client, { method, path, parameters }, body) =>
  client.request(
    method,
    path
      .replace('/api/v1', '')
      .replace(/{(\w+)}/g, (_, name) => ({ domain: 'go.example.com', version: 1 })[name] ?? 'spring-menu') +
      requiredQuery(parameters),
    body,
  );
const schemaOf = ({ $ref }) => documents[0].components.schemas[$ref.split('/').at(-1)];

test('both documents are valid, and the public one keeps the internal routes to itself', async () => {
  for (const document of documents) expect(await validate(structuredClone(document))).toMatchObject({ valid: true });
  expect(Object.keys(documents[0].paths).filter((path) => path.startsWith('/internal'))).toEqual([]);
});

test('every operation, parameter and field is described, and every plain field has an example', () => {
  expect(operations.filter(({ summary }) => !summary)).toEqual([]);
  expect(operations.flatMap(({ parameters = [] }) => parameters).filter(({ description }) => !description)).toEqual([]);
  const fields = Object.values(documents[0].components.schemas).flatMap(({ properties }) => Object.entries(properties));
  const isPlain = (field) => !field.allOf && !field.items?.$ref;
  expect(
    fields.filter(([, field]) => !field.description || (isPlain(field) && !('example' in field || 'default' in field))),
  ).toEqual([]);
});

test('only these routes are open, and every other needs a key with exactly its documented scope', async () => {
  const open = new Set(operations.filter(({ security }) => !security).map(({ path }) => path));
  expect([...open].sort()).toEqual([
    ...[
      'captcha',
      'erasures/{id}',
      'reports',
      'session',
      'session/methods',
      'session/oidc',
      'session/oidc/callback',
      'session/setup',
    ].map((path) => `/api/v1/${path}`),
    '/health/live',
    '/health/ready',
    '/{code}',
  ]);

  const keyWith = async (scopes) =>
    kurz.admin.withKey((await kurz.admin.post('/keys', { name: 'test', scopes })).body.api_key);
  for (const operation of operations.filter(({ security }) => security)) {
    const scopes = operation['x-scopes'];
    const anonymous = await call(kurz.admin.withKey(undefined), operation);
    expect(anonymous).toBeProblem(401);
    expect(anonymous.headers['www-authenticate']).toBe('Bearer');
    expect(await call(kurz.admin.withKey('kurz_wrong'), operation)).toBeProblem(401);
    for (const scope of scopes)
      expect(await call(await keyWith(SCOPES.filter((other) => other !== scope)), operation)).toBeProblem(403, scope);
    const { status, body } = await call(await keyWith(scopes), operation);
    if (!body?.detail?.includes('first admin')) expect([401, 403]).not.toContain(status);
  }
});

test('the examples work as they stand, and every answer is as documented', async () => {
  const ajv = new Ajv({ strict: false, validateFormats: false });
  const components = structuredClone(documents[0].components);
  for (const schema of Object.values(components.schemas))
    schema.additionalProperties = schema.properties.details !== undefined;
  const exampleOf = (schema) =>
    Object.fromEntries(
      Object.entries(schema.properties).map(([name, field]) => [
        name,
        'example' in field ? field.example : field.default,
      ]),
    );

  const order = ['POST', 'PATCH', 'GET', 'PUT', 'DELETE'];
  const rank = ({ operationId, method }) =>
    ({ createLink: -1, editLink: -0.5, deleteLink: 9 })[operationId] ?? order.indexOf(method);
  const refused = {};
  for (const operation of operations
    .filter(({ path }) => /^\/(api|internal)/.test(path))
    .sort((a, b) => rank(a) - rank(b))) {
    const request = Object.values(operation.requestBody?.content ?? {})[0]?.schema;
    const answer = await call(kurz.admin, operation, request && (request.example ?? exampleOf(schemaOf(request))));
    if (answer.status >= 300) refused[operation.operationId] = answer.status;
    const schema = operation.responses[answer.status].content?.[answer.headers['content-type'].split(';')[0]].schema;
    if (answer.text !== '' && !ajv.validate({ ...schema, components }, answer.body ?? answer.text))
      throw new Error(`${operation.operationId}: ${ajv.errorsText()}`);
    if (operation.operationId === 'createLink') {
      await kurz.visit('spring-menu');
      await kurz.reportWith(kurz.admin, 'spring-menu', 1);
    }
  }
  const needingAnId = [
    'restoreAccess',
    'revokeKey',
    'getUser',
    'editUser',
    'deleteUser',
    'blockUser',
    'unblockUser',
    'getErasure',
    'exportUser',
    'listUserLinks',
    'getWebhook',
    'editWebhook',
    'deleteWebhook',
    'testWebhook',
    'listDeliveries',
    'getImport',
    'getImportResults',
  ];
  const notSetUp = ['getCaptcha', 'getSecondOpinion', 'beginSignIn', 'finishSignIn'];
  // The alias is taken by then, the example's password and token are made up, the first admin stays, and a whole installation is no example.
  const others = { shorten: 409, signIn: 401, setUpAdmin: 403, deleteAccount: 403, importAll: 400 };
  expect(refused).toEqual({
    ...Object.fromEntries([...needingAnId, ...notSetUp].map((name) => [name, 404])),
    ...others,
  });
});

test('what is refused before a route runs is documented for each of them', async () => {
  const headers = { authorization: `Bearer ${kurz.admin.key}`, 'content-type': 'text/plain' };
  const undocumented = [];
  for (const { method, path, responses, operationId } of operations.filter(({ method }) => method !== 'HEAD')) {
    const port = path.startsWith('/internal')
      ? kurz.api.internalPort
      : path === '/{code}'
        ? kurz.redirect.port
        : kurz.api.port;
    const ask = (more, body) =>
      send(port, path.replace(/{\w+}/g, '1'), { method, body, headers: { ...headers, ...more } });
    const answers = [await ask({ cookie: 'a'.repeat(33_000) })];
    if (method !== 'GET')
      answers.push(await ask({}, 'text'), await ask({ 'content-type': 'application/json' }, '{'.repeat(600_000)));
    for (const { status } of answers) if (!responses[status]) undocumented.push(`${operationId} ${status}`);
  }
  expect(undocumented).toEqual([]);
});

test('Swagger UI is served from here', async () => {
  const page = await send(kurz.api.port, '/api/docs');
  const assets = [...page.text.matchAll(/(?:src|href)=["']([^"']+)/g)].map(
    ([, address]) => new URL(address, 'http://here/api/docs'),
  );
  expect(assets.length).toBeGreaterThan(3);
  for (const { host, pathname } of assets)
    expect([host, (await send(kurz.api.port, pathname)).status]).toEqual(['here', 200]);
});
