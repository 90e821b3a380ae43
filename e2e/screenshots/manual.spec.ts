import { tmpdir } from 'node:os';
import { fileURLToPath } from 'node:url';
import { Checkout } from '#testing/checkout';
import { expect, expectLoaded, goTo, open, test } from '../browser/fixtures';

test('the pictures in the README and the manual', async ({ page, repo }) => {
  async function capture(name: string, height: number) {
    await page.setViewportSize({ width: 1440, height });
    await expectLoaded(page);
    await page.mouse.move(0, 0);
    await expect(page.getByRole('main')).not.toContainText(tmpdir());
    await page.screenshot({ path: fileURLToPath(new URL(`../../docs/images/${name}.png`, import.meta.url)) });
  }
  const refresh = page.getByRole('link', { name: /Refresh fails when two tabs/ }).first();
  const served = page.getByRole('list', { name: 'Served facts' });

  test.slow();
  await open(page, new Checkout(repo.json('demo', '--no-serve').path, repo.home));
  await expect(page.getByRole('region', { name: 'What to change' })).toBeVisible();
  await expect(page.getByRole('link', { name: /drifted from the code/ })).toBeVisible();
  await capture('overview', 888);

  await goTo(page, 'Rules');
  await expect(page.getByRole('list', { name: 'Breaks' })).toBeVisible();
  await capture('rules', 900);

  await goTo(page, 'Receipts');
  await refresh.click();
  await expect(served).toBeVisible();
  await capture('receipt', 660);

  await goTo(page, 'Sessions');
  await refresh.click();
  await expect(served).toBeVisible();
  await capture('session', 860);

  await goTo(page, 'Proposals');
  await expect(page.getByRole('region', { name: 'If applied' })).toContainText('Replayed on');
  await capture('proposal', 924);

  await goTo(page, 'Map');
  await page.getByRole('button', { name: /^src\/auth/ }).click();
  await expect(page.getByRole('list', { name: 'Facts' })).toContainText('single-use');
  await capture('map', 840);

  await page.emulateMedia({ colorScheme: 'dark' });
  await goTo(page, 'Conflicts');
  await page.getByRole('list', { name: 'Conflicts' }).getByRole('link').click();
  await page.getByRole('button', { name: /^5 · / }).click();
  await capture('conflict', 780);
});
