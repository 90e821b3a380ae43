import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { tryLease } from '#memory/writer/lock';
import { withWriter } from '#memory/writer/writer';
import { addGotcha, BILLING, billingRepo, ChangeRepo, RETRIES, setRetries } from '#testing/changes';
import { contents } from '#testing/repo';
import { scratchFolder } from '#testing/sandbox';
import { SECRETS } from '#testing/secrets';
import { compareRevisions } from './history/contents';
import { listHistory } from './history/timeline';

test('a write changes its entries, adds history in the documented form, and leaves every other byte', async () => {
  const repo = billingRepo();
  chmodSync(repo.path('.ctx'), 0o664);
  await repo.change(
    [
      addGotcha('Refunds take days.'),
      { op: 'update', section: 'key_files', key: 'retry.ts', value: 'Sets the delays.' },
    ],
    { session: 's1', author: 'claude', reason: 'Learnt today' },
  );
  expect(repo.body()).toBe(
    `${BILLING.replace('Decides when a charge is tried again.', 'Sets the delays.')}  - Refunds take days.\n`,
  );
  expect(repo.records()).toMatchObject([
    {
      version: 1,
      id: expect.stringMatching(/^rev_[0-9a-f]{16}$/),
      author: 'claude',
      session_id: 's1',
      reason: 'Learnt today',
      changes: [
        { field: 'key_files', action: 'update', summary: 'Updated key file retry.ts' },
        { field: 'gotchas', action: 'add' },
      ],
    },
  ]);
  expect(statSync(repo.path('.ctx')).mode & 0o777).toBe(0o664);
  expect(repo.git('status', '--porcelain')).toBe(' M .ctx\n?? .ctxl/');
});

test('LF, CRLF, BOM and UTF-16 keep their bytes, and give the same facts', async () => {
  const crlf = (text: string) => text.replaceAll('\n', '\r\n');
  const forms = [
    (text: string) => Buffer.from(text),
    (text: string) => Buffer.from(crlf(text)),
    (text: string) => Buffer.from(`\uFEFF${crlf(text)}`),
    (text: string) => Buffer.from(`\uFEFF${crlf(text)}`, 'utf16le'),
  ];
  const ids = new Set<string>();
  for (const encode of forms) {
    const repo = billingRepo({ '.ctx': encode(BILLING) });
    await repo.change(addGotcha('Two\nlines.'));
    const expected = encode(`${BILLING}  - |-\n    Two\n    lines.\n`);
    expect(readFileSync(repo.path('.ctx'))).toEqual(expected);
    expect(await repo.problems()).toEqual([]);
    ids.add((await repo.facts()).map(({ id }) => id).join());
  }
  expect(ids.size).toBe(1);
});

test("the older dialect stays the file's own, and so does its version", async () => {
  const old = 'version: 1\nkey_files:\n- path: a.ts\n  purpose: Old.\ngotchas:\n- text: One.\n  tags: [x]\n';
  const repo = billingRepo({ '.ctx': old });
  await repo.change([
    addGotcha('Two.'),
    { op: 'add', section: 'key_files', key: 'b.ts', value: { why: 'New.' } },
    { op: 'add', section: 'decisions', key: 'd1', value: { title: 'Redis', alternatives: ['Memcached (no locks)'] } },
    { op: 'add', section: 'refs', value: 'docs/.ctx' },
  ]);
  expect(repo.data()).toMatchObject({
    version: 1,
    key_files: [{ purpose: 'Old.' }, { path: 'b.ts', purpose: 'New.' }],
    gotchas: [{ text: 'One.' }, { text: 'Two.' }],
    decisions: [{ alternatives: [{ name: 'Memcached', reason_rejected: 'no locks' }] }],
    refs: [{ target: 'docs/.ctx' }],
  });
  expect(repo.read('.ctx')).toContain('\ndecisions:\n- id: d1\n');
});

test('text that looks like YAML is stored and served as the same text, in a new file', async () => {
  const texts = [
    'a: b',
    '# x',
    '*x',
    'null',
    '12e4567',
    'one\n\n  two: 2\n- three',
    'yes',
    '"q" \\n',
    '<<<<<<< a\n>>>>>>> b',
    "'; DROP TABLE proposals; --",
  ];
  const repo = billingRepo({ 'src/a.ts': '' });
  await repo.change(texts.map(addGotcha), { ctx_path: 'src/.ctx' });
  expect(repo.data('src/.ctx')).toMatchObject({ version: '2', gotchas: texts });
  expect((await repo.facts()).filter(({ source }) => source === 'src/.ctx').map(({ content }) => content)).toEqual(
    texts,
  );
});

test('a reworded gotcha keeps its key; summaries, commands and names can change', async () => {
  const repo = billingRepo();
  const { key, id } = (await repo.facts()).find(({ content }) => content.startsWith('Invoices'));
  await repo.change([
    { op: 'update', section: 'gotchas', key: id.slice(0, 8), value: 'Totals round half to even.' },
    { op: 'update', section: 'summary', value: 'Billing.' },
    { op: 'add', section: 'commands', key: 'test', value: 'npm test -- --grep "a: b"' },
    { op: 'update', section: 'key_files', key: 'retry.ts', value: { path: 'delays.ts', pinned: true } },
  ]);
  expect((await repo.facts()).find((fact) => fact.key === key).content).toBe('Totals round half to even.');
  expect(repo.data()).toMatchObject({
    summary: 'Billing.',
    commands: { test: 'npm test -- --grep "a: b"' },
    key_files: [{ path: 'delays.ts', pinned: true, 'x-team': 'payments' }],
  });
});

test.each([
  [
    { op: 'update', section: 'contracts', key: 'retrys', value: 'x' },
    { code: 'UNKNOWN_KEY', hint: 'Did you mean "retries"?' },
  ],
  [{ op: 'remove', section: 'gotchas', key: 'f-000000' }, { code: 'UNKNOWN_KEY' }],
  [setRetries({ contnet: 'x' }), { code: 'UNKNOWN_FIELD', hint: 'Did you mean "content"?' }],
  [setRetries({ content: '' }), { message: 'A contract needs its content.' }],
  [setRetries({ name: 'cents' }), { code: 'KEY_TAKEN' }],
  [addGotcha(SECRETS[0][1]), { code: 'SECRET' }],
])('%j is refused, and nothing is stored', async (operation, error) => {
  const repo = billingRepo();
  await expect(repo.propose(operation)).rejects.toMatchObject(error);
  expect([repo.read('.ctx'), repo.workspace.ledger.number('SELECT count(*) FROM proposals')]).toEqual([BILLING, 0]);
});

test('only a .ctx or a rule file inside the repository is a target', async () => {
  const outside = new ChangeRepo(scratchFolder()).write({ '.ctx': BILLING });
  const repo = billingRepo({ 'AGENTS.md': '- Rule.\n' })
    .link('out', outside.root)
    .link('a/.ctx', outside.path('.ctx'))
    .link('b/.ctx', outside.path('none'))
    .link('c/.ctx', '../AGENTS.md');
  const codeFor = (ctx_path: string) => repo.propose(addGotcha('New.'), { ctx_path }).catch(({ code }) => code);
  for (const path of ['../.ctx', outside.path('.ctx'), 'out/.ctx', 'a/.ctx', 'b/.ctx', '.git/.ctx'])
    expect(await codeFor(path), path).toBe('OUTSIDE_REPOSITORY');
  for (const path of ['README.md', 'c/.ctx']) expect(await codeFor(path), path).toBe('NOT_A_CTX');
  expect(await codeFor('nowhere/.ctx')).toBe('NOT_FOUND');
  expect([outside.read('.ctx'), readdirSync(outside.root)]).toEqual([BILLING, ['.ctx']]);
});

test('a broken or read-only file is left alone, and the proposal can still be applied later', async () => {
  const repo = billingRepo();
  const { id } = await repo.propose(addGotcha('New.'));
  repo.write({ '.ctx': 'summary: ok\n\tgotchas: []\n' });
  await expect(repo.apply(id)).rejects.toThrow('.ctx:2: is indented with a tab');
  expect((await repo.proposal(id)).checks.at(-1)).toMatchObject({ name: 'applies', ok: false });
  chmodSync(repo.write({ '.ctx': BILLING }).path('.ctx'), 0o444);
  await expect(repo.apply(id)).rejects.toThrow('.ctx is read-only');
  expect([repo.read('.ctx'), (await repo.proposal(id)).status]).toEqual([BILLING, 'proposed']);
  chmodSync(repo.path('.ctx'), 0o644);
  expect(await repo.apply(id)).toMatchObject({ status: 'applied', revision: 1 });
});

test('a locked entry changes only with unlock', async () => {
  const repo = billingRepo();
  const { id } = await repo.propose({ op: 'remove', section: 'contracts', key: 'cents' });
  await expect(repo.apply(id)).rejects.toMatchObject({ code: 'LOCKED' });
  await repo.apply(id, { unlock: true });
  expect(repo.data().contracts.map(({ name }) => name)).toEqual(['retries']);
});

test('a secret that the file already holds stays in it, and out of the ledger', async () => {
  const [, text, secret] = SECRETS[0];
  const repo = billingRepo({ '.ctx': `${BILLING}  - ${text}\n` });
  await repo.change({
    op: 'update',
    section: 'gotchas',
    key: (await repo.facts()).at(-1).entryId,
    value: { owner: 'ops' },
  });
  expect(repo.data().gotchas.at(-1)).toEqual({ text, owner: 'ops' });
  expect(
    JSON.stringify(
      ['proposals', 'snapshots', 'audit'].map((table) => repo.workspace.ledger.all(`SELECT * FROM ${table}`)),
    ),
  ).not.toContain(secret);
});

test('with history.inline, twenty revisions stay inline, and older ones are archived', async () => {
  const entries = Array.from({ length: 20 }, (_, index) => `  - version: ${20 - index}\n    author: earlier\n`);
  const repo = billingRepo({
    '.ctx': `${BILLING}_history:\n${entries.join('')}`,
    '.ctxl/config.yaml': 'history: { inline: true }\n',
  });
  await repo.change(addGotcha('New.'));
  expect(repo.data()._history.map(({ version }) => version)).toEqual(
    Array.from({ length: 20 }, (_, index) => 21 - index),
  );
  const { history } = await listHistory(repo.workspace, { limit: 50, offset: 0 });
  expect([history.length, history.at(-1).version, readdirSync(repo.path('.ctxl/history')).length]).toEqual([21, 1, 1]);
});

const INLINE = '_history:\n  - { version: 1, id: rev_1, timestamp: 2020-01-01T00:00:00Z, reason: Begun }\n';

test.each([
  ['no history', {}, 2],
  ['history in the file', { '.ctx': `${BILLING}\n${INLINE}` }, 3],
  ['ctxl’s index file', { '.ctxl': 'version: 1\n' }, 2],
])(
  'branches that edit different entries merge without a driver, and a clone sees both: %s',
  async (_, files, total) => {
    const repo = billingRepo(files);
    const other = new ChangeRepo(repo.addWorktree('other'));
    await repo.change(addGotcha('New.'), { author: 'claude', reason: 'Seen in a refund' });
    await other.change(setRetries('Retry once.'), { author: 'codex', reason: 'The bank charges for retries' });
    other.commit('Theirs');
    repo.commit('Ours').git('merge', 'other');
    const clone = new ChangeRepo(scratchFolder());
    repo.git('clone', '--quiet', '.', clone.root);
    expect(clone.body()).toBe(`${BILLING.replace(RETRIES, 'Retry once.')}  - New.\n`);
    const { history } = await listHistory(clone.workspace, { limit: 50, offset: 0 });
    expect([history.length, ...history.slice(0, 2).map(({ author }) => author)]).toEqual([total, 'codex', 'claude']);
    const { diff } = await compareRevisions(clone.workspace, { path: '.ctx', to: history[0].id });
    expect(diff).toContain('+    content: Retry once.');
    expect((await clone.facts()).filter(({ section }) => section === 'history')).toHaveLength(total);
  },
);

test('a change that is committed without its revision’s file is in a clone’s history as its commit', async () => {
  const repo = billingRepo();
  await repo.change(addGotcha('New.'));
  repo.git('commit', '--quiet', '--all', '--message', 'Learn');
  const clone = new ChangeRepo(scratchFolder());
  repo.git('clone', '--quiet', '.', clone.root);
  const { commits } = await listHistory(clone.workspace, { path: '.ctx', limit: 50, offset: 0 });
  expect(commits.map(({ reason }) => reason)).toEqual(['Learn', 'Start']);
  expect((await compareRevisions(clone.workspace, { path: '.ctx', to: commits[0].id })).diff).toContain('+  - New.');
});

test('a revision’s reason is served only while the file shows the change and the revision is there', async () => {
  const repo = billingRepo();
  const reasons = async () => {
    repo.workspace.invalidate();
    return (await repo.facts()).filter(({ section }) => section === 'history').length;
  };
  const { id } = await repo.change(setRetries('Retry once.'), { reason: 'The bank charges for retries' });
  expect(await reasons()).toBe(1);
  repo.git('checkout', '--', '.ctx');
  expect(await reasons()).toBe(0);
  await repo.apply(id);
  expect(await reasons()).toBe(1);
  rmSync(repo.path('.ctxl/history'), { recursive: true });
  expect(await reasons()).toBe(0);
});

test('a recent revision is served by its reason, and never brings back removed text', async () => {
  const repo = billingRepo();
  await repo.change(
    { op: 'remove', section: 'gotchas', key: 'Webhooks arrive out of order.' },
    { reason: 'The provider now sequences webhooks, see retry.ts and TF-12' },
  );
  const result = await repo.preview('does the provider sequence webhooks?');
  expect(result.pack.items.find(({ section }) => section === 'history').reason_codes).toContain('HISTORY_RELEVANT');
  expect(contents(result).join()).not.toContain('arrive out');
  expect((await repo.facts()).at(-1)).toMatchObject({ section: 'history', isRule: false, files: [], items: [] });
});

test('a lease that outlives lock_timeout passes on, and its holder can no longer write', async () => {
  const repo = billingRepo({ '.ctxl/config.yaml': 'conflict_resolution:\n  lock_timeout: 1\n' });
  const { ledger, repository } = repo.workspace;
  await withWriter(repo.workspace, async ({ lease }) => {
    ledger.run('UPDATE write_lock SET expires_at = expires_at + 60000');
    expect(tryLease(ledger, repository, 1)).toBeNull();
    ledger.run('UPDATE write_lock SET expires_at = expires_at - 60000');
    expect(await repo.change(addGotcha('New.'))).toMatchObject({ status: 'applied' });
    expect(lease.confirm).toThrow('expired');
  });
  expect(existsSync(repo.path('.git/ctxkit/locks')) && readdirSync(repo.path('.git/ctxkit/locks'))).toEqual([]);
});
