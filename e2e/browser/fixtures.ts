import AxeBuilder from '@axe-core/playwright';
import { test as base, expect, type Page } from '@playwright/test';
import { Checkout } from '#testing/checkout';
import { cleanUp } from '#testing/sandbox';
import { SHOP } from '#testing/shop';

/** A repository with a few facts, and pages on which any script error or blocked resource fails the test. */
export const test = base.extend<{ repo: Checkout; expectedError: RegExp }>({
  // A refused request is logged by the browser itself, and some tests cause one.
  expectedError: [/^Failed to load resource/, { option: true }],
  context: async ({ context, expectedError }, provide) => {
    const errors: string[] = [];
    context.on('weberror', (failure) => errors.push(failure.error().message));
    context.on('console', (message) => {
      if (message.type() === 'error' && !expectedError.test(message.text())) errors.push(message.text());
    });
    await provide(context);
    expect(errors).toEqual([]);
  },
  repo: async ({ context }, provide) => {
    await provide(new Checkout().init(SHOP));
    for (const page of context.pages()) await page.close();
    await cleanUp();
  },
});

export async function signIn(page: Page, signInLink: string, path = '/') {
  const link = new URL(signInLink);
  await page.goto(`${link.origin}${path}${path.includes('?') ? '&' : '?'}${link.search.slice(1)}${link.hash}`);
  await expect(page.getByLabel('Connection')).toHaveText('Live');
}

/** Starts the daemon and signs in at `path`. */
export async function open(page: Page, repo: Checkout, path = '/') {
  const daemon = repo.serve();
  await signIn(page, daemon.link, path);
  return daemon;
}

export async function expectLoaded(page: Page) {
  await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
  await expect(page.getByLabel('Loading')).toHaveCount(0);
}

/** Follows a link in the sidebar, and waits for its page. */
export async function goTo(page: Page, name: string) {
  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name }).click();
  await expect(page.getByRole('banner')).toContainText(name);
  await expectLoaded(page);
}

/** Opens each page in the sidebar. */
export async function visitEveryPage(page: Page, look: (name: string) => Promise<void>) {
  const links = await page.getByRole('navigation', { name: 'Main' }).getByRole('link').allInnerTexts();
  expect(links.length).toBeGreaterThan(10);
  for (const name of links.map((text) => text.replace(/\s*\d+$/, '').trim())) {
    await goTo(page, name);
    await look(name);
  }
}

export function hook(repo: Checkout, hook_event_name: string, fields = {}, session_id = 'session-1') {
  const input = JSON.stringify({ session_id, cwd: repo.root, hook_event_name, ...fields });
  return repo.run(['hook', 'claude'], { input }).stdout;
}

/** Most of axe's time would go to loading it again, and to describing each element that passes. */
async function axeViolations(page: Page) {
  const isLoaded = await page.evaluate(() => 'axe' in window);
  const axe = new AxeBuilder({ page, axeSource: isLoaded ? ';' : undefined }).options({ resultTypes: ['violations'] });
  const { violations } = await axe.setLegacyMode().analyze();
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

/** No axe violation and no sideways scrolling, in light at desktop width and in dark on a phone. */
export async function expectWellMade(page: Page) {
  await expectLoaded(page);
  for (const [colorScheme, width] of [
    ['dark', 390],
    ['light', 1440],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    expect(await axeViolations(page), page.url()).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), page.url()).toBeLessThanOrEqual(width);
  }
}

export { expect };
