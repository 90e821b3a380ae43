import { execFileSync } from 'node:child_process';
import { existsSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { makeRepo, TestRepo } from '#testing/repo';
import { scratchFolder } from '#testing/sandbox';
import { bytes, emptyFiles, MARKER, snap } from '#testing/snapshot';

async function stateOf(repo: TestRepo) {
  const lines = (await snap(repo)).section('Git State').split('\n').slice(0, 5);
  return lines.map((line) => line.split('`')[1]);
}

function cloneOf(origin: TestRepo) {
  const clone = new TestRepo();
  clone.git('clone', '--quiet', origin.root, '.');
  return clone;
}

test('an unborn branch is named, with the upstream that cloning an empty remote gives it', async () => {
  const empty = new TestRepo();
  empty.git('init', '--quiet', '--initial-branch=main');
  expect(await stateOf(empty)).toEqual(['main', 'unborn', 'not configured', 'not available', 'clean']);
  expect((await snap(empty)).section('Recent Commits')).toBe('No commits.');
  expect(await stateOf(cloneOf(empty))).toEqual(['main', 'unborn', 'origin/main', 'not available', 'clean']);
});

test('the distance comes from local refs, and is not available without them', async () => {
  const origin = makeRepo();
  const clone = cloneOf(origin);
  origin.commit('Theirs').commit('Theirs again');
  expect((await stateOf(clone)).slice(2, 4)).toEqual(['origin/main', '0 / 0']);
  clone.commit('Ours').git('fetch', '--quiet');
  expect((await stateOf(clone)).slice(2, 4)).toEqual(['origin/main', '1 / 2']);
  clone.git('update-ref', '-d', 'refs/remotes/origin/main');
  expect((await stateOf(clone)).slice(2, 4)).toEqual(['origin/main', 'not available']);
  clone.git('checkout', '--quiet', '--detach');
  expect((await stateOf(clone)).slice(0, 3)).toEqual(['detached', clone.git('rev-parse', 'HEAD'), 'not configured']);
});

test('a configured upstream is named even when its remote is not set up', async () => {
  const repo = makeRepo();
  const branch = repo.git('branch', '--show-current');
  repo.git('config', `branch.${branch}.remote`, 'origin');
  expect((await stateOf(repo))[2]).toBe('not configured');
  repo.git('config', `branch.${branch}.merge`, 'refs/heads/main');
  expect((await stateOf(repo)).slice(2, 4)).toEqual(['origin/main', 'not available']);
});

test('changes are listed by path, tracked or not, and a name stays on its line', async () => {
  const repo = makeRepo({ 'old.ts': 'one\n', 'edited.ts': 'two\n' });
  expect((await snap(repo)).section('Working Tree Changes')).toBe('No changes.');
  repo.write({ 'edited.ts': 'three\n', 'a`\n## b': '' }).git('mv', 'old.ts', 'nü.ts');
  expect((await snap(repo)).section('Working Tree Changes').split('\n')).toEqual([
    '- `?? a\\x60\\x0a## b`',
    '- ` M edited.ts`',
    '- `R  old.ts -> nü.ts`',
  ]);
  expect((await stateOf(repo))[4]).toBe('dirty');
});

test('100 changes are listed, and no more', async () => {
  const repo = makeRepo().write(emptyFiles(100, (number) => number));
  const whole = await snap(repo);
  expect(whole.codes('Working Tree Changes')).toEqual([]);
  const cut = await snap(repo.write({ last: '' }));
  expect(cut.section('Working Tree Changes')).toBe(`${whole.section('Working Tree Changes')}\n${MARKER}`);
  expect(cut.codes('Working Tree Changes')).toEqual(['truncated']);
});

test('changes stop at 4 KiB', async () => {
  const repo = makeRepo().write(emptyFiles(31, (number) => number.padEnd(120, 'x')));
  const whole = await snap(repo.write({ ['z'.repeat(121)]: '' }));
  expect([bytes(whole.section('Working Tree Changes')), whole.codes('Working Tree Changes')]).toEqual([4096, []]);
  rmSync(repo.path('z'.repeat(121)));
  const cut = await snap(repo.write({ ['z'.repeat(122)]: '' }));
  expect(cut.section('Working Tree Changes')).toMatch(new RegExp(`0030x+\`\n${MARKER}$`));
  expect(cut.codes('Working Tree Changes')).toEqual(['truncated']);
});

test('the last eight commits are listed', async () => {
  const repo = makeRepo();
  for (let number = 2; number <= 8; number++) repo.commit(`Step ${number}`);
  expect((await snap(repo)).section('Recent Commits')).toMatch(/^- `[\da-f]{12}` · \d{4}-\S+ · Step 8\n[^]*· Start$/);
  const lines = (await snap(repo.commit('Step 9'))).section('Recent Commits').split('\n');
  expect(lines.map((line) => line.at(-1)).join('')).toBe('98765432');
});

test('git may print 16 MiB, and more is an error', async () => {
  const repo = makeRepo();
  const frame = repo.git('log', '--format=%H %cI x').length;
  const withSize = (size: number) => {
    repo.write({ '.git/message': 'x'.repeat(size - frame) });
    repo.git('commit', '--quiet', '--amend', '--allow-empty', '--file=.git/message');
    return snap(repo);
  };
  expect((await withSize(2 ** 24)).codes('Recent Commits')).toEqual(['section_omitted']);
  await expect(withSize(2 ** 24 + 1)).rejects.toThrow('git log printed more than can be read.');
});

test('no program that the repository names is run, and the caller’s GIT_DIR changes nothing', async () => {
  const repo = makeRepo({ '.gitattributes': '*.txt filter=mark\n', 'a.txt': 'one\n' });
  const before = await snap(repo);
  const mark = join(scratchFolder(), 'ran');
  repo.git('config', 'filter.mark.clean', `touch ${mark}; cat`);
  repo.git('config', 'core.fsmonitor', `touch ${mark}; false`);
  utimesSync(repo.path('a.txt'), 1, 1);
  vi.stubEnv('GIT_DIR', makeRepo().path('.git'));
  expect((await snap(repo)).context).toBe(before.context);
  expect(existsSync(mark)).toBe(false);
  expect(repo.git('status', '--porcelain')).toBe('');
  expect(existsSync(mark)).toBe(true);
});

test.each([
  { '.gitconfig': '[core]\nexcludesFile = ~/ignore\n', ignore: '*.log\n' },
  { '.config/git/ignore': '*.log\n' },
])('a file that the user’s own ignore list hides is no change: %j', async (files) => {
  const repo = makeRepo().write({ 'new.log': '', 'new.ts': '' });
  vi.stubEnv('XDG_CONFIG_HOME', join(repo.home, '.config'));
  new TestRepo(repo.home).write(files);
  expect((await snap(repo)).section('Working Tree Changes')).toBe('- `?? new.ts`');
});

test('a filter of the user’s own is not run for a repository that asks for it', async () => {
  const repo = makeRepo({ '.gitattributes': '*.txt filter=mark\n', 'a.txt': 'one\n' });
  const mark = join(scratchFolder(), 'ran');
  new TestRepo(repo.home).write({ '.gitconfig': `[filter "mark"]\nclean = "touch ${mark}; cat"\n` });
  utimesSync(repo.path('a.txt'), 1, 1);
  expect([(await snap(repo)).section('Working Tree Changes'), existsSync(mark)]).toEqual(['No changes.', false]);
});

test('another user’s repository is read once safe.directory trusts it', async () => {
  const repo = makeRepo();
  // Only root could give the folder away, so git is started with its own switch for testing this.
  const git = execFileSync('sh', ['-c', 'command -v git']).toString().trim();
  const bin = scratchFolder();
  writeFileSync(join(bin, 'git'), `#!/bin/sh\nGIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec "${git}" "$@"\n`, { mode: 0o755 });
  vi.stubEnv('PATH', `${bin}:${process.env.PATH}`);
  await expect(snap(repo)).rejects.toMatchObject({ code: 'GIT_REFUSED' });
  new TestRepo(repo.home).write({ '.gitconfig': `[safe]\ndirectory = ${repo.root}\n` });
  expect((await snap(repo)).section('Working Tree Changes')).toBe('No changes.');
  new TestRepo(repo.home).write({ '.gitconfig': '' });
  for (const [name, value] of Object.entries({ COUNT: '1', KEY_0: 'safe.directory', VALUE_0: '*' }))
    vi.stubEnv(`GIT_CONFIG_${name}`, value);
  expect((await snap(repo)).section('Working Tree Changes')).toBe('No changes.');
});
