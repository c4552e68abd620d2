import type { Deployment } from '../support/deployment.js';

/** One of each thing that a path can name, under the folder that precedes it there. */
export async function makeThings(kurz: Deployment, name: string, receiver: string) {
  const { admin } = kurz;
  const { short_code: code } = await admin.createLink({ custom_alias: name, tags: ['menu'] });
  await admin.patch(`/links/${code}`, { long_url: 'https://example.com/later' });
  await kurz.visit(code);
  await kurz.reportWith(admin, code, 1);
  await admin.post('/reports', { short_url: `https://short.example/${code}`, reason: 'A test' });
  const erasure = await admin.delete(`/links/${(await admin.createLink()).short_code}`);
  return {
    // A link of its own, which no generated edit turns off.
    '': (await admin.createLink()).short_code,
    links: code,
    reports: code,
    history: 1,
    domains: (await admin.post('/domains', { domain: `${name}.example.com` })).body.domain,
    keys: (await admin.post('/keys', { name, scopes: ['links:read'] })).body.id,
    webhooks: (await admin.post('/webhooks', { url: receiver, events: ['link.deleted'] })).body.id,
    imports: (await admin.import(`url,code\nhttps://example.com/,${name}-import\nnonsense,`)).id,
    erasures: erasure.headers.location.split('/').at(-1),
    users: (await admin.createUser()).userId,
  };
}
