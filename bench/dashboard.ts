import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator } from 'playwright-core';
import { launchChromium } from '../test/support/browser.js';
import { confirm, pick, press, signIn } from '../test/support/dashboard.js';
import type { Pinned } from './product.js';
import { timeSteps } from './steps.js';

/** Playwright's own wait looks only every 500 ms after a while. */
async function shown(locator: Locator) {
  const deadline = performance.now() + 30_000;
  while (!(await locator.first().isVisible())) {
    if (performance.now() > deadline) throw new Error(`${locator} never showed`);
    await sleep(10);
  }
}

/** Each runs from where the one before has left the page, until its result is on the screen. */
const STEPS = {
  'opening the links': async ({ page, origin }) => {
    await page.goto(`${origin}/app/`, { waitUntil: 'commit' });
    await shown(page.locator('.links > li'));
  },
  'shortening, until the link is in the list': async ({ page }) => {
    const address = `example.com/${performance.now()}`;
    await page.getByLabel('Address to shorten').fill(address);
    await page.keyboard.press('Enter');
    await shown(page.locator('.links').getByText(address));
  },
  'editing its title': async ({ page }) => {
    await page
      .getByRole('button', { name: /^Actions for/ })
      .first()
      .click();
    await page.getByRole('menuitem', { name: 'Edit' }).click();
    const title = `Title ${performance.now()}`;
    await page.locator('.modal [name=title]').fill(title);
    await confirm(page, 'Save');
    await shown(page.locator('.links').getByText(title));
  },
  'a search, with its pause for typing': async ({ page }) => {
    await page.getByLabel('Search').fill('catalogue/54/');
    await shown(page.locator('.links').getByText('catalogue/54/'));
  },
  "that link's analytics": async ({ page }) => {
    await pick(page, /^Actions for/, 'Analytics');
    await shown(page.locator('.map'));
  },
  'the analytics of all links': async ({ page }) => {
    await page.getByRole('link', { name: 'All links' }).click();
    await shown(page.getByRole('region', { name: 'Top links' }).locator('li'));
  },
  'importing 100 rows, with their preview': async ({ page }) => {
    await page.getByRole('link', { name: 'Import', exact: true }).click();
    const rows = Array.from({ length: 100 }, (_, index) => `https://example.com/${performance.now()}/${index}\n`);
    await page
      .locator('[type=file]')
      .setInputFiles({ name: 'links.csv', mimeType: 'text/csv', buffer: Buffer.from(`url\n${rows.join('')}`) });
    await press(page, 'Import 100 links');
    await shown(page.getByText('The import is done'));
  },
  'the settings': async ({ page }) => {
    await page.getByRole('link', { name: 'Settings' }).click();
    await shown(page.getByRole('button', { name: 'New key' }));
  },
  "the moderators' list of users": async ({ page, internalOrigin }) => {
    await page.goto(`${internalOrigin}/app/users`, { waitUntil: 'commit' });
    await shown(page.getByRole('button', { name: /^Actions for/ }));
  },
};

/** The dashboard in Chromium, on a small and a large server in turn. */
export async function benchDashboard(sizes: Pick<Pinned, 'kurz' | 'api'>[]) {
  const browser = await launchChromium();
  try {
    await timeSteps('The dashboard with an empty cache', sizes, STEPS, async ({ kurz, api }) => {
      for (const context of browser.contexts()) await context.close();
      const [page, origin] = [await browser.newPage(), `http://localhost:${kurz.port}`];
      await signIn(page, origin, api);
      const internalOrigin = `http://localhost:${kurz.internalPort}`;
      await signIn(page, internalOrigin, api);
      return { page, origin, internalOrigin };
    });
  } finally {
    await browser.close();
  }
}
