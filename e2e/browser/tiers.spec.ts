import { LIBRARY } from '#testing/library';
import { expect, expectWellMade, open, test } from './fixtures';

test('the tiers tab follows the tree and the graph, records nothing, and replays a receipt', async ({ page, repo }) => {
  await open(page, repo, '/playground?tab=tiers');
  await expect(page.getByText('This repository has no planning tree')).toBeVisible();
  repo.write(LIBRARY);
  const loaded = page.getByRole('list', { name: 'Documents loaded' });
  await expect(loaded.getByRole('listitem').filter({ hasText: '01-01-SUMMARY' })).toContainText('extract');
  await expect(page.getByRole('button', { name: /3\. Posters/ })).toContainText('Not needed');
  await expect(page.getByText('Prerequisites come from the roadmap.')).toBeVisible();
  await expectWellMade(page);

  await page.getByRole('button', { name: /2\. Loans/ }).click();
  await expect(loaded).toContainText('02-01-PLAN.md');
  await page.getByLabel('Window').fill('700');
  await expect(page.getByRole('note')).toContainText('over the hard limit');
  await page.getByRole('tab', { name: /Skipped/ }).click();
  await page.reload();
  await expect(page.getByRole('list', { name: 'Documents skipped' })).toContainText('04-02-PLAN.md');

  await page.goto(page.url().replace('phase=2', 'phase=9'));
  await expect(page.getByRole('alert')).toContainText('There is no phase 9');
  await page.getByLabel('Phase', { exact: true }).selectOption('');
  await page.getByLabel('Operation or tier').selectOption('0');
  await expect(page.getByRole('heading', { name: 'Tier 0: Position' })).toBeVisible();
  expect(repo.json('usage').bundles.totals.receipts).toBe(0);

  const { context_receipt } = repo.json('plan', '--tier', '2', '--plan', '04-01', '--task', 'Add a login');
  await page.goto(page.url().replace('/playground', `/receipts/${context_receipt.receipt_id}`));
  await page.getByRole('link', { name: 'What would it get now?' }).click();
  await expect(page.getByRole('region', { name: 'Tier 2: Execution' })).toContainText('Phase 4, plan 04-01auth');
});
