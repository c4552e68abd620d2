import { readFileSync } from 'node:fs';
import { useBrowser } from '../support/browser.js';
import {
  clipboard,
  confirm,
  errorOf,
  expectFocus,
  expectSound,
  MARKUP,
  pick,
  press,
  signIn,
} from '../support/dashboard.js';
import { useDeployment } from '../support/deployment.js';
import { scan } from '../support/qr.js';
import { eventually } from '../support/wait.js';

const kurz = useDeployment({ KURZ_BASE_URL: undefined, KURZ_SIGN_IN_ATTEMPTS: '1000' });
const tab = useBrowser({ timezoneId: 'Asia/Kolkata' });
let page, user, origin;

beforeEach(async () => {
  [{ page }, user, origin] = [
    tab,
    await kurz.admin.createUser({ tier: 'unlimited' }),
    `http://localhost:${kurz.api.port}`,
  ];
  await signIn(page, origin, user);
});

const fill = (name, text) => page.locator(`.modal [name="${name}"]`).fill(text);
const unfold = (name) => page.locator('summary', { hasText: name }).click();
const expectRows = (codes) =>
  eventually(async () =>
    expect((await page.locator('.links .name').allTextContents()).map((name) => name.split('/')[1])).toEqual(codes),
  );
const download = async (name) => {
  const [file] = await Promise.all([page.waitForEvent('download'), page.getByRole('link', { name }).click()]);
  return readFileSync(await file.path());
};

test('every option of a link is set in the editor, and each error stands beside its field', async () => {
  await kurz.admin.post('/domains', { domain: 'go.example.com', is_shared: true });
  await user.createLink({ custom_alias: 'taken' });
  await page.goto(`${origin}/app/`);
  await page.getByLabel('Address to shorten').fill('ftp://example.com/');
  await page.keyboard.press('Enter');
  expect(await errorOf(page, 'long_url')).toBe('The address must start with http:// or https://');
  await page.getByLabel('Address to shorten').fill('example.com/menu#top');
  await press(page, 'Alias');
  await page.locator('[name=custom_alias]:focus').fill('taken');
  expect(await errorOf(page, 'custom_alias')).toBe('This alias is taken');
  await page.getByLabel('Domain', { exact: true }).last().selectOption({ index: 1 });
  await page.getByText('This alias is free').waitFor();

  await fill('title', MARKUP);
  await page.locator('[name=tags]').pressSequentially('print,left unfinished');
  for (const name of ['Expiry', 'Password', 'UTM', 'Rules', 'Variants', 'Social card', 'Redirect']) await unfold(name);
  await fill('expires_at', '2090-06-01T12:00');
  await fill('max_clicks', '25');
  await fill('password', 'open sesame');
  await page.locator('[name=utm_campaign]').pressSequentially('spring & more');
  await press(page, 'Add a rule');
  await fill('rules[0].when.country', 'DE, Austria');
  await fill('rules[0].long_url', 'example.com/de');
  await press(page, 'Split the visitors');
  await fill('variants[1].long_url', 'example.com/b');
  await fill('variants[1].weight', '150');
  await fill('preview.title', MARKUP);
  await page.getByLabel('Pass on the query').check();
  await unfold('Rules');
  await press(page, 'Create and copy');
  expect(await errorOf(page, 'rules[0].when.country')).toMatch(/^Country must be the two-letter/);
  await expectSound(page);
  await page.locator('[name="rules[0].when.country"]:focus').fill('DE, AT');
  await confirm(page, 'Create and copy');

  const long_url = 'https://example.com/menu?utm_campaign=spring%20%26%20more#top';
  expect((await user.get('/links/taken?domain=go.example.com')).body).toMatchObject({
    ...{
      long_url,
      title: MARKUP,
      tags: ['print', 'left unfinished'],
      max_clicks: 25,
      has_password: true,
      forward_query: true,
    },
    expires_at: '2090-06-01T06:30:00.000Z',
    rules: [{ when: { country: ['DE', 'AT'] }, long_url: 'https://example.com/de' }],
    variants: [
      { long_url, weight: 50 },
      { long_url: 'https://example.com/b', weight: 150 },
    ],
    preview: { title: MARKUP },
    short_url: await clipboard(page),
  });
  await press(page, 'QR code of the new link');
  await expectSound(page);
  expect(scan(await download('Download PNG')).text).toBe(`http://go.example.com:${kurz.api.port}/taken`);
});

test("an edit changes only what was touched, warns of another's, and can be taken back", async () => {
  const expires_at = '2090-01-01T00:00:30.500Z';
  await user.createLink({
    custom_alias: 'menu',
    long_url: 'https://example.com/first',
    password: 'secret',
    expires_at,
  });
  await page.goto(`${origin}/app/`);
  await pick(page, /^Actions for/, 'Edit');
  await user.patch('/links/menu', { title: 'From elsewhere' });
  await fill('long_url', 'example.com/second');
  await press(page, 'Save');
  await page.getByRole('alert').getByText('changed').waitFor();
  expect((await user.get('/links/menu')).body.long_url).toBe('https://example.com/first');
  await Promise.all([
    page.waitForEvent('dialog').then((question) => question.dismiss()),
    page.keyboard.press('Escape'),
  ]);
  await confirm(page, 'Save');
  expect((await user.get('/links/menu')).body).toMatchObject({
    long_url: 'https://example.com/second',
    title: 'From elsewhere',
    has_password: true,
    expires_at,
  });

  await pick(page, /^Actions for/, 'History');
  await expectSound(page);
  await press(page, 'Restore');
  await eventually(async () => expect((await user.get('/links/menu')).body.long_url).toBe('https://example.com/first'));
});

test('links are paged, searched, filtered, sorted and changed in bulk, and markup stays text', async () => {
  const old = await user.createLinks(50, (index) => `https://example.com/${index}`);
  await user.createLink({ custom_alias: 'liked', title: `Recipe ${MARKUP}`, tags: [MARKUP] });
  await user.createLink({ custom_alias: 'other', title: 'Recipe two' });
  await kurz.visit('liked');
  await kurz.reportWith(user, 'liked', 1);
  await eventually(async () => expect((await user.get('/links?q=recipe')).body.links).toHaveLength(2));
  await page.goto(`${origin}/app/`);
  await page
    .getByRole('link', { name: /^1 click on/ })
    .locator('.sparkline:not(.flat)')
    .waitFor();
  await press(page, 'Next');
  await eventually(async () => expect(await page.locator('.links > li').count()).toBe(old.length + 2 - 50));

  await page.getByLabel('Search').fill('recipe');
  await expectRows(['other', 'liked']);
  await page.getByText(`Recipe ${MARKUP}`).waitFor();
  await expectSound(page);
  await page.getByLabel('Order').selectOption('Most clicked');
  await expectRows(['liked', 'other']);
  await press(page, MARKUP);
  await expectRows(['liked']);
  await page.goBack();
  await expectRows(['liked', 'other']);

  await page.getByLabel('Select all on this page').check();
  await pick(page, 'Change the selected', 'Add tags');
  await fill('add_tags', 'food');
  await confirm(page, 'Add tags');
  await pick(page, 'Change the selected', 'Disable');
  await page.getByText('Disabled 2 links').waitFor();
  expect((await user.get('/links/other')).body).toMatchObject({ tags: ['food'], status: 'disabled' });
  await page.getByLabel('Status').selectOption('Active');
  await page.getByText('No link matches').waitFor();
  await page.getByLabel('Status').selectOption('Disabled');
  await expectRows(['liked', 'other']);
  await page.getByLabel(/^Select .*liked/).uncheck();
  await pick(page, 'Change the selected', 'Delete');
  await confirm(page, 'Delete');
  await expectRows(['liked']);
});

test('after a deletion the focus is on the next link, or else the one before, or else the list', async () => {
  for (const custom_alias of ['fifth', 'fourth', 'third', 'second', 'first']) await user.createLink({ custom_alias });
  await page.goto(`${origin}/app/`);
  const row = (code) => page.getByRole('listitem').filter({ hasText: `/${code}` });

  await page.getByRole('button', { name: /^Actions for .*second/ }).press('Enter');
  await page.getByRole('menuitem', { name: 'Delete' }).press('Enter');
  await page.locator('.modal').getByRole('button', { name: 'Delete' }).press('Enter');
  await expectFocus(row('third'));
  await page.keyboard.press('Tab');
  await expectFocus(row('third').getByRole('checkbox'));

  await pick(page, /^Actions for .*fifth/, 'Delete');
  await confirm(page, 'Delete');
  await expectFocus(row('fourth'));

  await page.getByLabel('Select all on this page').check();
  await pick(page, 'Change the selected', 'Delete');
  await confirm(page, 'Delete');
  await expectFocus(page.getByRole('region', { name: 'Your links' }));
});

test('long texts fit a phone, and a search keeps its escapes', async () => {
  const [long, variant] = ['W'.repeat(50), { name: 'W'.repeat(40), long_url: 'https://example.com/', weight: 1 }];
  await user.createLink({ custom_alias: long, title: long.repeat(10), tags: [long], variants: [variant] });
  await page.goto(`${origin}/app/`);
  await pick(page, /^Actions for/, 'Edit');
  await expectSound(page);
  await press(page, 'Cancel');
  await page.getByLabel('Search').fill('a%20b');
  await page.getByText('No link matches').waitFor();
  expect(await page.getByLabel('Search').inputValue()).toBe('a%20b');
  await page.goto(`${origin}/app/analytics?code=${long}`);
  await page.locator('.variants').waitFor();
  await expectSound(page);
});

test('whoever signs in after a sign-out in another tab sees nothing of the one before', async () => {
  await user.createLink({ custom_alias: 'private' });
  await page.goto(`${origin}/app/`);
  await expectRows(['private']);
  await page.getByRole('link', { name: 'Import' }).click();
  await signIn(page, origin, await kurz.admin.createUser());
  // The page asks who is signed in when it comes back into sight, and its list is never answered.
  await page.route('**/api/v1/links?*', () => undefined);
  await eventually(() =>
    Promise.all([
      page.waitForResponse('**/me', { timeout: 500 }),
      page.evaluate(`dispatchEvent(new Event('visibilitychange'))`),
    ]),
  );
  await page.getByRole('link', { name: 'Links', exact: true }).click();
  await page.getByRole('region', { name: 'Your links' }).getByRole('status', { name: 'Loading' }).waitFor();
  await expectRows([]);
});

test('a server that cannot be reached is said to be so, and can be tried again', async () => {
  await page.route('**/api/v1/links?*', (route) => route.abort());
  await page.goto(`${origin}/app/`);
  await page.getByRole('alert').getByText('The server cannot be reached').waitFor();
  await expectSound(page);
  await page.unrouteAll();
  await press(page, 'Try again');
  await page.getByText('No links yet').waitFor();
});

test('a dropped file is previewed, read again in another encoding, imported and exported', async () => {
  const file = Buffer.from('code;url;title\ncafe;https://example.com/a;Café\nbad;nonsense;\n', 'latin1');
  await page.goto(`${origin}/app/import`);
  const dataTransfer = await page.evaluateHandle(
    `{ const drag = new DataTransfer(); drag.items.add(new File([Uint8Array.from(${JSON.stringify([...file])})], 'old.csv')); drag }`,
  );
  await page.locator('.drop').dispatchEvent('drop', { dataTransfer });
  await page.getByRole('alert').getByText('encoding').waitFor();
  await page.getByLabel('Encoding').selectOption('windows-1252');
  await page.getByText('nothing has been changed yet').waitFor();
  expect(await page.locator('td').allTextContents()).toEqual(['3', expect.stringContaining('http://')]);
  expect((await user.get('/links')).body.links).toEqual([]);
  await expectSound(page);

  await press(page, 'Import 1 link');
  await page.getByText('The import is done').waitFor();
  await page.getByRole('link', { name: 'See your links' }).click();
  await expectRows(['cafe']);
  await page.getByRole('link', { name: 'Import' }).click();
  expect(String(await download('Download the result of every row'))).toMatch(/2,imported,cafe.*\s+3,failed/);
  expect(String(await download(/^CSV/))).toContain('Café');
});
