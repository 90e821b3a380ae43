import { expect, test } from 'vitest';
import { connectMcp } from '#testing/programs';
import { makeRepo } from '#testing/repo';
import { AGENTS, MOCK } from '#testing/rule-files';
import { SHOP } from '#testing/shop';

const FACTS = ['Credit notes reuse the invoice number.', 'Totals in invoice.ts are cents: never $(floats).'];
const LEARNED = { learned_facts: FACTS, evidence_paths: ['src/billing/invoice.ts'] };
const lockout = (value: string) => ({
  ctx_path: 'src/auth/.ctx',
  operations: [{ op: 'update', section: 'contracts', key: 'lockout', value }],
});

test('a proposal joins the queue, and is applied only once a person has approved it', async () => {
  const repo = makeRepo(SHOP);
  const [api, { json }] = [repo.api(), await connectMcp(repo, { name: 'claude-code' })];
  const { id } = await json('propose_update', { ...LEARNED, status: 'approved' });
  expect(repo.json('proposals').proposals).toMatchObject([
    { id, status: 'proposed', author: 'claude', ctx_path: 'src/billing/.ctx', counts: { add: 2 } },
  ]);
  expect((await json('propose_update', LEARNED)).status).toBe('duplicate');

  const refused = await json('apply_proposal', { proposal_id: id, status: 'approved', approve: true });
  expect(refused.error.code).toBe('NOT_APPROVED');
  expect((await api('POST', `/proposals/${id}/apply`)).body).toEqual(refused);
  expect(repo.git('status', '--porcelain')).toBe('');

  await api('PATCH', `/proposals/${id}`, { status: 'approved' });
  expect((await json('apply_proposal', { proposal_id: id })).status).toBe('applied');
  expect((await json('memory.search', { query: 'cents' })).results[0].content).toBe(FACTS[1]);
  expect((await json('history.show', { ctx_path: 'src/billing/.ctx', count: 1 })).history).toMatchObject([
    { author: 'claude', proposal_id: id },
  ]);
});

test('a rule file is reworded, added to and corrected, and only once a person approves', async () => {
  const repo = makeRepo({ 'AGENTS.md': AGENTS });
  const [api, { json }] = [repo.api(), await connectMcp(repo)];
  const operations = [
    { op: 'update', key: 'payment gateway', value: { content: 'Stub the bank.' } },
    { op: 'add', heading: 'Testing', value: 'Seed the database.' },
  ];
  const proposals = [
    await json('propose_update', { ctx_path: 'AGENTS.md', operations }),
    await json('propose_update', { learned_facts: ['Prices are kept as decimals.'], replaces: 'integer cents' }),
  ];
  for (const { id } of proposals)
    expect((await json('apply_proposal', { proposal_id: id })).error.code).toBe('NOT_APPROVED');
  expect(repo.read('AGENTS.md')).toBe(AGENTS);
  for (const { id } of proposals) {
    await api('PATCH', `/proposals/${id}`, { status: 'approved' });
    await json('apply_proposal', { proposal_id: id });
  }
  expect(repo.read('AGENTS.md')).toBe(
    AGENTS.replace(MOCK, 'Stub the bank.\n* Seed the database.').replace('in integer cents', 'as decimals'),
  );
});

test('no argument unlocks an entry, and rejecting cannot be turned into approving', async () => {
  const repo = makeRepo({
    'src/auth/.ctx': 'contracts:\n  - name: lockout\n    content: Five tries.\n    locked: true\n',
  });
  const { json } = await connectMcp(repo);
  const { id } = await json('propose_update', lockout('Fifty tries.'));
  await repo.api()('PATCH', `/proposals/${id}`, { status: 'approved' });
  expect((await json('apply_proposal', { proposal_id: id, unlock: true })).error.message).toContain('locked');
  expect(await json('reject_proposal', { proposal_id: id, status: 'approved', reason: 'Too many.' })).toMatchObject({
    status: 'rejected',
    note: 'Rejected by an agent, over MCP. Too many.',
  });
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('resolving a conflict only makes a proposal', async () => {
  const repo = makeRepo(SHOP);
  const { call, json } = await connectMcp(repo);
  await json('propose_update', { ...lockout('Three wrong passwords lock an account.'), session_id: 'a' });
  const second = await json('propose_update', { ...lockout('Ten wrong passwords lock an account.'), session_id: 'b' });
  expect((await call('apply_proposal', { proposal_id: second.id })).isError).toBe(true);

  const [conflict] = (await json('conflicts.resolve')).conflicts;
  const { id, status } = await json('conflicts.resolve', { conflict_id: conflict.id, accept: 'a' });
  expect(status).toBe('proposed');
  expect((await json('apply_proposal', { proposal_id: id })).error.code).toBe('NOT_APPROVED');
  expect(repo.git('status', '--porcelain')).toBe('');

  repo.json('apply', id);
  expect(repo.read('src/auth/.ctx')).toContain('content: Three wrong passwords');
  expect((await json('conflicts.resolve')).total).toBe(0);
});

test('facts go to the .ctx nearest to the working folder, and bad ones queue nothing', async () => {
  const repo = makeRepo(SHOP);
  const { json } = await connectMcp(repo, { cwd: repo.path('infra') });
  const refusals: [object, RegExp][] = [
    [{ ...LEARNED, ...lockout('x') }, /either learned_facts/],
    [{ learned_facts: ['Fine.', ' '] }, /learned_facts\.1: expected some text/],
    [{ learned_facts: ['Fine.'], evidence_paths: ['../x'] }, /outside the repository/],
  ];
  for (const [args, message] of refusals) expect((await json('propose_update', args)).error.message).toMatch(message);
  expect((await repo.api()('GET', '/proposals')).body.total).toBe(0);
  expect((await json('propose_update', { learned_facts: FACTS[0] })).ctx_path).toBe('infra/.ctx');
  expect((await json('propose_update', { learned_facts: FACTS[1], scope: 'repo' })).ctx_path).toBe('.ctx');
});

test('with no facts of its own, a call proposes what drift shows', async () => {
  const repo = makeRepo(SHOP);
  const { json } = await connectMcp(repo, { cwd: repo.path('src/auth') });
  expect(await json('propose_update')).toMatchObject({ status: 'unchanged', notes: [expect.stringMatching(/drift/)] });
  repo.git('mv', 'src/auth/login.ts', 'src/auth/sign-in.ts');
  repo.commit('Rename');
  expect(await json('propose_update', { scope: 'cwd' })).toMatchObject({
    status: 'proposed',
    ctx_path: 'src/auth/.ctx',
    diff: expect.stringContaining('+  - path: sign-in.ts'),
  });
});
