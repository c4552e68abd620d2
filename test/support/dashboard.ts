import axe from 'axe-core';
import type { Locator, Page } from 'playwright-core';
import type { Client } from './client.js';

export const PASSWORD = 'four words that only I know';
export const MARKUP = '"><img src=x><b>bold</b>';

/** Gives the user a password, and the page their session. */
export async function signIn(page: Page, origin: string, user: Client) {
  const { email, has_password } = (await user.get('/me')).body;
  if (!has_password) await user.request('PUT', '/me/password', { password: PASSWORD });
  await page.request.post(`${origin}/api/v1/session`, { data: { email, password: PASSWORD }, failOnStatusCode: true });
}

export const press = (within, name: string | RegExp) => within.getByRole('button', { name, exact: true }).click();

export async function pick(page: Page, menu: string | RegExp, item: string) {
  await press(page, menu);
  await page.getByRole('menuitem', { name: item, exact: true }).click();
}

/** Presses a button of the open dialog, and waits until that has closed. */
export async function confirm(page: Page, name: string) {
  const button = await page.locator('.modal').getByRole('button', { name, exact: true }).elementHandle();
  await button.click();
  await button.waitForElementState('hidden');
}

export const clipboard = (page: Page) => page.evaluate('navigator.clipboard.readText()');

export const expectFocus = (place: Locator) => place.and(place.page().locator(':focus')).waitFor();

/** What is said beside a field that is marked as wrong. */
export async function errorOf(page: Page, name: string) {
  const id = await page.locator(`[name="${name}"][aria-invalid=true]`).getAttribute('aria-describedby');
  return page.locator(`[id="${id}"]`).textContent();
}

/** Holds the screen to axe, light on a desktop and dark on a phone. Nothing may stick out, and no markup may have come alive. */
export async function expectSound(page: Page) {
  await page.locator('.skeleton, [aria-busy=true]').first().waitFor({ state: 'detached' });
  await page.evaluate(axe.source);
  for (const [colorScheme, width] of [
    ['dark', 375],
    ['light', 1280],
  ] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await page.setViewportSize({ width, height: 800 });
    const { violations } = await page.evaluate<axe.AxeResults>(
      `axe.run({ resultTypes: ['violations'], preload: false })`,
    );
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect(
      serious.flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => [colorScheme, id, html, failureSummary]),
      ),
    ).toEqual([]);
    const tooWide = `[document.documentElement, ...document.querySelectorAll('.modal')].some((box) => box.scrollWidth > box.clientWidth)`;
    await page.waitForFunction(`!${tooWide}`, undefined, { timeout: 5000, polling: 50 });
  }
  expect(await page.locator('img[src=x], b:text-is("bold")').count()).toBe(0);
}
