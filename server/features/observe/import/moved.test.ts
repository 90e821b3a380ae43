import { cpSync, renameSync, rmSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { listSessions } from '#memory/ledger/reports/sessions';
import { TestAgent } from '#testing/agent';
import { makeRepo, TestRepo } from '#testing/repo';
import { ClaudeTranscript, CodexTranscript, GeminiTranscript } from '#testing/transcripts';
import { listOutcomes } from '../rules/rules';
import { importSessions } from './import';

const FILES = { 'CLAUDE.md': '- Never edit `gen/**`.\n', 'src/a.js': 'a\n' };
const CODE = 'export const total = 1;';

const soon = (repo: TestRepo, options = {}) => ({
  at: new Date(Date.now() - 1000).toISOString(),
  cwd: repo.root,
  ...options,
});
const imported = async ({ workspace }: TestRepo) => {
  expect((await importSessions(workspace)).skipped).toEqual([]);
  return listSessions(workspace.ledger, { limit: 100, offset: 0 })
    .sessions.map(({ id }) => id)
    .sort();
};
const idsOf = (...sessions: { id: string }[]) => sessions.map(({ id }) => id).sort();

/** The disk's clock is coarse, so the move is set apart from what comes before and after. */
async function moved(repo: TestRepo, move: (from: string, to: string) => void = renameSync) {
  repo.workspace.close();
  await setTimeout(20);
  move(repo.root, `${repo.root}-moved`);
  await setTimeout(20);
  return new TestRepo(`${repo.root}-moved`);
}

test('sessions from before the moves that the ledger saw are imported, with their files', async () => {
  const repo = makeRepo(FILES);
  await importSessions(repo.workspace);
  const claude = new ClaudeTranscript(repo).prompt('Go.').instructions({ 'CLAUDE.md': FILES['CLAUDE.md'] });
  claude
    .edit('gen/api.js')
    .run(`cd ${repo.path('src')} && cat a.js`)
    .save();
  const others = [new CodexTranscript(repo, { cwd: repo.path('src') }), new GeminiTranscript(repo)];
  for (const session of others) session.begin().prompt('Go.').save();
  const between = await moved(repo);
  expect(between.workspace.ledger).toBeDefined();
  const later = new ClaudeTranscript(repo, { cwd: between.root }).prompt('Go.').save();
  const now = await moved(between);
  expect(await imported(now)).toEqual(idsOf(claude, later, ...others));
  const { repo_path, events } = new TestAgent(now, 'claude', claude.id).detail;
  expect([repo_path, events.at(-1).payload.files]).toEqual([now.root, ['src/a.js']]);
  expect((await listOutcomes(now.workspace, { limit: 9, offset: 0 })).outcomes).toMatchObject([
    { reason: 'gen/api.js was edited.' },
  ]);
});

test.each(['is there', 'is gone too'])('not those of a repository that took its place and %s', async (fate) => {
  const repo = makeRepo(FILES);
  await importSessions(repo.workspace);
  const own = new ClaudeTranscript(repo).prompt('Go.').save();
  const now = await moved(repo);
  now.git('init', '--quiet', repo.root);
  await setTimeout(20);
  new ClaudeTranscript(repo, { at: new Date().toISOString() }).prompt('Go.').save();
  if (fate !== 'is there') rmSync(repo.root, { recursive: true });
  expect(await imported(now)).toEqual([own.id]);
});

test('nor those of the repository that it is a copy of', async () => {
  const repo = makeRepo(FILES);
  await importSessions(repo.workspace);
  await setTimeout(20);
  new ClaudeTranscript(repo).prompt('Go.').save();
  expect(await imported(await moved(repo, (from, to) => cpSync(from, to, { recursive: true })))).toEqual([]);
});

test.each(['a file', 'a commit'])('a move from before the ledger shows by %s that a session left', async (trace) => {
  const [repo, other] = [makeRepo(FILES), makeRepo(FILES)];
  const command = 'git commit -am "Add the total"';
  const own = new ClaudeTranscript(repo, soon(repo, { cwd: repo.path('src') })).prompt('Go.').edit('a.js', CODE);
  repo.write({ 'src/a.js': CODE });
  if (trace === 'a commit') {
    repo.git('commit', '--quiet', '-am', 'Add the total');
    repo.write({ 'src/a.js': 'Written since.' });
    own.run(command);
  }
  own.save();
  const quiet = new CodexTranscript(repo, soon(repo)).begin().prompt('Only read.').save();
  new ClaudeTranscript(repo, soon(other, { at: '2026-01-01' }))
    .prompt('Go.')
    .edit('src/a.js', CODE)
    .run(command)
    .save();
  new ClaudeTranscript(repo, soon(other)).prompt('Go.').edit('src/a.js', 'export const other = 2;').run(command).save();
  rmSync(other.root, { recursive: true });
  expect(await imported(await moved(repo))).toEqual(idsOf(own, quiet));
});

test.each([
  ['a new project', '2090-01-01', 0],
  ['a new clone', '2020-01-01', 1],
])('%s in a folder that had sessions has them only if its history is older', async (_kind, date, count) => {
  const repo = makeRepo(FILES);
  new ClaudeTranscript(repo).prompt('Go.').save();
  await moved(repo);
  const next = new TestRepo(repo.root).init(FILES);
  next.git('commit', '--quiet', '--amend', '--no-edit', `--date=${date}T00:00:00Z`);
  expect(await imported(next)).toHaveLength(count);
});
