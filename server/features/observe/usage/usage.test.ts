import { expect, test } from 'vitest';
import { showFact } from '#features/browse/facts/facts';
import { judgeFact, showReceipt } from '#memory/ledger/reports/receipts';
import { usageReport } from '#memory/ledger/reports/usage';
import { itemWith, makeRepo } from '#testing/repo';
import { SHOP } from '#testing/shop';
import { logEvent } from '../agents/log-event';
import { overviewOf } from '../overview/overview';
import { submitUsage } from './submit';

async function served() {
  const repo = makeRepo(SHOP);
  const result = await repo.inject('invoices', { session: 's1', agent: 'claude' });
  const receipt = result.context_receipt?.receipt_id ?? '';
  const submit = (evidence) =>
    submitUsage(repo.workspace, { receipt, cite: [], touch: [], edited_files: [], ...evidence }).bundles;
  const report = (query = {}) => usageReport(repo.workspace.ledger, { limit: 20, ...query }).bundles;
  return { repo, result, receipt, submit, report, rounding: itemWith(result, 'half to even') };
}

test('a citation counts once, however often and in whichever form it is made', async () => {
  const { result, submit, rounding } = await served();
  const first = submit({ cite: [rounding.label] });
  expect(submit({ cite: [`${rounding.id},[${rounding.label}]`] })).toEqual(first);
  const tokens = result.pack.items.reduce((sum, item) => sum + item.tokens, 0);
  const silent = result.context_receipt.facts.filter(({ id, files }) => id !== rounding.id && files.length > 0);
  const wasted = silent.reduce((sum, fact) => sum + fact.tokens, 0);
  expect(first.totals).toMatchObject({
    served_facts: 4,
    used_facts: 1,
    cited_facts: 1,
    precision: 0.25,
    conversion: 1,
    estimated_served_tokens: tokens,
    unused_context_tokens: tokens - rounding.tokens,
    protocol_tokens: result.pack.total_tokens - tokens,
    cannot_tell_tokens: tokens - rounding.tokens - wasted,
    waste: wasted / tokens,
  });
  expect(first.receipts[0].unused_fact_ids).toEqual(
    result.pack.items.map(({ id }) => id).filter((id) => id !== rounding.id),
  );
});

test('a section citation reports all of its facts', async () => {
  const { result, submit } = await served();
  expect(submit({ cite: [/s-\w{6}/.exec(result.text)?.[0]] }).totals.precision).toBe(1);
});

test('kinds of evidence are kept apart, and roll up by work item', async () => {
  const { submit, rounding } = await served();
  const { totals, items } = submit({
    cite: [rounding.id],
    touch: ['SHOP-12'],
    edited_files: ['src\\billing\\invoice.ts'],
  });
  expect(totals).toMatchObject({ used_facts: 2, cited_facts: 1, touch_facts: 1, edit_facts: 1 });
  expect(items).toMatchObject([{ item_id: 'SHOP-12', served_facts: 1, used_facts: 1, touch_facts: 1, edit_facts: 0 }]);
});

test.each([
  [{ cite: ['f-000000'] }, 'UNKNOWN_CITATION'],
  [{ cite: ['f-'] }, 'UNKNOWN_CITATION'],
  [{ touch: ['SHOP-99'] }, 'UNSERVED_ITEM'],
  [{ edited_files: ['src/auth/login.ts'] }, 'UNSERVED_FILE'],
  [{ edited_files: ['src/../src/billing/invoice.ts'] }, 'INVALID_PATH'],
  [{ edited_files: ['/etc/hosts'] }, 'INVALID_PATH'],
  [{ session: 'other' }, 'SESSION_MISMATCH'],
  [{ receipt: 'rcpt_1' }, 'UNKNOWN_RECEIPT'],
])('%j refuses the whole submission', async (wrong, code) => {
  const { submit, report, rounding } = await served();
  expect(() => submit({ ...wrong, cite: [rounding.id, ...(wrong.cite ?? [])] })).toThrow(
    expect.objectContaining({ code }),
  );
  expect(report().totals.used_facts).toBe(0);
});

test('receipts share no evidence, and filters apply before the limit', async () => {
  const { repo, submit, report, rounding } = await served();
  const lone = (await repo.inject('invoices')).context_receipt;
  await repo.preview('invoices');
  submit({ cite: [rounding.id] });
  expect(lone?.session).toBe(lone?.receipt_id);
  expect(report({ limit: 1 })).toMatchObject({
    totals: { receipts: 2, used_facts: 1, conversion: 0.5 },
    receipts: [{ used_facts: 0 }],
  });
  expect(report({ by: 'claude' }).sessions).toMatchObject([{ session: 's1' }]);
  expect(report({ since: '7d' }).totals.receipts).toBe(2);
  expect(report({ since: lone?.served_at }).totals).toMatchObject({ receipts: 0, precision: null });
  expect(() => report({ since: 'soon' })).toThrow(/not a time/);
});

test('edits and commands are evidence only after delivery, and an edit without its facts is a miss', async () => {
  const { repo, receipt, report } = await served();
  const log = (tool_name, tool_input, event_type = 'tool_success') =>
    logEvent(repo.workspace, 's1', { event_type, tool_name, tool_input });
  await log('Read', { file_path: 'src/billing/invoice.ts' });
  await log('Edit', { file_path: 'src/billing/invoice.ts' }, 'tool_failure');
  expect(report().totals.used_facts).toBe(0);
  await log('Edit', { file_path: repo.path('src/billing/invoice.ts') });
  await log('Edit', { file_path: 'src/auth/login.ts' });
  await log('Edit', { file_path: 'src/auth/login.ts' });
  await repo.inject('login.ts', { session: 's1' });
  await log('Bash', { command: 'echo npm run test:auth' });
  expect(report().totals).toMatchObject({ edit_facts: 1, ran_facts: 0, misses: 2 });
  await log('Bash', { command: 'cd . && CI=1 npm run test:auth -- --bail' });
  expect(report().totals.ran_facts).toBe(1);
  expect(
    showReceipt(repo.workspace.ledger, receipt)
      .missed.map(({ entry_id }) => entry_id)
      .sort(),
  ).toEqual(['lockout', 'login.ts']);
  expect((await overviewOf(repo.workspace, { days: 14 })).most_missed).toHaveLength(2);
});

test('a receipt still reads after its fact changes, and the fact keeps its record', async () => {
  const { repo, receipt, result } = await served();
  const { id, key } = itemWith(result, 'Adds up');
  judgeFact(repo.workspace.ledger, receipt, id, 'harmful');
  repo.write({ 'src/billing/.ctx': SHOP['src/billing/.ctx'].replace('Adds up', 'Sums') });
  await repo.inject('invoices');
  expect(showReceipt(repo.workspace.ledger, receipt)).toMatchObject({
    text: result.text,
    facts: expect.arrayContaining([expect.objectContaining({ id, verdict: 'harmful' })]),
  });
  const detail = await showFact(repo.workspace, id, { limit: 9, offset: 0 });
  expect(detail).toMatchObject({
    fact: { key, content: 'invoice.ts: Sums invoice lines.' },
    usage: { served: 2, used: 0, harmful: 1 },
  });
  expect(detail.revisions).toHaveLength(2);
});
