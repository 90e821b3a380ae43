import { expect, test } from 'vitest';
import { makeRepo } from '#testing/repo';
import { AGENTS, MOCK, ruleRepo } from '#testing/rule-files';
import { SHOP } from '#testing/shop';
import { buildPack, packCriterionEvidence, propose, remember, reportUsage } from './main';

const operations = [{ op: 'add', section: 'gotchas', value: 'Prices are in cents.' }];

test.each([
  ['budgett', 'Did you mean "budget"?', buildPack, { request: 'invoices' }],
  ['cdw', expect.stringContaining('cwd'), buildPack, { request: 'invoices' }],
  ['cites', 'Did you mean "cite"?', reportUsage, { receipt: 'rcpt_1' }],
  ['reasons', 'Did you mean "reason"?', propose, { ctx_path: '.ctx', operations }],
  [
    'colour',
    expect.stringContaining('The options are text, path, heading'),
    remember,
    { text: 'Prices are in cents.' },
  ],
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

test('edits and corrections of a rule file wait for review', async () => {
  const repo = ruleRepo();
  const cwd = repo.root;
  const proposals = [
    await propose({ cwd, ctx_path: 'AGENTS.md', operations: [{ op: 'remove', key: (await repo.fact(MOCK)).id }] }),
    await remember({ cwd, text: 'Prices are kept as decimals.', replaces: 'integer cents' }),
  ];
  expect(repo.read('AGENTS.md')).toBe(AGENTS);
  for (const { id } of proposals) await repo.apply(id);
  expect(repo.read('AGENTS.md')).toBe(AGENTS.replace(`* ${MOCK}\n`, '').replace('in integer cents', 'as decimals'));
});
