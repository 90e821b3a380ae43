import { expect, expectWellMade, open, test } from './fixtures';

test('a served fact shows as cited and another as without evidence, live and after a reload', async ({
  page,
  repo,
}) => {
  await open(page, repo);
  await expect(page.getByRole('heading', { name: 'No session has been recorded yet' })).toBeVisible();
  expect(page.url()).not.toContain('token');

  const { pack, context_receipt, text } = repo.json('inject', '--request', 'Fix how invoices round');
  await page.getByRole('link', { name: /^Packs/ }).click();
  await page.getByRole('link', { name: /Fix how invoices round/ }).click();
  const row = (words: string) =>
    page.getByRole('list', { name: 'Served facts' }).getByRole('listitem').filter({ hasText: words });
  await expect(row('half to even')).toContainText('No evidence');

  const { label } = pack.items.find(({ content }) => content.includes('half to even'));
  repo.json('usage', '--receipt', context_receipt.receipt_id, '--cite', label);
  const expectEvidence = async () => {
    await expect(row('half to even')).toContainText('Cited');
    await expect(row('half to even')).toContainText('src/billing/.ctx:6');
    await expect(row('original card')).toContainText('Cannot tell');
    await expect(row('Adds up')).toContainText('No evidence');
  };
  await expectEvidence();
  await page.reload();
  await expectEvidence();

  await row('half to even')
    .getByRole('button', { name: /show why/ })
    .click();
  await expect(row('half to even')).toContainText('Words of the request');
  await expectWellMade(page);
  await page.getByRole('tab', { name: 'As delivered' }).click();
  await page.reload();
  expect(await page.getByRole('tabpanel').locator('pre').textContent()).toBe(text);
});

test("a verdict is kept, and shows on the fact's own page", async ({ page, repo }) => {
  const { context_receipt } = repo.json('inject', '--request', 'terraform');
  await open(page, repo, `/receipts/${context_receipt.receipt_id}`);
  await page.getByRole('button', { name: 'Mark harmful' }).click();
  await expect(page.getByRole('button', { name: 'Mark harmful' })).toHaveAttribute('aria-pressed', 'true');
  await page.getByRole('link', { name: /infra\/.ctx:2/ }).click();
  await page.reload();
  await expect(page.getByRole('list', { name: 'Deliveries' })).toContainText('Harmful');
  await expectWellMade(page);
  repo.write({ 'infra/.ctx': '' });
  await expect(page.getByText('no longer in its source')).toBeVisible();
});

test('receipts are filtered, and reached by keyboard', async ({ page, repo }) => {
  repo.json('inject', '--request', 'refunds', '--agent', 'codex');
  repo.json('inject', '--request', 'terraform', '--agent', 'claude');
  await open(page, repo, '/receipts');
  const rows = page.getByRole('list', { name: 'Receipts' }).getByRole('listitem');
  await expect(rows).toHaveCount(2);
  await expectWellMade(page);
  await page.getByLabel('Agent').selectOption('codex');
  await expect(rows).toHaveText([/refunds/]);
  await page.getByLabel('Filter by request').fill('nothing like it');
  await page.getByRole('button', { name: 'Clear the filters' }).click();
  await expect(rows).toHaveCount(2);
  for (const key of ['j', 'j', 'k', 'Enter']) await page.keyboard.press(key);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('terraform');
});
