import type { Checkout } from '#testing/checkout';
import { expect, expectWellMade, open, test } from './fixtures';

const CTX = 'src/billing/.ctx';
const ROUNDING = 'Invoices round half to even, as agreed in SHOP-12.';

/** Asks, and cites the fact about rounding. */
function work(repo: Checkout, request: string, ...options: string[]) {
  const { pack, context_receipt } = repo.json('inject', '--request', request, ...options);
  const { id } = pack.items.find(({ content }) => content === ROUNDING);
  repo.json('usage', '--receipt', context_receipt.receipt_id, '--cite', id);
  return context_receipt.receipt_id;
}

test("a proposal's replay follows the operations that are included", async ({ page, repo }) => {
  work(repo, 'round invoices');
  work(repo, 'tax on invoices is a cent off for customers who pay yearly in a currency other than their own');
  repo.json('inject', '--request', 'terraform state');
  const operations = [
    { op: 'add', section: 'gotchas', value: 'Invoice tax is added after rounding.' },
    { op: 'remove', section: 'gotchas', key: ROUNDING },
  ];
  repo.run(['propose', CTX, '--ops', '-'], { input: JSON.stringify(operations) });
  await open(page, repo, '/proposals');
  const panel = page.getByRole('region', { name: 'If applied' });
  await expect(panel).toContainText('Replayed on the last 3 requests');
  await expect(panel.getByRole('note')).toContainText(`pushed out.${ROUNDING}Removed · used in 2 of 2 replayed packs`);
  for (const summary of await panel.locator('summary').all()) await summary.click();
  await expect(panel.getByRole('list', { name: 'Facts that change' })).toContainText(
    'after rounding.Gained by 2 packs',
  );
  await expect(panel.getByRole('list', { name: 'Packs that change' }).getByRole('link')).toHaveCount(2);
  await expectWellMade(page);

  await page.getByLabel('Include').last().uncheck();
  await expect(panel).toContainText('No fact that was used gets pushed out.');
  await expect(panel.getByRole('term')).toHaveText(['packs gain it', 'tokens each']);
  await expect(panel.getByRole('definition')).toHaveText(['2', /^\+\d+$/]);
  expect(repo.json('usage').bundles.totals.receipts).toBe(3);
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('a suggestion becomes a proposal, and then an applied change', async ({ page, repo }) => {
  for (let session = 0; session < 8; session++) work(repo, 'round invoices');
  await open(page, repo);
  const suggestions = page.getByRole('region', { name: 'What to change' });
  const unused = suggestions.getByRole('listitem').filter({ hasText: 'Adds up invoice lines.' });
  await expect(unused).toContainText('Served in 8 sessions, used in none.');
  await expectWellMade(page);

  await unused.getByRole('button', { name: 'Review' }).click();
  await page.getByRole('button', { name: 'Propose for review' }).click();
  await expect(page.getByRole('region', { name: 'If applied' })).toContainText('packs lose a fact8');
  expect(repo.read(CTX)).toContain('path: invoice.ts');
  await page.getByRole('button', { name: /^Apply/ }).click();
  await expect(page.getByRole('link', { name: 'revision 1' })).toBeVisible();
  expect(repo.run(['inject', '--request', 'round invoices', '--preview']).stdout).not.toContain('Adds up');
  await page.getByRole('link', { name: 'Overview' }).click();
  await expect(suggestions).toContainText('Nothing now');
});

test('expectations saved from a receipt and from the Playground fail the check on a regression', async ({
  page,
  repo,
}) => {
  await open(page, repo, `/receipts/${work(repo, 'round invoices', '--budget', '700')}`);
  const dialog = page.getByRole('dialog');
  await page.getByRole('button', { name: 'Save as expectation' }).click();
  await expect(dialog.getByLabel(ROUNDING)).toHaveValue('must');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(dialog).toContainText('and it passes');
  expect(repo.read('.ctxl/expectations.yaml')).toContain('budget: 700');
  await dialog.getByRole('button', { name: 'Close' }).click();

  await page.getByRole('link', { name: 'Playground' }).click();
  await page.getByLabel('Request').fill('terraform state');
  await page.getByRole('button', { name: 'Save as expectation' }).click();
  await dialog.getByLabel('Terraform state lives').selectOption('Must get');
  await dialog.getByLabel('Name').fill('Infra knows its bucket');
  await expectWellMade(page);
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(dialog).toContainText('and it passes');
  expect(repo.run(['replay', '--check'])).toMatchObject({ status: 0, stdout: '2 expectations: 2 passed, 0 failed.\n' });

  repo.write({ 'infra/.ctx': 'summary: Servers.\n' });
  const { status, stdout } = repo.run(['replay', '--check']);
  expect([status, stdout]).toEqual([1, expect.stringMatching(/Infra knows its bucket\n {2}Lacks "Terraform state/)]);
});
