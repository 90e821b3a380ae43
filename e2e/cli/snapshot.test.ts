import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { BUILT_CLI, Checkout } from '#testing/checkout';
import { connectMcp } from '#testing/programs';
import { scratchFolder } from '#testing/sandbox';

const FILES = { 'AGENTS.md': '# Shop\n\n- Keep money in cents.\n', 'src/main.ts': '' };

function projectContext(repo: Checkout, args: string[], env = {}) {
  const program = join(dirname(BUILT_CLI), 'project-context.cjs');
  const options = { cwd: repo.root, env: { ...repo.env, ...env } };
  return spawnSync(process.execPath, [program, ...args], { ...options, encoding: 'utf8' });
}

function everythingIn(folder: string) {
  return readdirSync(folder, { recursive: true }).map((name) => [name, statSync(join(folder, name)).mtimeMs]);
}

test('both programs and the MCP tool give the same bytes, and only --session writes', async () => {
  const repo = new Checkout().init(FILES);
  const before = [repo.root, repo.home].map(everythingIn);
  const { stdout, stderr, status } = projectContext(repo, ['--repo', repo.root]);
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout).toContain('Keep money in cents.');
  expect(repo.run(['snapshot'], { cwd: 'src', env: { CTXKIT_SESSION_ID: 'one' } }).stdout).toBe(stdout);
  expect(repo.run(['snapshot', '--json']).stdout).toBe(
    projectContext(repo, [`--repo=${repo.root}`, '--format=json']).stdout,
  );
  expect([repo.root, repo.home].map(everythingIn)).toEqual(before);

  expect((await (await connectMcp(repo)).call('snapshot')).text).toBe(stdout);
  expect(repo.run(['snapshot', '--session', 'one'])).toMatchObject({
    stdout,
    stderr: expect.stringMatching(/^Receipt: rcpt_/),
  });
  expect(repo.json('usage', '--session', 'one').bundles.receipts).toHaveLength(1);
});

test('project-context redacts secrets, and skips what is under never_read', () => {
  const token = `ghp_${'a1B2c3D4e5'.repeat(3)}a1B2c3`;
  const hidden = { '.ctx': 'ignore: { never_read: [Makefile] }\n', Makefile: 'walrus:\n' };
  const repo = new Checkout().init({ ...FILES, ...hidden, 'README.md': `Deploy with ${token} only.\n` });
  const { stdout } = projectContext(repo, ['--repo', repo.root, '--format', 'json']);
  expect(JSON.parse(stdout).sources.map(({ content }) => content)).toEqual([
    FILES['AGENTS.md'],
    'Deploy with [REDACTED] only.\n',
  ]);
  expect(stdout).not.toMatch(/ghp_|walrus/);
});

test('JSON takes any folder of the working tree, through links too', () => {
  const repo = new Checkout().init(FILES).link('link', 'src');
  const { repository } = JSON.parse(projectContext(repo, ['--repo', repo.path('link'), '--format', 'json']).stdout);
  expect(repository).toEqual({ canonical_root: repo.root, requested_path: repo.path('src') });
  expect(projectContext(repo, ['--version'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^project-context \d/),
  });
});

test('a refusal exits 2 and a failure 1, with one line on stderr and nothing on stdout', () => {
  const repo = new Checkout().init(FILES).link('self', '.');
  const bare = new Checkout();
  bare.git('init', '--quiet', '--bare');
  const json = ['--format', 'json'];
  const expectFailure = (status: number, args: string[], cause: string, env = {}) => {
    const result = projectContext(repo, args, env);
    expect([result.status, result.stdout], cause).toEqual([status, '']);
    expect(result.stderr).toMatch(new RegExp(`^error: .*${cause}.*\n$`));
  };
  expectFailure(2, [], '--repo is required');
  expectFailure(2, ['--repo', '.', ...json], 'absolute');
  expectFailure(2, ['--repo', repo.path('src')], 'canonical root');
  expectFailure(2, ['--repo', repo.path('self')], 'canonical root');
  expectFailure(2, ['--repo', repo.path('AGENTS.md'), ...json], 'not a folder');
  expectFailure(2, ['--repo', scratchFolder(), ...json], 'not in a git working tree');
  expectFailure(2, ['--repo', bare.root, ...json], 'not in a git working tree');
  expectFailure(2, ['--repo', repo.root, '--path', repo.path('src')], 'must be relative');
  expectFailure(2, ['--repo', repo.root, '--focus', 'x'.repeat(1025)], 'at most 1024 characters');
  expect(projectContext(repo, ['--repo', repo.root, '--focus', '🙂'.repeat(1024)]).status).toBe(0);
  expectFailure(2, ['--repo', repo.root, '--format', 'xml'], 'format');
  expectFailure(2, ['--repo', repo.root, '--session', 'one'], 'unknown option');
  for (const flag of ['--repo', '--focus', '--path', '--format'])
    expectFailure(2, [flag, 'json', flag, 'json'], `${flag} may be given only once`);

  expectFailure(1, ['--repo', repo.root], 'git was not found', { PATH: scratchFolder() });
  repo.write({ '.git/index': 'broken' });
  expectFailure(1, ['--repo', repo.root, ...json], 'git status failed');
});
