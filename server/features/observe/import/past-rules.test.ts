import { execFileSync } from 'node:child_process';
import { existsSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { allSources } from '#memory/catalog/sources';
import { TestAgent } from '#testing/agent';
import type { Files } from '#testing/checkout';
import { TestRepo } from '#testing/repo';
import { ClaudeTranscript, CodexTranscript } from '#testing/transcripts';
import { importSessions } from './import';

function gitOn(repo: TestRepo, day: string, ...args: string[]) {
  const time = `2026-${day.includes('T') ? day : `${day}T00`}:00:00Z`;
  execFileSync('git', args, { cwd: repo.root, env: { ...repo.env, GIT_COMMITTER_DATE: time, GIT_AUTHOR_DATE: time } });
}

function commitOn(repo: TestRepo, day: string, files: Files) {
  repo.write(files).git('add', '--all');
  gitOn(repo, day, 'commit', '--quiet', '--message', day);
}

function repoSince(day: string, files: Files) {
  const repo = new TestRepo();
  repo.git('init', '--quiet', '--initial-branch=main');
  commitOn(repo, day, files);
  return repo;
}

const sessionOn = (repo: TestRepo, day: string, branch = 'main') =>
  new ClaudeTranscript(repo, { at: `2026-${day}T12:00:00Z`, branch }).prompt('Go.');

/** For each session, the facts of each of its receipts. */
async function loadedBy(repo: TestRepo, ...sessions: (ClaudeTranscript | CodexTranscript)[]) {
  for (const session of sessions) session.save();
  expect((await importSessions(repo.workspace)).skipped).toEqual([]);
  return sessions.map(({ id }) =>
    new TestAgent(repo, 'claude', id).receipts.map(
      ({ via, facts }) => `${via}: ${facts.map(({ content }) => content).join(' ')}`,
    ),
  );
}

test('without their text in the transcript, rule files are as git had them at the time', async () => {
  const repo = repoSince('01-10', { 'CLAUDE.md': 'First.\n' });
  commitOn(repo, '01-20', { 'CLAUDE.md': 'Second.\n' });
  commitOn(repo, '01-30', { 'CLAUDE.md': 'Third.\n' });
  const sessions = ['01-05', '01-15', '01-25'].map((day) => sessionOn(repo, day));
  expect(await loadedBy(repo, ...sessions)).toEqual([[], ['host: First.'], ['host: Second.']]);
  expect(await loadedBy(repo, sessionOn(repo, '01-26'))).toEqual([['host: Second.']]);
});

test('they are those of its branch, also once that is merged and deleted', async () => {
  const repo = repoSince('01-10', { 'CLAUDE.md': 'Old.\n' });
  repo.git('branch', 'behind');
  repo.git('checkout', '--quiet', '-b', 'ahead');
  commitOn(repo, '01-12', { 'CLAUDE.md': 'New.\n' });
  repo.git('checkout', '--quiet', 'main');
  gitOn(repo, '01-20', 'merge', '--quiet', '--no-ff', '--no-edit', 'ahead');
  repo.git('branch', '--delete', 'ahead');
  const sessions = [
    sessionOn(repo, '01-15'),
    sessionOn(repo, '01-15', 'ahead'),
    sessionOn(repo, '01-25', 'behind'),
    sessionOn(repo, '01-25', 'unknown'),
  ];
  expect((await loadedBy(repo, ...sessions)).flat()).toEqual(['host: Old.', 'host: New.', 'host: Old.', 'host: New.']);
});

test('a branch has what it had before a rebase, and a session with no branch what was checked out', async () => {
  const repo = repoSince('01-10', { 'CLAUDE.md': 'Old.\n' });
  gitOn(repo, '01-11', 'branch', 'work');
  commitOn(repo, '01-12', { 'CLAUDE.md': 'New.\n' });
  gitOn(repo, '01-13', 'checkout', '--quiet', 'work');
  commitOn(repo, '01-14', { 'a.js': '' });
  gitOn(repo, '01-20', 'rebase', '--quiet', 'main');
  const sessions = [
    sessionOn(repo, '01-15', 'work'),
    sessionOn(repo, '01-15', 'HEAD'),
    sessionOn(repo, '01-21', 'HEAD'),
  ];
  expect((await loadedBy(repo, ...sessions)).flat()).toEqual(['host: Old.', 'host: Old.', 'host: New.']);
});

test('where git cannot tell the branch, only the rules that every branch had count', async () => {
  const repo = repoSince('01-10', { 'CLAUDE.md': '- Both.\n' });
  repo.git('checkout', '--quiet', '-b', 'work');
  commitOn(repo, '01-12', { 'CLAUDE.md': '- Both.\n- Only here.\n' });
  rmSync(repo.path('.git/logs'), { recursive: true });
  const sessions = ['work', 'HEAD', 'gone'].map((branch) => sessionOn(repo, '01-15', branch));
  expect((await loadedBy(repo, ...sessions)).flat()).toEqual(['host: Both. Only here.', 'host: Both.', 'host: Both.']);
});

test('a forgotten or rebased branch may have begun before the trunk gained a rule', async () => {
  const repo = repoSince('01-01', { 'CLAUDE.md': '- Old.\n' });
  repo.git('checkout', '--quiet', '-b', 'work');
  commitOn(repo, '01-11', { 'a.js': '' });
  repo.git('checkout', '--quiet', 'main');
  commitOn(repo, '01-12', { 'CLAUDE.md': '- Old.\n- New.\n' });
  gitOn(repo, '01-20', 'rebase', '--quiet', 'main', 'work');
  rmSync(repo.path('.git/logs'), { recursive: true });
  const sessions = ['01-12 gone', '01-15 gone', '01-15 work', '01-25 work', '01-25 other'].map((each) =>
    sessionOn(repo, ...each.split(' ')),
  );
  const [before, after] = ['host: Old.', 'host: Old. New.'];
  expect((await loadedBy(repo, ...sessions)).flat()).toEqual([before, before, before, after, after]);
});

test('a rule does not count while its rewording may have been waiting for a commit', async () => {
  const repo = repoSince('01-10', { 'CLAUDE.md': '- Kept.\n- First.\n' });
  commitOn(repo, '01-12T13', { 'CLAUDE.md': '- Kept.\n- Second.\n' });
  commitOn(repo, '01-20', { 'CLAUDE.md': '- Kept.\n- Third.\n' });
  repo.write({ 'CLAUDE.md': '- Kept.\n- Fourth.\n' });
  const loaded = async (...sessions) => (await loadedBy(repo, ...sessions)).flat().map((text) => text.slice(6));
  const editOn = (day) => sessionOn(repo, day).edit('CLAUDE.md');
  expect(
    await loaded(sessionOn(repo, '01-11'), sessionOn(repo, '01-12'), editOn('01-14'), sessionOn(repo, '01-15')),
  ).toEqual(['Kept. First.', 'Kept.', 'Kept. Second.', 'Kept.']);
  expect(await loaded(sessionOn(repo, '01-16'), editOn('01-21'))).toEqual(['Kept.', 'Kept. Third.']);
  expect(await loaded(sessionOn(repo, '01-22'))).toEqual(['Kept.']);
});

test('links, imports, deeper files and scoped rules are followed, and all come again after compaction', async () => {
  const repo = repoSince('01-10', {
    'AGENTS.md': 'Root.\n\n@docs/more.md\n',
    'docs/more.md': 'More.\n',
    'src/CLAUDE.md': 'Deeper.\n',
    '.claude/rules/sql.md': '---\npaths: ["**/*.sql"]\n---\nScoped.\n',
  });
  commitOn(repo.link('CLAUDE.md', 'AGENTS.md'), '01-11', {});
  repo.git('rm', '--quiet', '-r', '.');
  commitOn(repo, '01-20', {});
  const session = sessionOn(repo, '01-15').read('src/a.js').read('db/a.sql').compact().read('src/a.js');
  const [root, deeper] = ['host: Root. More.', 'host: Deeper.'];
  expect(await loadedBy(repo, session)).toEqual([[root, deeper, 'host: Scoped.', root, deeper]]);
});

test('a file that has not been written since counts, though git never had it', async () => {
  const repo = repoSince('01-10', { 'a.js': '' }).write({ 'CLAUDE.local.md': 'Mine.\n' });
  utimesSync(repo.path('CLAUDE.local.md'), new Date('2026-01-15'), new Date('2026-01-15'));
  expect(await loadedBy(repo, sessionOn(repo, '01-12'), sessionOn(repo, '01-20'))).toEqual([[], ['host: Mine.']]);
});

test("a transcript's own text comes first, and its facts have the catalog's ids", async () => {
  const repo = repoSince('01-10', { 'CLAUDE.md': 'Kept.\n', 'src/CLAUDE.md': 'Deeper.\n', 'AGENTS.md': 'In git.\n' });
  const claude = sessionOn(repo, '01-15').instructions({ 'CLAUDE.md': 'Kept.\n\nTried out.' }).read('src/a.js');
  const codex = new CodexTranscript(repo)
    .begin()
    .instructions('Mine.\n\n--- project-doc ---\n\nAs told.')
    .prompt('Go.');
  expect(await loadedBy(repo, claude, codex)).toEqual([['host: Kept. Tried out.'], ['host: As told.']]);
  const [{ facts }] = new TestAgent(repo, 'claude', claude.id).receipts;
  expect((await repo.facts()).map(({ id }) => id)).toContain(facts[0].id);
});

test('Codex runs several files together, so they are taken from git, less what its text lacks', async () => {
  const repo = repoSince('01-10', { 'AGENTS.md': 'Root.\n\nTaken out.\n', 'src/AGENTS.md': 'Deeper.\n' });
  const codex = new CodexTranscript(repo, { cwd: repo.path('src') })
    .begin()
    .instructions('Root.\n\nDeeper.')
    .prompt('Go.');
  await loadedBy(repo, codex);
  const [{ facts }] = new TestAgent(repo, 'codex', codex.id).receipts;
  expect(facts.map(({ source }) => source)).toEqual(['AGENTS.md', 'src/AGENTS.md']);
});

test('a rule file in lower case is a source, and was loaded where the disk ignores case', async () => {
  const repo = repoSince('01-10', { '.claude/claude.md': 'Ours.\n', 'docs/claude.md': 'A page.\n' });
  expect(allSources((await repo.workspace.memory()).catalog).map(({ path }) => path)).toEqual(['.claude/claude.md']);
  // A link stands in for such a disk.
  if (!existsSync(repo.path('.claude/CLAUDE.md'))) symlinkSync('claude.md', repo.path('.claude/CLAUDE.md'));
  expect(await loadedBy(repo, sessionOn(repo, '01-15'))).toEqual([['host: Ours.']]);
});
