import { expect, test } from 'vitest';
import { Workspace } from '#memory/workspace';
import { AGENTS, MOCK, reword, RuleRepo, ruleRepo } from '#testing/rule-files';
import { compareRevisions, revert, showRevision } from './history/contents';
import { listHistory } from './history/timeline';
import { undo } from './history/undo';
import { reviewProposal } from './proposals/apply';
import { propose } from './proposals/propose';

const STUB = MOCK.replace('Mock', 'Stub');
const FAKE = 'Fake the payment gateway in all tests.';

async function rivals(repo = ruleRepo(), other = repo) {
  const first = await repo.propose(reword(MOCK, STUB), { session: 's1', author: 'claude' });
  const second = await other.propose(reword(MOCK, FAKE), { session: 's2', author: 'codex' });
  return { repo, first, second };
}

test('two edits of one line clash in its content, and each way of resolving can be undone', async () => {
  const { repo, second } = await rivals();
  expect(second.status).toBe('conflicted');
  expect(await repo.conflicts()).toMatchObject([
    { section: 'rules', field: 'content', base: { content: MOCK }, overlaps: 1, merged: 1 },
  ]);
  const results = [
    [{ strategy: 'three-way-merge', accept: 'claude' }, 'Stub the payment gateway in all tests.'],
    [{ accept: 'codex' }, FAKE],
    [{ text: 'Call no bank.' }, 'Call no bank.'],
    [{ strategy: 'keep-both' }, `${STUB}\n* ${FAKE}`],
    [{ strategy: 'reject' }, MOCK],
  ];
  await expect(repo.resolve({ text: 'Ok.\n\n# Heading' })).rejects.toMatchObject({ code: 'BREAKS_OUT' });
  for (const [input, text] of results) {
    const { id } = await repo.resolve(input);
    expect([repo.read('AGENTS.md'), await repo.conflicts()]).toEqual([AGENTS.replace(MOCK, text), []]);
    await undo(repo.workspace, id, { unlock: false });
    expect(repo.read('AGENTS.md')).toBe(AGENTS);
  }
});

test.each([
  ['a small edit', `* ${MOCK.replace('unit', 'all')}\n`, MOCK.replace('unit', 'all')],
  ['a rewriting with no word left', '* Call no bank.\n', 'Call no bank.'],
  ['a removal', '', undefined],
])('%s by hand is a conflict, and accepting the proposal puts it in that place', async (_, line, content) => {
  const repo = ruleRepo();
  const { id } = await repo.propose(reword(MOCK, STUB));
  repo.write({ 'AGENTS.md': AGENTS.replace(`* ${MOCK}\n`, line) });
  expect(await repo.apply(id)).toMatchObject({ status: 'conflicted', revision: null });
  expect((await repo.conflicts())[0].sides[0].value?.content).toBe(content);
  await repo.resolve({ accept: id });
  expect(repo.read('AGENTS.md')).toBe(AGENTS.replace(MOCK, STUB));
});

test('hand edits elsewhere are no conflict, and outlive an undo', async () => {
  const repo = ruleRepo();
  const { id } = await repo.propose(reword(MOCK, STUB));
  const edited = `Read this first.\n\n${AGENTS.replace('to finish', 'to end').replace('## Testing', '## Tests')}`;
  repo.write({ 'AGENTS.md': edited });
  await repo.apply(id);
  repo.write({ 'AGENTS.md': repo.read('AGENTS.md').replace(STUB, `${STUB}\n* Seed it.`) });
  await undo(repo.workspace, undefined, { unlock: false });
  expect(repo.read('AGENTS.md')).toBe(edited.replace(MOCK, `${MOCK}\n* Seed it.`));
  await repo.apply(id);
  await repo.change(reword(STUB, 'Call no bank.'));
  await expect(undo(repo.workspace, id, { unlock: false })).rejects.toMatchObject({ code: 'CHANGED_SINCE' });
});

test('the wording that an agent was served is its base', async () => {
  const repo = ruleRepo();
  const { id } = await repo.fact(MOCK);
  await repo.inject('mock the payment gateway', { session: 's1' });
  repo.write({ 'AGENTS.md': AGENTS.replace('unit tests', 'all tests') });
  repo.workspace.invalidate();
  expect(await repo.remember(STUB, { replaces: id, session: 's1' })).toMatchObject({ status: 'conflicted' });
  await repo.resolve({ strategy: 'three-way-merge' });
  expect(repo.read('AGENTS.md')).toContain('* Stub the payment gateway in all tests.\n');
});

test('of two equal lines, only the one that was meant is removed, and only once', async () => {
  const text = '## Web\n\n- Run the linter.\n- Use pnpm.\n\n## Api\n\n- Run the linter.\n- Use uv.\n';
  const repo = ruleRepo({ 'AGENTS.md': text });
  const { id } = await repo.change({ op: 'remove', key: (await repo.fact('linter')).id });
  await repo.apply(id);
  expect(repo.read('AGENTS.md')).toBe(text.replace('- Run the linter.\n', ''));
});

test('a resolution reaches both worktrees, so that their branches merge', async () => {
  const main = ruleRepo();
  const other = new RuleRepo(main.addWorktree('other'));
  await rivals(main, other);
  await main.resolve({ accept: 'codex' });
  other.commit('Theirs');
  main.commit('Ours').git('merge', 'other');
  expect([main.read('AGENTS.md'), other.read('AGENTS.md')]).toEqual(Array(2).fill(AGENTS.replace(MOCK, FAKE)));
});

test('a change that git dropped is applied again by a person, and not on an old approval', async () => {
  const repo = ruleRepo();
  const { id } = await repo.change([reword(MOCK, STUB), { op: 'add', heading: 'Testing', value: 'Seed it.' }]);
  const written = repo.read('AGENTS.md');
  repo.git('checkout', '--', '.');
  expect(await repo.proposal(id)).toMatchObject({ discarded: true, can_undo: false });
  expect((await repo.api()('POST', `/proposals/${id}/apply`, {})).body.error.code).toBe('NOT_APPROVED');
  await repo.apply(id);
  expect(repo.read('AGENTS.md')).toBe(written);
});

test('the timeline has each revision, and a revert restores the text of any', async () => {
  const repo = ruleRepo();
  const [{ workspace }, path] = [repo, 'AGENTS.md'];
  await repo.change(reword(MOCK, STUB), { reason: 'Mocks hid a fault', author: 'claude' });
  await repo.change({ op: 'move', heading: 'Release', to: { path: 'CLAUDE.md' } });
  const { history, paths } = await listHistory(workspace, { path, limit: 50, offset: 0 });
  expect(paths.sort()).toEqual([path, 'CLAUDE.md']);
  expect(history).toMatchObject([
    { version: 2, changes: [{ summary: expect.stringMatching(/^Moved rule .* to CLAUDE.md$/) }] },
    { version: 1, author: 'claude', reason: 'Mocks hid a fault', changes: [{ action: 'update' }] },
  ]);
  expect((await showRevision(workspace, { path, revision: '1' })).content).toBe(AGENTS.replace(MOCK, STUB));
  expect((await compareRevisions(workspace, { path, to: '1' })).diff).toContain(`-* ${MOCK}\n+* ${STUB}`);
  for (const [revision, text] of [
    ['1', AGENTS.replace(MOCK, STUB)],
    ['HEAD', AGENTS],
  ]) {
    await repo.apply((await revert(workspace, { path, revision })).id);
    expect(repo.read(path)).toBe(text);
  }
});

test('twenty writers on one file all land', async () => {
  const numbers = Array.from({ length: 10 }, (_, index) => index);
  const repo = ruleRepo({
    'AGENTS.md': `## Rules\n\n${numbers.map((n) => `- Keep the promise number ${n} always.\n`).join('')}`,
  });
  const operations = numbers.flatMap((n) => [
    reword(`promise number ${n}`, `Honour the promise number ${n} always.`),
    { op: 'add', heading: 'Rules', value: `Remember the lesson number ${n + 10} well.` },
  ]);
  await Promise.all(
    operations.map(async (operation) => {
      const workspace = new Workspace(repo.workspace.repository);
      const { id } = await propose(workspace, { ctx_path: 'AGENTS.md', operations: [operation] });
      await reviewProposal(workspace, id, {}).finally(() => workspace.close());
    }),
  );
  const contents = (await repo.facts()).map(({ content }) => content);
  expect(new Set(contents)).toEqual(new Set(operations.map(({ value }) => value.content ?? value)));
  expect((await listHistory(repo.workspace, { limit: 50, offset: 0 })).total).toBe(20);
});
