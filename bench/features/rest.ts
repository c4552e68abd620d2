import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { PASSWORD } from '../../test/support/dashboard.js';
import { send } from '../../test/support/http.js';
import { succeed } from '../product.js';
import { timeSteps, type Steps } from '../steps.js';
import { newAddresses, newImport, type Site } from './site.js';

/** What a step needs of those before it. `seen` has each route's answer. */
type State = Site & { name: string; file: Buffer; seen: Record<string, ReturnType<typeof JSON.parse>> };
type Call = { at?: string | number | (string | number)[]; query?: string; body?: unknown; as?: string };

const code = ({ seen }: State): string => seen['POST /links'].body.short_code;
const bulk = ({ seen }: State) =>
  seen['POST /links/bulk'].body.results.map(({ link }) => ({ short_code: link.short_code }));
const user = ({ seen }: State) => seen['POST /internal/v1/users'].body;
const ofLink = (state: State) => ({ at: code(state) });
const ofBusiest = ({ codes }: State) => ({ at: codes[0] });
const ofUser = (state: State) => ({ at: user(state).user_id });
const asUser = (state: State) => ({ as: user(state).api_key });
const ofDomain = ({ name }: State) => ({ at: `${name}.example` });
const idFrom = (route: string) => (state: State) => ({ at: state.seen[route].body.id });
const page = ({ items }: State) => ({ query: `limit=${items}` });
const plain = () => ({});
const reason = { reason: 'Spam' };

/** In an order in which each finds what it needs. A key is a method and a path of the OpenAPI documents. */
const ROUTES: Record<string, (state: State) => Call> = {
  'POST /links': () => ({ body: { long_url: 'https://example.com/' } }),
  'POST /shorten': () => ({ body: { long_url: 'https://example.com/' } }),
  'GET /alias-check': ({ name }) => ({ query: `custom_alias=${name}` }),
  'GET /links/{code}': ofLink,
  'PATCH /links/{code}': (state) => ({ ...ofLink(state), body: { long_url: 'https://example.org/' } }),
  'PUT /links/{code}/status': (state) => ({ ...ofLink(state), body: { status: 'active' } }),
  'GET /links/{code}/history': ofLink,
  'POST /links/{code}/history/{version}/restore': (state) => ({ at: [code(state), 1] }),
  'GET /links/{code}/qr': (state) => ({
    ...ofLink(state),
    query: `format=png&size=${Math.min(2048, 64 + 2 * state.items)}`,
  }),
  'GET /links': page,
  'GET /tags': plain,
  'GET /links/{code}/analytics': ofBusiest,
  'GET /analytics': plain,
  'GET /analytics/top': plain,
  'GET /links/{code}/clicks': (state) => ({ ...ofBusiest(state), ...page(state) }),
  'GET /clicks': page,
  'GET /links/{code}/clicks/live': ofBusiest,
  'GET /clicks/live': plain,
  'POST /domains': ({ name }) => ({ body: { domain: `${name}.example` } }),
  'GET /domains': plain,
  'GET /domains/{domain}': ofDomain,
  'PATCH /domains/{domain}': (state) => ({ ...ofDomain(state), body: { root_url: 'https://example.com/' } }),
  'DELETE /domains/{domain}': ofDomain,
  'POST /webhooks': ({ receiverUrl }) => ({ body: { url: receiverUrl, events: ['link.created'] } }),
  'GET /webhooks': plain,
  'GET /webhooks/{id}': idFrom('POST /webhooks'),
  'POST /webhooks/{id}/test': idFrom('POST /webhooks'),
  'GET /webhooks/{id}/deliveries': idFrom('POST /webhooks'),
  'PATCH /webhooks/{id}': (state) => ({ ...idFrom('POST /webhooks')(state), body: { is_disabled: true } }),
  'DELETE /webhooks/{id}': idFrom('POST /webhooks'),
  'POST /internal/v1/users': ({ name }) => ({ body: { email: `${name}@example.com` } }),
  'GET /internal/v1/users': page,
  'GET /internal/v1/users/{id}': ofUser,
  'PATCH /internal/v1/users/{id}': (state) => ({ ...ofUser(state), body: { tier: 'standard' } }),
  'POST /internal/v1/users/{id}/keys': ofUser,
  'GET /me': asUser,
  'PUT /me/password': (state) => ({ ...asUser(state), body: { password: PASSWORD } }),
  'GET /session/methods': plain,
  'POST /session': ({ name }) => ({ body: { email: `${name}@example.com`, password: PASSWORD } }),
  'DELETE /session': plain,
  'POST /keys': (state) => ({ ...asUser(state), body: { name: 'Reports', scopes: ['analytics:read'] } }),
  'GET /keys': asUser,
  'DELETE /keys/{id}': (state) => ({ ...asUser(state), ...idFrom('POST /keys')(state) }),
  'GET /captcha': plain,
  'POST /reports': ({ seen }) => ({ body: { short_url: seen['POST /links'].body.short_url, reason: 'spam' } }),
  'GET /internal/v1/reports': plain,
  'DELETE /internal/v1/reports/{code}': ofLink,
  'GET /internal/v1/links/{code}': ofLink,
  'POST /internal/v1/links/{code}/block': (state) => ({ ...ofLink(state), body: reason }),
  'DELETE /internal/v1/links/{code}/block': ofLink,
  'GET /internal/v1/links/{code}/history': ofLink,
  'GET /internal/v1/users/{id}/links': ofUser,
  'POST /internal/v1/users/{id}/block': (state) => ({ ...ofUser(state), body: reason }),
  'DELETE /internal/v1/users/{id}/block': ofUser,
  'POST /internal/v1/blocklist': ({ name }) => ({ body: { entry: `${name}.example` } }),
  'GET /internal/v1/blocklist': plain,
  'DELETE /internal/v1/blocklist': ({ name }) => ({ body: { entry: `${name}.example` } }),
  'GET /internal/v1/blocklist/feeds': plain,
  'GET /internal/v1/audit': page,
  'POST /internal/v1/cache/warm': ({ codes, items }) => ({ body: { codes: codes.slice(0, items) } }),
  'GET /internal/v1/users/{id}/export': ofUser,
  'GET /exports/links': plain,
  'GET /me/export': plain,
  'GET /internal/v1/export': plain,
  'POST /imports': ({ file }) => ({ body: file }),
  'GET /imports/{id}': idFrom('POST /imports'),
  'GET /imports/{id}/results': idFrom('POST /imports'),
  'POST /links/bulk': (state) => ({ body: { links: newAddresses(state).map((long_url) => ({ long_url })) } }),
  'POST /links/bulk/edit': (state) => ({ body: { links: bulk(state).map((link) => ({ ...link, title: 'Menu' })) } }),
  'POST /links/bulk/delete': (state) => ({ body: { links: bulk(state) } }),
  'DELETE /links/{code}/clicks': ({ codes }) => ({ at: codes.pop() }),
  'DELETE /links/{code}': ofLink,
  'DELETE /me': asUser,
  'GET /erasures/{id}': idFrom('DELETE /me'),
};

/** These wait for someone else's service, work only once, or do what a timed route does. */
const UNTIMED =
  /verify$|oidc|virustotal$|session\/setup$|^POST \/internal\/v1\/import$|^DELETE \/internal\/v1\/users\/{id}$|^\w+ \/({code}$|health)/;

/** What a route sets going is timed as a step of its own. */
const AFTERWARDS: Record<string, Steps<State>> = {
  'POST /imports': {
    'an import, until it is done': ({ api, seen }) => api.finishImport(seen['POST /imports'].body.id),
  },
};

async function call(route: string, state: State) {
  const { at = [], query = '', body, as = state.api.key } = ROUTES[route](state);
  const [[method, template], values] = [route.split(' '), [at].flat()];
  const path = `${template.replace(/{\w+}/g, () => String(values.shift()))}?${query}`;
  const answer = await succeed(state.api.withKey(as).request(method, path, body));
  if (answer.body?.results?.some(({ problem }) => problem)) throw new Error(`${route} answered ${answer.text}`);
  state.seen[route] = { body: answer.body };
}

export async function benchRest(sites: Site[]) {
  const { port, internalPort } = sites[0].kurz.api;
  for (const document of [await send(port, '/api/openapi.json'), await send(internalPort, '/internal/openapi.json')]) {
    const routes = Object.entries<object>(document.body.paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace('/api/v1', '')}`),
    );
    const forgotten = routes.filter((route) => !ROUTES[route] && !UNTIMED.test(route));
    if (forgotten.length > 0) throw new Error(`Not timed: ${forgotten.join(', ')}`);
  }
  const steps = Object.keys(ROUTES).flatMap((route) => [
    [route, (state: State) => call(route, state)],
    ...Object.entries(AFTERWARDS[route] ?? {}),
  ]);
  await timeSteps('The REST API', sites, Object.fromEntries(steps), async (site) => ({
    ...site,
    name: randomUUID().slice(0, 18),
    file: readFileSync(newImport(site)),
    seen: {},
  }));
}
