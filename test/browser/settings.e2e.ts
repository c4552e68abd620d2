import { readFileSync } from 'node:fs';
import { useBrowser } from '../support/browser.js';
import {
  confirm,
  errorOf,
  expectFocus,
  expectSound,
  MARKUP,
  PASSWORD,
  pick,
  press,
  signIn,
} from '../support/dashboard.js';
import { useDeployment } from '../support/deployment.js';
import { useDns } from '../support/dns.js';
import { useService } from '../support/service.js';

const [dns, receiver] = [useDns(), useService(() => ({ status: 204 }))];
const kurz = useDeployment(() => ({
  KURZ_BASE_URL: undefined,
  KURZ_DNS_SERVERS: dns.address,
  KURZ_WEBHOOK_NETWORKS: '127.0.0.1',
}));
const tab = useBrowser();
let page, user;

async function open(path) {
  const origin = `http://localhost:${kurz.api.port}`;
  [{ page }, user] = [tab, await kurz.admin.createUser()];
  await signIn(page, origin, user);
  await page.goto(`${origin}/app/settings${path}`);
}

test('a key has the scopes that were chosen, is shown once, and is revoked', async () => {
  await open('');
  await press(page, 'New key');
  await page.getByLabel('Name').fill(MARKUP);
  await page.getByLabel('links:create').uncheck();
  await page.getByLabel('links:read').check();
  await expectSound(page);
  await confirm(page, 'Create');
  const reader = user.withKey(await page.locator('.modal code').textContent());
  expect([(await reader.get('/links')).status, (await reader.post('/links', {})).status]).toEqual([200, 403]);
  await confirm(page, 'Done');
  await press(page.getByRole('row').filter({ hasText: MARKUP }), 'Revoke');
  await confirm(page, 'Revoke');
  expect((await reader.get('/links')).status).toBe(401);
  await expectFocus(page.getByRole('row', { name: 'first key' }));
  await expectSound(page);
});

test('a domain is proven by the record that is shown, and gets a front page', async () => {
  await open('/domains');
  await press(page, 'Add a domain');
  await page.locator('[name=domain]').fill('go.example.com');
  await confirm(page, 'Add');
  await page.getByText('Pending').waitFor();
  await expectSound(page);
  const [name, value] = await page.locator('code').allTextContents();
  dns.records.set(`TXT ${name}`, [value]);
  await press(page, 'Verify');
  await page.getByText('Pending').waitFor({ state: 'detached' });
  await pick(page, /^Actions for go.example.com/, 'Edit');
  await page.getByLabel('Front page').fill('example.com/home');
  await page.getByLabel('assetlinks.json').fill('[{');
  await press(page, 'Save');
  expect(await errorOf(page, 'assetlinks')).toMatch(/^assetlinks.json is not valid JSON/);
  await page.getByLabel('assetlinks.json').fill('[{"relation": []}]');
  await confirm(page, 'Save');
  expect((await user.get('/domains/go.example.com')).body).toMatchObject({
    root_url: 'https://example.com/home',
    assetlinks: [{ relation: [] }],
  });
});

test('a webhook is tested, and its delivery is listed', async () => {
  await open('/webhooks');
  await press(page, 'New webhook');
  await page.getByLabel('Address').fill(`${receiver.url}/hook`);
  await confirm(page, 'Create');
  await page.getByText('whsec_').waitFor();
  await confirm(page, 'Done');
  await press(page, 'Deliveries');
  await press(page, 'Send a test');
  await page.getByText('Delivered', { exact: true }).waitFor();
  expect(receiver.received.map(({ body }) => JSON.parse(body).type)).toEqual(['ping']);
  await expectSound(page);
});

test('a user changes their password, downloads their data and deletes their account', async () => {
  await open('/account');
  const [{ short_code }, { email }] = [await user.createLink(), (await user.get('/me')).body];
  await press(page, 'Change password');
  await page.getByLabel('New password').fill('five other words of mine');
  await page.getByLabel('Current password').fill('wrong');
  await press(page, 'Save');
  expect(await errorOf(page, 'current_password')).toBe('Current password is wrong');
  await page.getByLabel('Current password').fill(PASSWORD);
  await confirm(page, 'Save');
  const [file] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Download' }).click(),
  ]);
  expect(readFileSync(await file.path(), 'utf8')).toContain(short_code);
  await expectSound(page);

  await press(page, 'Delete account');
  await press(page, 'Delete everything');
  expect(await errorOf(page, 'email')).toBe(`It must be ${email}`);
  await page.locator('[name=email]').fill(email);
  await press(page, 'Delete everything');
  await page.getByRole('heading', { name: 'Sign in to Kurz' }).waitFor();
  expect((await user.get('/me')).status).toBe(401);
});

test('a deletion that was begun as one user does not erase another who has signed in meanwhile', async () => {
  await open('/account');
  await press(page, 'Delete account');
  await page.locator('[name=email]').fill((await user.get('/me')).body.email);
  const other = await kurz.admin.createUser({ email: 'other@example.com' });
  await signIn(page, new URL(page.url()).origin, other);
  await press(page, 'Delete everything');
  await page.getByRole('heading', { name: 'other@example.com' }).waitFor();
  expect([(await user.get('/me')).status, (await other.get('/me')).status]).toEqual([200, 200]);
});
