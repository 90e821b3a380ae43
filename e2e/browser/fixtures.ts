import AxeBuilder from '@axe-core/playwright';
import { test as base, expect, type Page } from '@playwright/test';
import { Checkout } from '#testing/checkout';
import { cleanUp } from '#testing/sandbox';
import { SHOP } from '#testing/shop';

/** A repository with a few facts, and a page on which any script error or blocked resource fails the test. */
export const test = base.extend<{ repo: Checkout }>({
  repo: async ({ page }, provide) => {
    const errors: string[] = [];
    page.on('pageerror', ({ message }) => errors.push(message));
    page.on('console', (message) => {
      // A refused request is logged by the browser itself, and some tests cause one.
      if (message.type() === 'error' && !message.text().startsWith('Failed to load resource'))
        errors.push(message.text());
    });
    await provide(new Checkout().init(SHOP));
    await page.close();
    await cleanUp();
    expect(errors).toEqual([]);
  },
});

/** Starts the daemon and signs in at `path`. */
export async function open(page: Page, repo: Checkout, path = '/') {
  const daemon = repo.serve();
  const link = new URL(daemon.link);
  await page.goto(`${link.origin}${path}${path.includes('?') ? '&' : '?'}${link.search.slice(1)}${link.hash}`);
  await expect(page.getByLabel('Connection')).toHaveText('Live');
  return daemon;
}

/** No axe violation and no sideways scrolling, in light at desktop width and in dark on a phone. */
export async function expectWellMade(page: Page) {
  await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
  await expect(page.getByLabel('Loading')).toHaveCount(0);
  for (const [colorScheme, width] of [
    ['dark', 390],
    ['light', 1440],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    expect(
      violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
      page.url(),
    ).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), page.url()).toBeLessThanOrEqual(width);
  }
}

export { expect };
