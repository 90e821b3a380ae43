import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { conflictDetail } from '#shared/conflicts';
import { proposalDetail } from '#shared/proposals';
import { addGotcha, BILLING, billingRepo, ChangeRepo, setRetries } from '#testing/changes';
import { AGENTS, MOCK, reword, ruleRepo } from '#testing/rule-files';
import { undo } from '../history/undo';

const NEVER_MOCK = 'Never mock the payment gateway in unit tests.';
const FIVE = 'Failed charges retry 5 times.';
const add = (value: string) => ({ op: 'add', heading: 'Testing', value }) as const;

test('a proposal shows the rules and the proposals that are most like it', async () => {
  const repo = ruleRepo();
  const other = await repo.propose(add('Record the answers of the payment gateway for unit tests.'));
  const { id, status } = await repo.propose(add('The payment gateway has a sandbox for tests.'));
  const { neighbours, checks } = proposalDetail.parse((await repo.api()('GET', `/proposals/${id}`)).body);
  expect([status, checks.filter(({ ok }) => !ok)]).toEqual(['proposed', []]);
  expect(neighbours).toMatchObject([
    { operation: 0, source: 'AGENTS.md', line: 7, content: MOCK, opposition: null },
    { proposal_id: other.id, line: null },
  ]);
});

test.each(['three-way-merge', 'last-write-wins'])(
  'a contradiction is never approved by itself, under %s',
  async (strategy) => {
    const repo = billingRepo();
    repo.setOwnConfig(`auto_approve: true\nconflict_resolution: { strategy: ${strategy} }\n`);
    const { id, status, notes, conflicts } = await repo.propose(addGotcha(FIVE));
    expect([status, notes]).toEqual(['conflicted', [expect.stringContaining('another number than .ctx: “Failed')]]);
    expect((await repo.proposal(id)).checks.filter(({ ok }) => !ok).map(({ name }) => name)).toEqual(['consistent']);
    expect(await repo.apply(id)).toMatchObject({ conflicts, revision: null });
    await expect(repo.resolve({ strategy: 'three-way-merge' })).rejects.toThrow('cannot be merged');
    expect(repo.read('.ctx')).toBe(BILLING);
  },
);

test.each([
  [{ accept: '2' }, AGENTS.replace(MOCK, NEVER_MOCK), 'applied'],
  [{ accept: '1' }, AGENTS, 'rejected'],
  [{ strategy: 'keep-both' }, AGENTS.replace(MOCK, `${MOCK}\n* ${NEVER_MOCK}`), 'applied'],
  [{ text: 'Mock only the network.' }, AGENTS.replace(MOCK, 'Mock only the network.'), 'rejected'],
])('%j settles a contradiction with a rule', async (input, text, status) => {
  const repo = ruleRepo();
  const { id } = await repo.propose(add(NEVER_MOCK));
  expect(conflictDetail.parse(await repo.resolve(input))).toMatchObject({ kind: 'opposite', status: 'resolved' });
  expect([repo.read('AGENTS.md'), (await repo.proposal(id)).status, await repo.conflicts()]).toEqual([
    text,
    status,
    [],
  ]);
});

test('taking a proposal removes only the contradicting sentence of another file, and one undo restores both', async () => {
  const repo = ruleRepo({ '.ctx': BILLING });
  const { id, conflicts } = await repo.propose(add(FIVE));
  await repo.resolve({ accept: id });
  expect([repo.data().contracts[0].content, repo.read('AGENTS.md')]).toEqual([
    'Each attempt reuses the key.',
    expect.stringContaining(FIVE),
  ]);
  await undo(repo.workspace, conflicts[0], { unlock: false });
  expect([repo.body(), repo.read('AGENTS.md'), (await repo.proposal(id)).status]).toEqual([
    BILLING,
    AGENTS,
    'conflicted',
  ]);
});

test('a locked rule gives way only when unlocked, and until then nothing is written', async () => {
  const repo = ruleRepo({ '.ctx': BILLING });
  const { id } = await repo.propose(add('Money is not kept in integer cents.'));
  await expect(repo.resolve({ accept: id })).rejects.toMatchObject({ code: 'LOCKED' });
  expect([repo.read('.ctx'), repo.read('AGENTS.md')]).toEqual([BILLING, AGENTS]);
});

test('two proposals that contradict each other both wait, and taking one rejects the other', async () => {
  const repo = billingRepo();
  const ids = [];
  for (const word of ['Always', 'Never']) ids.push((await repo.propose(addGotcha(`${word} email the receipt.`))).id);
  const statuses = () => Promise.all(ids.map(async (id) => (await repo.proposal(id)).status));
  expect(await statuses()).toEqual(['conflicted', 'conflicted']);
  await repo.resolve({ accept: ids[0] });
  expect([await statuses(), repo.body()]).toEqual([
    ['applied', 'rejected'],
    `${BILLING}  - Always email the receipt.\n`,
  ]);
});

test('a command that a written check forbids is a conflict, though the rule does not name it', async () => {
  const repo = ruleRepo();
  const { key } = await repo.fact('Prices');
  repo.write({ '.ctxl/checks.yaml': `checks:\n  "${key}": { never_run: make reset }\n` });
  await repo.propose(add('Run `make reset` first.'));
  expect((await repo.conflicts())[0].sides[0].rule).toMatchObject({ fact_key: key, opposition: 'command' });
});

test('the conflict follows the files, and a reviewer’s rewording is a way out', async () => {
  const repo = ruleRepo();
  const { id } = await repo.propose(add(NEVER_MOCK));
  repo.write({ 'AGENTS.md': AGENTS.replace(`* ${MOCK}\n`, '') });
  expect((await repo.proposal(id)).status).toBe('proposed');
  repo.write({ 'AGENTS.md': AGENTS });
  expect((await repo.apply(id)).status).toBe('conflicted');
  expect((await repo.apply(id, { operations: [{ index: 0, value: 'Never mock the clock.' }] })).status).toBe('applied');
});

test('a rule of the proposal’s own worktree is contradicted, seen from any checkout', async () => {
  const repo = billingRepo();
  const other = new ChangeRepo(repo.addWorktree('feature'));
  other.write({ 'AGENTS.md': '- Always email the receipt.\n' });
  const { id } = await other.propose(addGotcha('Never email the receipt.'));
  expect((await repo.apply(id)).status).toBe('conflicted');
});

test('a correction, a copy, and rules that no agent gets together are no contradiction', async () => {
  const repo = ruleRepo({
    '.ctx': BILLING,
    'CLAUDE.md': `- ${MOCK}\n`,
    'GEMINI.md': '- Always sign the tag.\n',
    'api/AGENTS.md': '- Indent with 4 spaces.\n',
    'web/AGENTS.md': '- Use the shared button.\n',
  });
  const results = [
    await repo.propose(reword(MOCK, NEVER_MOCK)),
    await repo.propose(setRetries(FIVE), { ctx_path: '.ctx' }),
    await repo.propose({ op: 'add', value: 'Indent with 2 spaces.' }, { ctx_path: 'web/AGENTS.md' }),
    await repo.propose({ op: 'add', value: 'Never sign the tag.' }, { ctx_path: 'CLAUDE.md' }),
  ];
  expect(results.map(({ status }) => status)).toEqual(['proposed', 'proposed', 'proposed', 'proposed']);
});

test('resolving two edits of one line can change its copy too', async () => {
  const repo = ruleRepo({ 'CLAUDE.md': `- ${MOCK}\n` });
  for (const kind of ['fast', 'all']) await repo.propose(reword(MOCK, MOCK.replace('unit', kind)));
  expect((await repo.conflicts())[0].copies).toEqual(['CLAUDE.md']);
  await repo.resolve({ accept: '2', copies: true });
  expect(repo.read('CLAUDE.md')).toBe(`- ${MOCK.replace('unit', 'all')}\n`);
});

test.each(['.ctx', 'AGENTS.md'])(
  'a resolution that cannot write %s writes no other file, and can be made again',
  async (path) => {
    const repo = ruleRepo({ '.ctx': BILLING });
    const { id } = await repo.propose(add(FIVE));
    chmodSync(repo.path(path), 0o444);
    await expect(repo.resolve({ accept: id })).rejects.toMatchObject({ code: 'NOT_WRITABLE' });
    expect([repo.git('status', '--porcelain'), (await repo.proposal(id)).status]).toEqual(['', 'conflicted']);
    chmodSync(repo.path(path), 0o644);
    await repo.resolve({ accept: id });
    expect([repo.read('AGENTS.md').includes(FIVE), repo.read('.ctx').includes('3 times')]).toEqual([true, false]);
  },
);

test('two revisions of one resolution may change the same copy and the same settings', async () => {
  const shared = '## Testing\n\n- Keep tests short.\n';
  const repo = ruleRepo({ 'AGENTS.md': shared, 'CLAUDE.md': `${shared}\n## Mocks\n\n- ${MOCK} Be quick.\n` });
  const { key } = await repo.fact('Be quick', 'CLAUDE.md');
  repo.commit('Pin', { '.ctxl/config.yaml': `pins: ["${key}"]\n` });
  const { id } = await repo.propose({ ...add(NEVER_MOCK), copies: true });
  await repo.resolve({ accept: id });
  expect(repo.read('CLAUDE.md')).toBe(`${shared}- ${NEVER_MOCK}\n\n## Mocks\n\n- Be quick.\n`);
  expect(repo.data('.ctxl/config.yaml').pins).toEqual([(await repo.fact('Be quick', 'CLAUDE.md')).key]);
  await undo(repo.workspace, id, { unlock: false });
  expect(repo.git('status', '--porcelain')).toBe('');
});
