import { expect, test } from 'vitest';
import { makeRepo, TestRepo } from '#testing/repo';
import { loadTracker } from './tracker';

const issue = (title) => `${JSON.stringify({ id: 'shop-1', title, status: 'open' })}\n`;
const DOLT = { '.beads/metadata.json': '{"backend":"dolt"}' };
const titleIn = async (repo) => (await loadTracker(repo.workspace)).require('shop-1').title;

test('a database with no export is named, with the command that exports it', async () => {
  await expect(loadTracker(makeRepo(DOLT).workspace)).rejects.toMatchObject({
    message: expect.stringContaining('has not exported'),
    hint: expect.stringContaining('bd export -o .beads/issues.jsonl'),
  });
});

test.each([
  ['export.path: all.jsonl', '.beads/all.jsonl'],
  [
    'export:\r\n  auto: true\r\n  # path: no\r\n  path: "../work/all.jsonl" # ours\r\nimport:\r\n  path: no',
    'work/all.jsonl',
  ],
  ['export: { auto: true, path: all.jsonl }', '.beads/all.jsonl'],
])('the export is where %j puts it', async (config, path) => {
  const repo = makeRepo({ '.beads/config.yaml': config, '.beads/issues.jsonl': issue('Old'), [path]: issue('New') });
  expect(await titleIn(repo)).toBe('New');
});

test.each([
  [DOLT, true],
  [{ ...DOLT, '.beads/config.yaml': 'export:\n  auto: true\n' }, false],
  [{ '.beads/config.yaml': 'export.auto: false\n' }, true],
  [{ '.beads/metadata.json': '{"database":"beads.db"}' }, false],
])('with %j, doubt about the export is %s, for people and agents alike', async (files, isDoubted) => {
  const repo = makeRepo({ ...files, '.beads/issues.jsonl': issue('Round totals') });
  const { problems } = await loadTracker(repo.workspace);
  expect(problems.map(({ code }) => code)).toEqual(isDoubted ? ['OLD_EXPORT'] : []);
  const { text } = await repo.preview('work on shop-1');
  expect([text.includes('Round totals'), text.includes('may be out of date')]).toEqual([true, isDoubted]);
});

test('a worktree’s redirect leads to the main checkout’s issues, and none leads out of the repository', async () => {
  const main = makeRepo({ '.beads/issues.jsonl': issue('Old') });
  main.git('worktree', 'add', '--quiet', '-b', 'other', 'trees/other');
  main.write({ '.beads/issues.jsonl': issue('New'), 'trees/other/.beads/redirect': '# shared\n../../.beads\n' });
  const worktree = new TestRepo(main.path('trees/other'));
  expect(await titleIn(worktree)).toBe('New');
  worktree.write({ '.beads/redirect': makeRepo({ '.beads/issues.jsonl': issue('Foreign') }).path('.beads') });
  await expect(titleIn(worktree)).rejects.toThrow('leads out of this repository');
});
