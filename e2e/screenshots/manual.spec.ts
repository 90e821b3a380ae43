import { fileURLToPath } from 'node:url';
import { Checkout } from '#testing/checkout';
import { expect, open, test } from '../browser/fixtures';

const image = (name: string) => fileURLToPath(new URL(`../../docs/images/${name}.png`, import.meta.url));

test('the pictures in the README and the manual', async ({ page, repo }) => {
  await page.setViewportSize({ width: 1440, height: 760 });
  await open(page, new Checkout(repo.json('demo', '--no-serve').path, repo.home));
  await expect(page.getByRole('region', { name: 'Most used' })).toBeVisible();
  await page.screenshot({ path: image('overview') });

  await page.setViewportSize({ width: 1440, height: 620 });
  await page.getByRole('link', { name: 'Receipts', exact: true }).click();
  await page
    .getByRole('link', { name: /Refresh fails when two tabs/ })
    .first()
    .click();
  await expect(page.getByRole('list', { name: 'Served facts' })).toBeVisible();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: image('receipt') });
});
