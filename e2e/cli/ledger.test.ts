import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { addEvent } from '#memory/ledger/events';
import { ledgersSetAside } from '#memory/ledger/open';
import { DAY_MS, withClock } from '#platform/time';
import { addGotcha, billingRepo } from '#testing/changes';
import { BUILT_CLI } from '#testing/checkout';
import { damage, rowsIn } from '#testing/ledger';
import { livedInRepo } from '#testing/lived-in';

const LEDGER = '.git/ctxkit/ledger.db';

test('a ledger moves by a file or a pipe, and an export replaces no other file', async () => {
  const [source, target] = [await livedInRepo(), billingRepo()];
  // An export goes only where its repository's history is.
  target.git('fetch', '--quiet', source.root, 'HEAD:refs/remotes/origin/main');
  const { rows } = source.json('ledger', 'export', 'all.jsonl');
  expect(statSync(source.path('all.jsonl')).mode & 0o777).toBe(0o600);
  expect(target.run(['ledger', 'import', source.path('all.jsonl')]).stdout).toContain(`Added ${rows} rows.`);
  const piped = target.run(['ledger', 'import', '-', '--json'], { input: source.run(['ledger', 'export']).stdout });
  expect(JSON.parse(piped.stdout)).toMatchObject({ added: 0, updated: 0, unchanged: rows });
  expect(rowsIn(target)).toEqual(rowsIn(source));

  expect(source.run(['ledger', 'export', 'all.jsonl']).status).toBe(0);
  const refusals: [string[], string][] = [
    [['export', 'retry.ts'], 'is not an earlier export'],
    [['export', 'none/all.jsonl'], 'is not a folder'],
    [['export', '--from', 'retry.ts'], 'is not a ledger'],
    [['import', 'none.jsonl'], 'is not a file'],
    [['import', 'retry.ts'], 'retry.ts:1: this is not the first line'],
  ];
  for (const [args, message] of refusals)
    expect(source.run(['ledger', ...args])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(source.read('retry.ts')).toBe('export const ATTEMPTS = 3;\n');
});

test('gc removes what is past retention and returns its space, and a waiting proposal stays', async () => {
  const repo = billingRepo();
  const { id } = await repo.propose(addGotcha('Waiting.'));
  await repo.inject('invoices', { session: 'recent' });
  const command = `make ${'a-long-target '.repeat(39)}`;
  const event = { session: 'old', type: 'tool_success', tool: 'Tool', summary: command, payload: { command } };
  await withClock(
    () => Date.now() - 31 * DAY_MS,
    async () => {
      await repo.inject('webhooks', { session: 'old' });
      for (let count = 0; count < 2000; count++) addEvent(repo.workspace.ledger, event);
    },
  );
  repo.workspace.close();
  const before = statSync(repo.path(LEDGER)).size;
  const report = repo.json('gc', '--force');
  expect(report).toMatchObject({ bytes_before: before, removed: { sessions: 1, events: 2001, receipts: 1 } });
  expect(report.bytes_after).toBe(statSync(repo.path(LEDGER)).size);
  expect(report.bytes_after).toBeLessThan(before / 5);
  expect(repo.json('sessions').sessions).toMatchObject([{ id: 'recent' }]);
  expect((await repo.proposal(id)).status).toBe('proposed');
  expect(repo.run(['ledger', 'gc']).stdout).toContain('Nothing is past retention.');
});

test('processes that meet a damaged ledger together set it aside once, and its sound rows come back', async () => {
  const repo = billingRepo();
  const { id } = await repo.propose(addGotcha('Waiting.'));
  await repo.inject('invoices');
  repo.workspace.close();
  damage(repo.path(LEDGER), 'events');
  const inject = () => repo.start(['inject', '--request', 'invoices', '--json']);
  const runs = [...(await Promise.all(Array.from({ length: 6 }, inject))), await inject()];
  const packs = runs.map(({ stdout }) => JSON.parse(stdout));
  for (const { text } of packs) expect(text).toContain('half to even');
  const [aside, ...others] = ledgersSetAside(repo.workspace.repository);
  expect([others, runs.filter(({ stderr }) => stderr.includes(`kept as ${aside}`)).length]).toEqual([[], 1]);
  const acknowledged: string[] = packs.flatMap(({ context_receipt }) => context_receipt?.receipt_id ?? []);
  expect(repo.workspace.ledger.column<string>('SELECT id FROM receipts').sort()).toEqual(acknowledged.sort());

  const salvage = repo.run(['ledger', 'export', '--from', aside]);
  expect([salvage.status, salvage.stderr]).toEqual([1, expect.stringContaining('The table events is damaged')]);
  repo.run(['ledger', 'import'], { input: salvage.stdout });
  expect(repo.json('apply', id).status).toBe('applied');
  expect(repo.json('usage').bundles.totals.receipts).toBe(acknowledged.length + 1);
  expect(repo.json('gc').set_aside).toEqual([aside]);
});

test('every command refuses a newer ledger, and leaves its bytes', async () => {
  const repo = billingRepo();
  writeFileSync(repo.path('empty.jsonl'), repo.run(['ledger', 'export']).stdout);
  repo.workspace.ledger.exec('PRAGMA user_version = 999');
  repo.workspace.close();
  const bytes = readFileSync(repo.path(LEDGER));
  for (const args of [['gc'], ['ledger', 'export'], ['ledger', 'import', 'empty.jsonl'], ['remember', 'A new fact.']])
    expect(repo.run(args)).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('a newer ctxkit') });
  expect(readFileSync(repo.path(LEDGER)).equals(bytes)).toBe(true);
});

test('when no file may grow, packs go on, and an export fails without leaving a part', async () => {
  const repo = await livedInRepo();
  const before = rowsIn(repo);
  repo.workspace.close();
  const limited = (kibibytes: number, ...args: string[]) =>
    spawnSync('bash', ['-c', `ulimit -f ${kibibytes}; exec "$@"`, 'bash', process.execPath, BUILT_CLI, ...args], {
      cwd: repo.root,
      env: repo.env,
      encoding: 'utf8',
    });
  const files = readdirSync(repo.root);
  const failure = { status: 1, stderr: expect.stringMatching(/^error: The disk [^\n]*\n[^\n]*space[^\n]*\n$/) };
  expect(limited(0, 'inject', '--request', 'invoices')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/half to even[^]*No receipt/),
  });
  expect(limited(0, 'remember', 'Taxes are added last.')).toMatchObject(failure);
  expect(limited(32, 'ledger', 'export', 'all.jsonl')).toMatchObject(failure);
  expect([readdirSync(repo.root), rowsIn(repo)]).toEqual([files, before]);
});
