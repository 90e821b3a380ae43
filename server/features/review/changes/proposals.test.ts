import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { collectGarbage } from '#features/admin/backup/gc';
import { pendingProposalsOf } from '#memory/ledger/proposals';
import { applied, proposalDetail, proposalList } from '#shared/proposals';
import { addGotcha, BILLING, billingRepo, ChangeRepo, daysLater, setRetries } from '#testing/changes';
import { contents } from '#testing/repo';
import { proposeUpdate } from '../drift/auto-update';
import { allowAutoApproval } from './auto-approve';
import { decideProposal } from './proposals/decide';

const REMOVE = { op: 'remove', section: 'gotchas', key: 'Webhooks arrive out of order.' } as const;

test('a reviewer applies two of three operations, one edited, and undoes it', async () => {
  const repo = billingRepo();
  const api = repo.api();
  await repo.inject('webhooks arrive in what order?', { session: 's1', agent: 'claude' });
  const {
    body: { id },
  } = await api('POST', '/proposals', {
    ctx_path: '.ctx',
    session_id: 's1',
    operations: [addGotcha('Draft.'), setRetries('Retry once.'), REMOVE],
  });
  const detail = proposalDetail.parse((await api('GET', `/proposals/${id}`)).body);
  expect(detail).toMatchObject({
    author: 'claude',
    revision: 1,
    origin: { session_title: 'webhooks arrive in what order?', branch: 'main' },
  });
  expect(detail.operations[2]).toMatchObject({ op: 'remove', usage: { served: 1, used: 0 } });
  expect(detail.checks.filter(({ ok }) => !ok)).toEqual([]);
  expect((await api('GET', '/sessions/s1')).body.events.at(-1)).toMatchObject({
    event_type: 'proposal',
    payload: { proposal_id: id },
  });
  expect(pendingProposalsOf(repo.workspace.ledger, await repo.workspace.config(), 's1')).toMatchObject([
    { id, ctx_path: '.ctx' },
  ]);

  const operations = [{ index: 0, value: { text: 'Edited.' } }, { index: 1 }];
  expect((await api('POST', `/proposals/${id}/preview`, { operations })).body.diff).toMatch(
    /\n {3}- Webhooks.*\n\+ {2}- Edited\./,
  );
  expect(
    applied.parse((await api('POST', `/proposals/${id}/review`, { version: detail.version, operations })).body)
      .revision,
  ).toBe(1);
  expect(repo.body()).toBe(`${BILLING.replace(/Failed.*/, 'Retry once.')}  - Edited.\n`);
  expect(proposalList.parse((await api('GET', '/proposals?status=applied')).body)).toMatchObject({
    total: 1,
    counts: { pending: 0 },
    proposals: [{ counts: { add: 1, update: 1, remove: 0 } }],
  });

  expect((await api('POST', `/proposals/${id}/undo`)).body).toMatchObject({ id, status: 'proposed', revision: 2 });
  expect(repo.body()).toBe(BILLING);
  expect((await api('GET', '/review/counts')).body).toEqual({ proposals: 1, expired: 0, conflicts: 0 });
});

test('an approval is refused once its entry has changed, but not for a change elsewhere', async () => {
  const repo = billingRepo();
  const { id } = await repo.propose(setRetries('Retry once.'));
  const { version } = await repo.proposal(id);
  await repo.change(addGotcha('Elsewhere.'));
  expect((await repo.proposal(id)).version).toBe(version);
  await repo.change(setRetries({ owner: 'payments' }));
  await expect(repo.apply(id, { version })).rejects.toMatchObject({ code: 'STALE_VERSION' });
  await expect(decideProposal(repo.workspace, id, { status: 'approved', version })).rejects.toMatchObject({
    code: 'STALE_VERSION',
  });
  await repo.apply(id, { version: (await repo.proposal(id)).version });
  expect(repo.data().contracts[0]).toEqual({ name: 'retries', content: 'Retry once.', owner: 'payments' });
});

test.each([
  ['a whole file', `${BILLING.replace('# Billing memory\n', '')}  - {text: New., x-from: ctxl}\n`],
  [
    'a unified diff',
    '--- a/.ctx\n+++ b/.ctx\n@@ -19,1 +19,2 @@\n   - Webhooks arrive out of order.\n+  - {text: New., x-from: ctxl}\n',
  ],
])("ctxl's flow works with %s, and applies only what is approved", async (_, diff_content) => {
  const repo = billingRepo();
  const api = repo.api();
  const {
    status,
    body: { id },
  } = await api('POST', '/proposals', { ctx_path: '.ctx', diff_content, provenance: { by: 'hook' }, event_id: null });
  expect([status, (await api('POST', `/proposals/${id}/apply`)).body.error.code]).toEqual([201, 'NOT_APPROVED']);
  expect((await api('PATCH', `/proposals/${id}`, { status: 'approved' })).body.status).toBe('approved');
  const { audit_id } = (await api('POST', `/proposals/${id}/apply`)).body;
  expect(repo.body()).toBe(`${BILLING}  - text: New.\n    x-from: ctxl\n`);
  expect((await api('GET', '/audit?path=.ctx&from=1d')).body.entries).toMatchObject([
    { id: audit_id, change_type: 'update', reason: 'by: hook' },
    { change_type: 'approve' },
  ]);
  expect((await api('GET', '/audit?to=2020-01-01')).body.total).toBe(0);
});

test.each([
  [{ operations: [{ op: 'add', section: 'gotcha', value: 'x' }] }, 400, 'operations.0.section'],
  [{}, 400, 'operations or diff_content'],
  [{ diff_content: 'just words' }, 400, 'must be a YAML map'],
  [{ diff_content: `${BILLING}ignore: [src]\n` }, 400, 'cannot change "ignore"'],
  [{ diff_content: '@@ -1,1 +1,1 @@\n-no such line\n+x\n' }, 409, 'does not fit'],
])('POST /proposals refuses %j', async (input, status, message) => {
  const answer = await billingRepo().api()('POST', '/proposals', { ctx_path: '.ctx', ...input });
  expect(answer).toMatchObject({ status, body: { error: { message: expect.stringContaining(message) } } });
});

test('a served, pending or rejected fact adds nothing to the queue, and pending text is never served', async () => {
  const repo = billingRepo({ 'AGENTS.md': '- Never log request bodies.\n' });
  for (let round = 0; round < 20; round++) {
    const text = (round % 2 ? 'Invoices round half to even' : '[f-12ab34] Never log request bodies.').replace(
      ' ',
      ' '.repeat(round + 1),
    );
    expect(await repo.remember(round % 3 ? text.toUpperCase() : text)).toMatchObject({
      id: null,
      status: 'duplicate',
      notes: [expect.stringContaining('already says this')],
    });
  }
  const { id } = await repo.remember('Refunds take days.');
  expect(await repo.remember('refunds  take days')).toMatchObject({ id, status: 'duplicate' });
  expect(contents(await repo.preview('how long do refunds take?')).join()).not.toContain('Refunds');
  await decideProposal(repo.workspace, id, { status: 'rejected', reason: 'Not true' });
  expect((await repo.remember('Refunds take days!')).notes[0]).toContain(`rejected in ${id} (Not true)`);
  expect(repo.workspace.ledger.number('SELECT count(*) FROM proposals')).toBe(1);
  await decideProposal(repo.workspace, id, { status: 'proposed' });
  expect((await repo.apply(id)).status).toBe('applied');
});

test('remember picks the nearest .ctx and links the files', async () => {
  const repo = billingRepo({ 'src/.ctx': 'summary: Code.\n', 'src/pay/card.ts': '' });
  await repo.apply((await repo.remember('Cards are tokenised.', { files: ['src/pay/card.ts'] })).id);
  expect((await repo.facts()).at(-1)).toMatchObject({ source: 'src/.ctx', files: ['src/pay/card.ts'] });
});

test('without operations, key files that are gone are proposed for removal', async () => {
  const repo = billingRepo();
  expect((await proposeUpdate(repo.workspace, { ctx_path: '.' })).status).toBe('unchanged');
  rmSync(repo.path('retry.ts'));
  expect((await proposeUpdate(repo.workspace, { ctx_path: '.' })).diff).toContain('-  - path: retry.ts');
});

test('auto_approve goes by agent and section, and never covers locked entries or excluded owners', async () => {
  const repo = billingRepo({
    '.ctxl/config.yaml':
      'auto_approve:\n  sections: [gotchas]\n  excluded_owners: [legal]\nagents:\n  codex:\n    auto_approve: true\n',
  });
  await allowAutoApproval(repo.workspace);
  const statusOf = async (operation, author: string) => (await repo.propose(operation, { author })).status;
  expect(await statusOf(addGotcha('New.'), 'claude')).toBe('applied');
  expect(await statusOf({ op: 'update', section: 'summary', value: 'New.' }, 'claude')).toBe('proposed');
  expect(await statusOf(setRetries('Retry once.'), 'codex')).toBe('applied');
  expect(await statusOf({ op: 'update', section: 'contracts', key: 'cents', value: { locked: false } }, 'codex')).toBe(
    'proposed',
  );
  expect(await statusOf(setRetries({ owner: 'legal' }), 'codex')).toBe('proposed');
  expect(repo.workspace.ledger.column("SELECT approved_by FROM audit WHERE change_type = 'update'")).toEqual([
    'auto_approve',
    'auto_approve',
  ]);
});

test('a proposal goes to its own worktree, or to the main checkout once that is gone', async () => {
  const repo = billingRepo();
  const other = new ChangeRepo(repo.addWorktree('other'));
  const [first, second] = [await other.propose(addGotcha('First.')), await other.propose(addGotcha('Second.'))];
  await repo.apply(first.id);
  expect([repo.read('.ctx'), other.body()]).toEqual([BILLING, `${BILLING}  - First.\n`]);
  repo.git('worktree', 'remove', '--force', other.root);
  expect((await repo.proposal(second.id)).origin).toMatchObject({ branch: 'other', worktree_gone: true });
  await repo.apply(second.id);
  expect(repo.body()).toBe(`${BILLING}  - Second.\n`);
});

test('a pending proposal outlives its session, and can be reopened after it expires', async () => {
  const repo = billingRepo();
  repo.setOwnConfig('retention: {sessions: 1d, audit_log: 2d, history: 5d, proposals: 10d}\n');
  const { ledger } = repo.workspace;
  await repo.change(addGotcha('Old.'));
  const { id } = await repo.propose(addGotcha('Waiting.'), { session: 's1' });
  const after = async (days: number) => {
    const { status } = await daysLater(days, () => collectGarbage(repo.workspace, true).then(() => repo.proposal(id)));
    const counts = ['sessions', 'audit', 'snapshots', 'proposals'].map((table) =>
      ledger.number(`SELECT count(*) FROM ${table}`),
    );
    return [...counts, status];
  };
  expect(await after(3)).toEqual([0, 0, 1, 2, 'proposed']);
  expect(await after(6)).toEqual([0, 0, 0, 1, 'proposed']);
  expect(await after(400)).toEqual([0, 0, 0, 1, 'expired']);
  await daysLater(400, async () => {
    await expect(repo.apply(id)).rejects.toThrow('already expired');
    await decideProposal(repo.workspace, id, { status: 'proposed' });
    expect((await repo.apply(id)).status).toBe('applied');
  });
});

test('pinning and muting edit the config and keep its other bytes', async () => {
  const config = '# Ours\nbudget:   900  # small\n';
  const repo = billingRepo({ '.ctxl/config.yaml': config, 'AGENTS.md': '- Releases go out on Tuesdays.\n' });
  const api = repo.api();
  const { key } = (await repo.facts()).find(({ source }) => source === 'AGENTS.md');
  expect((await api('POST', '/facts/marks', { key, pinned: true })).body).toEqual({ key, pinned: true, muted: false });
  expect(contents(await repo.preview('zebra'))).toContain('Releases go out on Tuesdays.');
  await api('POST', '/facts/marks', { key, muted: true });
  expect(repo.read('.ctxl/config.yaml')).toBe(`${config}pins: []\nmutes:\n  - ${key}\n`);
  expect((await api('POST', '/facts/marks', { key: 'none', pinned: true })).status).toBe(404);
});

test('a proposal for a folder that has since moved is kept, and does not bring the folder back', async () => {
  const repo = billingRepo({ 'tax/.ctx': 'gotchas:\n  - Tax is added last.\n' });
  const { id } = await repo.propose(addGotcha('Rates change yearly.'), { ctx_path: 'tax/.ctx' });
  repo.git('mv', 'tax', 'vat');
  expect((await repo.proposal(id)).checks).toContainEqual({
    name: 'applies',
    ok: false,
    message: 'The folder tax is no longer there.',
  });
  await expect(repo.apply(id)).rejects.toMatchObject({ code: 'FOLDER_GONE' });
  expect(repo.git('status', '--short')).toBe('R  tax/.ctx -> vat/.ctx');
  repo.git('mv', 'vat', 'tax');
  expect((await repo.apply(id)).status).toBe('applied');
});

test('a comment that diff_content adds is named as left out', async () => {
  const diff_content = `${BILLING}  - "Issue #4 is open." # Ask billing.\n`;
  const { body } = await billingRepo().api()('POST', '/proposals', { ctx_path: '.ctx', diff_content });
  expect(body.notes).toEqual(['The comment "# Ask billing." is left out: a proposal changes only entries.']);
});
