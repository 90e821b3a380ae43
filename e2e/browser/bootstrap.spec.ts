import { Checkout } from '#testing/checkout';
import { expect, expectWellMade, open, test, visitEveryPage } from './fixtures';

const MANIFEST = '{"description": "Parts <img src=x> and more parts", "scripts": {"test": "vitest run"}}';

test('from the empty Map, only the drafts that stay ticked are written', async ({ page, repo }) => {
  const bare = new Checkout(undefined, repo.home).init({ 'package.json': MANIFEST, 'api/package.json': MANIFEST });
  await open(page, bare, '/map');
  await page.getByRole('button', { name: 'Preview a draft' }).click();
  await expect(page.getByRole('list', { name: 'Drafts' })).toContainText('Parts <img src=x> and more parts.');
  await expect(page.getByText('The history has only 1 commit')).toBeVisible();
  await expectWellMade(page);
  expect(bare.git('status', '--porcelain')).toBe('');
  await page.getByLabel('.ctx', { exact: true }).uncheck();
  await page.getByRole('button', { name: 'Create 1 file' }).click();
  await expect(page.getByRole('button', { name: /^api.*not served/ })).toBeVisible();
  expect(bare.git('status', '--porcelain')).toBe('?? .ctxl/\n?? api/.ctx');
  expect(bare.read('api/.ctx')).toContain('npm test');
});

test('with nothing to draft, the Overview shows how to start by hand, and every page is well made', async ({
  page,
  repo,
}) => {
  await open(page, new Checkout(undefined, repo.home).init({ 'notes.txt': 'Hello' }));
  await page.getByRole('button', { name: 'Preview a draft' }).click();
  await expect(page.getByText('Nothing could be drafted from this code')).toBeVisible();
  await visitEveryPage(page, () => expectWellMade(page));
});
