import { useBrowser } from '../support/browser.js';
import { confirm, expectFocus, expectSound, MARKUP, PASSWORD, pick, press, signIn } from '../support/dashboard.js';
import { useDeployment } from '../support/deployment.js';
import { eventually } from '../support/wait.js';

const kurz = useDeployment({ KURZ_BASE_URL: undefined });
const tab = useBrowser();
const origin = () => `http://127.0.0.1:${kurz.api.internalPort}`;

test('a user is turned away, and a moderator signs in, works off the queue and looks a link up', async () => {
  const { page } = tab;
  const [user, moderator] = [
    await kurz.admin.createUser(),
    await kurz.admin.createUser({ email: 'mod@example.com', role: 'moderator' }),
  ];
  const [bad, fine] = [await user.createLink({ long_url: 'https://bad.example/' }), await user.createLink()];
  for (const { short_url } of [bad, fine]) await user.post('/reports', { short_url, reason: MARKUP });
  await moderator.request('PUT', '/me/password', { password: PASSWORD });
  await signIn(page, origin(), user);
  await page.goto(`${origin()}/app/`);
  await page.getByText('neither a moderator nor an admin').waitFor();
  await page.getByLabel('Email').fill('mod@example.com');
  await page.getByLabel('Password').fill(PASSWORD);
  await page.keyboard.press('Enter');

  const caseOf = ({ short_code }) => page.getByRole('article', { name: short_code });
  await caseOf(bad).getByText(MARKUP).waitFor();
  await expectSound(page);
  await press(caseOf(fine), 'Dismiss');
  await expectFocus(caseOf(bad));
  await press(caseOf(bad), 'Block');
  await page.getByLabel('Reason').fill('Phishing');
  await confirm(page, 'Block');
  await page.getByText('Nothing to look at').waitFor();
  expect(await kurz.statuses([bad.short_code, fine.short_code])).toEqual([410, 302]);

  await page.getByLabel('Look up a link').fill(`${bad.short_url}+`);
  await press(caseOf(bad), 'Unblock');
  await confirm(page, 'Unblock');
  await eventually(async () => expect(await kurz.statuses([bad.short_code])).toEqual([302]));
});

test('an admin keeps the blocklist and the users, and the audit log shows it', async () => {
  const { page } = tab;
  await signIn(page, origin(), kurz.admin);
  await page.goto(`${origin()}/app/blocklist`);
  await press(page, 'Add an entry');
  await page.getByLabel('Domain or address').fill('malware.example');
  await page.getByLabel('Reason').fill(MARKUP);
  await confirm(page, 'Block');
  await page.getByRole('cell', { name: MARKUP }).waitFor();
  expect(await kurz.admin.post('/links', { long_url: 'https://www.malware.example/' })).toBeProblem(422);
  await expectSound(page);

  await page.getByRole('link', { name: 'Users' }).click();
  await press(page, 'New user');
  await page.getByLabel('Email').fill('spam@example.com');
  await confirm(page, 'Create');
  const spammer = kurz.admin.withKey(await page.locator('.modal code').textContent());
  await confirm(page, 'Done');
  await pick(page, 'Actions for spam@example.com', 'Block');
  await page.getByLabel('Reason').fill('Spam');
  await confirm(page, 'Block');
  expect((await spammer.get('/me')).status).toBe(403);
  await expectSound(page);

  await page.getByRole('link', { name: 'Audit log' }).click();
  await page.getByRole('row', { name: /admin@localhost user\.block spam@example\.com Spam/ }).waitFor();
  await expectSound(page);
});
