import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { submitUsage } from '#features/observe/usage/submit';
import { decideProposal } from '#features/review/changes/proposals/decide';
import { AgentState } from '#memory/ledger/agent-state';
import { MIGRATIONS } from '#memory/ledger/migrations';
import { judgeFact, showReceipt } from '#memory/ledger/reports/receipts';
import { CARRIED_TABLES, LOCAL_TABLES } from '#memory/ledger/tables';
import { DAY_MS, withClock } from '#platform/time';
import { TestAgent } from '#testing/agent';
import { addGotcha, billingRepo } from '#testing/changes';
import { Checkout } from '#testing/checkout';
import { exportOf, importInto, rowsIn, tablesIn } from '#testing/ledger';
import { livedInRepo } from '#testing/lived-in';
import { itemWith } from '#testing/repo';
import { SECRETS } from '#testing/secrets';

const linesOf = (text: string) => text.trimEnd().split('\n');

test('every table is carried, or is known to be local', () => {
  const named = [...Object.keys(CARRIED_TABLES), ...Object.keys(LOCAL_TABLES)];
  expect(named.sort(), 'name each table in server/memory/ledger/tables.ts').toEqual(
    tablesIn(billingRepo().workspace.ledger).sort(),
  );
});

test('every row of every table arrives, and a second import changes nothing', async () => {
  const [source, target] = [await livedInRepo(), billingRepo()];
  const rows = rowsIn(source);
  const empty = Object.keys(rows).filter((table) => rows[table].length === 0);
  expect(empty, 'fill each table in server/testing/lived-in.ts').toEqual([]);

  const exported = await exportOf(source);
  const count = Object.values(rows).flat().length;
  expect(await importInto(target, exported)).toMatchObject({ added: count, updated: 0, skipped: 0, warnings: [] });
  expect(rowsIn(target)).toEqual(rows);
  for (const repo of [source, target]) {
    expect(await importInto(repo, exported, exported)).toMatchObject({ added: 0, updated: 0, unchanged: 2 * count });
    expect(rowsIn(repo)).toEqual(rows);
  }
  expect(target.git('status', '--porcelain')).toBe('');
});

test('two machines that went their own ways agree after swapping exports', async () => {
  const [laptop, desktop] = [billingRepo(), billingRepo()];
  const pack = await laptop.inject('retry failed charges and round invoices', { session: 'shared' });
  const receipt = pack.context_receipt.receipt_id;
  const [retries, rounding] = ['retry 3 times', 'half to even'].map((text) => itemWith(pack, text));
  const [applied, rejected] = [await laptop.propose(addGotcha('One.')), await laptop.propose(addGotcha('Two.'))];
  const early = await exportOf(laptop);
  await importInto(desktop, early);

  const cite = (repo, ...ids) => submitUsage(repo.workspace, { receipt, cite: ids, touch: [], edited_files: [] });
  cite(laptop, retries.id);
  cite(desktop, rounding.id);
  judgeFact(desktop.workspace.ledger, receipt, retries.id, 'helpful');
  await laptop.apply(applied.id);
  await decideProposal(desktop.workspace, rejected.id, { status: 'rejected' });
  // As 0.1.0 stored an expiry.
  const expire = "UPDATE proposals SET status = 'expired', resolved_at = ? WHERE id = ?";
  desktop.workspace.ledger.run(expire, new Date(Date.now() + 8 * DAY_MS).toISOString(), applied.id);
  await desktop.inject('webhooks', { session: 'shared' });
  await new TestAgent(laptop).prompt('round invoices');

  const [fromLaptop, fromDesktop] = [await exportOf(laptop), await exportOf(desktop)];
  await importInto(laptop, fromDesktop, early);
  await importInto(desktop, fromLaptop + early);
  expect(rowsIn(desktop)).toEqual(rowsIn(laptop));
  const { metrics, facts } = showReceipt(laptop.workspace.ledger, receipt);
  expect(metrics).toMatchObject({ used_facts: 2, cited_facts: 2 });
  expect(metrics.estimated_served_tokens - metrics.unused_context_tokens).toBe(retries.tokens + rounding.tokens);
  expect(facts.find(({ id }) => id === retries.id).verdict).toBe('helpful');
  expect((await desktop.proposal(applied.id)).status).toBe('applied');
  expect((await laptop.proposal(rejected.id)).status).toBe('rejected');
});

test('an old export does not hide facts from an agent that has since lost them', async () => {
  const repo = billingRepo();
  const agent = new TestAgent(repo);
  expect(await agent.prompt('round invoices')).toContain('half to even');
  const exported = await exportOf(repo);
  new AgentState(repo.workspace.ledger, agent.session, null).forgetContext();
  await importInto(repo, exported);
  expect(await agent.prompt('how do invoices round')).toContain('half to even');
});

test('the same rows arrive however the file was saved', async () => {
  const source = billingRepo();
  await source.inject(`invoices 发票 \u2028 ${'é😀'.repeat(900)}`);
  const exported = await exportOf(source);
  const windows = exported.replaceAll('\n', '\r\n\r\n');
  for (const saved of [
    `\uFEFF${windows}`,
    Buffer.from(`\uFEFF${windows}`, 'utf16le'),
    exported.replaceAll('\n', '\r'),
  ]) {
    const target = billingRepo();
    await importInto(target, saved);
    expect(rowsIn(target)).toEqual(rowsIn(source));
  }
});

test('a bad file is refused by line and cause, and nothing is imported, even from a good one', async () => {
  const [source, target] = [billingRepo(), billingRepo()];
  await source.inject('invoices');
  const good = await exportOf(source);
  const [header, session, ...rest] = linesOf(good);
  const withRow = (table, row) => [header, JSON.stringify({ table, row }), ...rest].join('\n');
  const withSession = (cells) => withRow('sessions', { ...JSON.parse(session).row, ...cells });
  const cases: [string | Buffer, string][] = [
    ['', ':1: the file is empty'],
    ['{"id": 1}\n', ':1: this is not the first line'],
    [gzipSync(good), ' is not UTF-8 or UTF-16 text. Unpack it'],
    [`${header}\n${session}\n`, ':2: the file was cut short'],
    [`${header}\n${session.slice(0, 30)}`, ':2: this line is not JSON'],
    [`${header}\n${good}`, ':2: the export before this line was cut short'],
    [good.replace(/"version":\d+/, `"version":${MIGRATIONS.length + 1}`), ':1: this was exported by a newer ctxkit'],
    [withRow('journal', { id: 'w', staged: 1, files: '[]', records: '[]' }), ':2: an export has no table "journal"'],
    [withRow('constructor', {}), ':2: an export has no table "constructor"'],
    [withSession({ 'id) --': 1 }), ':2: sessions has no column "id) --"'],
    [withSession({ id: null }), ':2: id must be given'],
    [withSession({ status: undefined }), ':2: sessions.status must be given'],
    [withSession({ title: 7 }), ':2: title must be text'],
    [withSession({ started_at: '01/02/2026' }), ':2: started_at must be an ISO time'],
    [withRow('receipt_details', { receipt_id: 'r', detail: '[]' }), ':2: detail must be the JSON text of an object'],
    [`${header}\n${'x'.repeat(2 ** 25 + 1)}`, ':2: the line has over'],
  ];
  for (const [content, message] of cases)
    await expect(importInto(target, good, content)).rejects.toThrow(`2.jsonl${message}`);
  expect(Object.values(rowsIn(target)).flat()).toEqual([]);
});

test('secrets are redacted, and orphans and rows past retention are reported', async () => {
  const [source, target] = [billingRepo(), billingRepo()];
  await withClock(
    () => Date.now() - 40 * DAY_MS,
    () => source.inject('invoices MARK', { session: 'kept' }),
  );
  const [, text, secret] = SECRETS[0];
  const [header, ...rest] = linesOf((await exportOf(source)).replaceAll('MARK', JSON.stringify(text).slice(1, -1)));
  const event = JSON.parse(rest.find((line) => line.includes('"table":"events"'))).row;
  const more = [
    { ...event, id: 'nested', payload: JSON.stringify({ output: [text] }) },
    { ...event, id: 'orphan', session_id: 'gone' },
  ].map((row) => JSON.stringify({ table: 'events', row }));
  const { warnings } = await importInto(target, [header, ...more, ...rest].join('\n'));
  expect(warnings).toEqual([
    'Skipped 1 row whose session or receipt is missing.',
    'Retention will remove 1 session unless retention.sessions is raised.',
  ]);
  expect(await exportOf(target)).toContain('[REDACTED]');
  expect(await exportOf(target)).not.toContain(secret);
});

test('an export goes into any clone of its repository, and into another only by force', async () => {
  const source = billingRepo().commit('More');
  await source.propose(addGotcha('One.'));
  const input = source.run(['ledger', 'export']).stdout;
  for (const depth of [[], ['--depth=1']]) {
    const clone = new Checkout();
    clone.git('clone', '--quiet', ...depth, `file://${source.root}`, '.');
    expect(clone.run(['ledger', 'import'], { input }).status).toBe(0);
  }
  const other = billingRepo({ 'other.txt': '' });
  await expect(importInto(other, input)).rejects.toMatchObject({ code: 'OTHER_REPOSITORY' });
  expect(rowsIn(other).proposals).toEqual([]);
  expect(other.run(['ledger', 'import', '--force'], { input }).status).toBe(0);
  expect(rowsIn(other).proposals).toHaveLength(1);
});
