import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { json, text } from 'node:stream/consumers';
import { useDeployment } from '../support/deployment.js';
import { send } from '../support/http.js';

// So small a heap that a process ends if it holds what it should refuse.
const kurz = useDeployment({ NODE_OPTIONS: '--max-old-space-size=256' });

test.each([
  ['{"long_url":', 'not valid JSON'],
  [Buffer.from('{"long_url":"https://example.com/\xe9"}', 'latin1'), 'UTF-8'],
  ['', 'must be a JSON object'],
  ['null', 'must be a JSON object'],
  ['[]', 'must be a JSON object'],
  [`{"long_url":${'['.repeat(200_000)}${']'.repeat(200_000)}}`, 'long_url must be a string'],
])('bad body %# is refused with its cause', async (body, cause) => {
  expect(await kurz.admin.post('/links', body)).toBeProblem(400, cause);
});

test('JSON is taken with a byte-order mark or a charset, and anything else is told what to send', async () => {
  const body = '{"long_url":"https://example.com/"}';
  expect(
    (await kurz.admin.post('/links', `\uFEFF${body}`, { 'content-type': 'application/json; charset=UTF-8' })).status,
  ).toBe(201);
  for (const type of ['application/x-www-form-urlencoded', 'text/plain', undefined]) {
    expect(await kurz.admin.post('/links', body, { 'content-type': type })).toBeProblem(415, 'application/json');
  }
});

test.each([
  ['/links', 2 ** 20],
  ['/links/bulk', 16 * 2 ** 20],
])('%s refuses a body over its limit without reading it, and any body without a key', async (path, limit) => {
  const announce = (bytes) => ({ 'content-length': String(bytes), connection: 'close' });
  expect(await kurz.admin.post(path, '{', announce(limit + 1))).toBeProblem(413, String(limit));
  expect(await kurz.admin.withKey(undefined).post(path, '{', announce(limit))).toBeProblem(401);
});

const MIB = 2 ** 20;

test.each([
  ['a body', '/links', '', 'a', MIB + 1, 413, String(MIB)],
  ['a bulk call', '/links/bulk', '', ' ', 16 * MIB + 1, 413, String(16 * MIB)],
  ['an internal body', '/internal/v1/users', '', 'a', MIB + 1, 413, String(MIB)],
  ['a cell', '/imports', 'url\n"', 'a', 3 * MIB, 400, '1 MiB'],
  ['a JSON row', '/imports', '[{"url":"', 'a', 3 * MIB, 400, '1 MiB'],
  ['a JSON line', '/imports', '{"url":"https://example.com/"}\n', 'a', 3 * MIB, 400, '1 MiB'],
  ['nested JSON', '/imports', '[{"url":', '[', MIB, 400, 'too deeply'],
])(
  '%s that announces no length is refused without waiting for its end',
  async (_, path, start, filler, bytes, status, cause) => {
    const isInternal = path.startsWith('/internal');
    const outgoing = request(
      `http://127.0.0.1:${isInternal ? kurz.api.internalPort : `${kurz.api.port}/api/v1`}${path}`,
      {
        method: 'POST',
        headers: { authorization: `Bearer ${kurz.admin.key}`, 'content-type': 'application/json' },
      },
    );
    outgoing.write(start.padEnd(bytes, filler));
    const [response] = await once(outgoing, 'response');
    expect(await json(response)).toMatchObject({ status, detail: expect.stringContaining(cause) });
    outgoing.destroy();
  },
);

test('a file over 2 GiB is refused unread', async () => {
  const headers = { 'content-length': String(2 ** 31 + 1), connection: 'close' };
  expect(await kurz.admin.post('/imports', 'url', headers)).toBeProblem(413, String(2 ** 31));
});

test("an app's file for a domain is refused if it is too long or too deep", async () => {
  for (const file of [`["${'a'.repeat(128 * 1024)}"]`, '['.repeat(100_000) + ']'.repeat(100_000)])
    expect(await kurz.admin.post('/domains', `{"domain":"go.example.com","assetlinks":${file}}`)).toBeProblem(
      400,
      '128 KiB',
    );
});

test('a bulk call that is small in bytes cannot fill the heap with its values', async () => {
  const links = (count) => `{"links":[${'{},'.repeat(count - 1)}{}]}`;
  expect(await kurz.admin.post('/links/bulk', links(5_000_000))).toBeProblem(413, 'JSON values');
  expect(await kurz.admin.post('/links/bulk', '['.repeat(16_000_000))).toBeProblem(413, 'JSON values');
  expect(await kurz.admin.post('/links/bulk', links(249_000))).toBeProblem(400, '1000');
});

test('unknown routes, bad escapes and huge headers are problems too', async () => {
  expect(await kurz.admin.get('/nothing')).toBeProblem(404, 'GET /api/v1/nothing');
  expect(await kurz.admin.request('PUT', '/links')).toBeProblem(404);
  expect(await kurz.admin.get('/links/')).toBeProblem(404);
  expect(await kurz.admin.get('/links/ab%E0')).toBeProblem(400);
  expect(await kurz.admin.get(`/links/${'a'.repeat(5000)}`)).toBeProblem(400);
  expect(await kurz.visit('abc', {}, 'POST')).toBeProblem(404);
  expect(await kurz.visit('abc', { cookie: 'a'.repeat(33_000) })).toBeProblem(431);
  expect(await text(connect(kurz.redirect.port, '127.0.0.1').end('NONSENSE\r\n\r\n'))).toMatch(
    /^HTTP\/1.1 400 .*urn:kurz:problem/s,
  );
});

test('each port serves only its own routes, however they are spelt', async () => {
  const request = {
    method: 'POST',
    headers: { authorization: `Bearer ${kurz.admin.key}` },
    body: { email: 'a@example.com' },
  };
  for (const path of ['/internal/v1/users', '/%69nternal/v1/users', 'http://127.0.0.1/internal/v1/users']) {
    expect(await send(kurz.api.port, path, request)).toBeProblem(404);
  }
  expect(await send(kurz.api.port, '/internal/openapi.json')).toBeProblem(404);
  expect(await send(kurz.api.internalPort, '/api/v1/links', request)).toBeProblem(404);
  const { short_code } = await kurz.admin.createLink();
  expect(await send(kurz.redirect.internalPort, `/${short_code}`)).toBeProblem(404);
});

test('every process answers the health checks on both ports', async () => {
  for (const port of kurz.processes.flatMap(({ port, internalPort }) => [port, internalPort])) {
    for (const check of ['live', 'ready'])
      expect(await send(port, `/health/${check}`)).toMatchObject({ status: 200, body: { status: 'ok' } });
  }
});

test('every answer has HSTS, and all but a redirect the usual security headers', async () => {
  const { short_code } = await kurz.admin.createLink();
  const { headers: redirect } = await kurz.visit(short_code);
  expect([redirect['strict-transport-security'], redirect['referrer-policy']]).toEqual(['max-age=31536000', undefined]);
  const paths = ['/me', '/nothing', '/links/ab%E0', '/internal/v1/reports'];
  const answers = [
    kurz.visit('nothing', { accept: 'text/html' }),
    send(kurz.api.port, '/api/docs'),
    ...paths.map((path) => kurz.admin.get(path)),
  ];
  for (const { headers } of await Promise.all(answers)) {
    expect(headers).toMatchObject({
      'strict-transport-security': 'max-age=31536000',
      'content-security-policy': expect.stringMatching(/^default-src 'none'.*frame-ancestors 'none'(?!.*form-action)/),
      'x-content-type-options': 'nosniff',
      'referrer-policy': 'same-origin',
    });
  }
});
