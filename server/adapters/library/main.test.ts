import { expect, test } from 'vitest';
import { makeRepo } from '#testing/repo';
import { SHOP } from '#testing/shop';
import { buildPack, packCriterionEvidence, propose, remember, reportUsage } from './main';

const operations = [{ op: 'add', section: 'gotchas', value: 'Prices are in cents.' }];

test.each([
  ['budgett', 'Did you mean "budget"?', buildPack, { request: 'invoices' }],
  ['cdw', expect.stringContaining('cwd'), buildPack, { request: 'invoices' }],
  ['cites', 'Did you mean "cite"?', reportUsage, { receipt: 'rcpt_1' }],
  ['reasons', 'Did you mean "reason"?', propose, { ctx_path: '.ctx', operations }],
  ['colour', expect.stringContaining('The options are text, path, files'), remember, { text: 'Prices are in cents.' }],
])('the option %s is refused by name, and nothing is recorded', async (stray, hint, call, options) => {
  const repo = makeRepo(SHOP);
  await expect(call({ ...options, cwd: repo.root, [stray]: 5 })).rejects.toMatchObject({
    kind: 'invalid',
    message: `There is no option "${stray}".`,
    hint,
  });
  const { ledger } = repo.workspace;
  expect([ledger.column('SELECT id FROM receipts'), ledger.column('SELECT id FROM proposals')]).toEqual([[], []]);
});

test('so is one for an evidence pack', async () => {
  await expect(packCriterionEvidence({ criteria: [] }, () => ({}), { byte_budget: 900 })).rejects.toMatchObject({
    message: 'There is no option "byte_budget".',
    hint: 'Did you mean "byteBudget"?',
  });
});
