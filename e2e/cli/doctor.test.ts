import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { diagnose } from '#features/admin/setup/doctor/doctor';
import { checkNode } from '#features/admin/setup/doctor/machine';
import { logHookProblem } from '#features/observe/agents/hook-log';
import { doctorReport } from '#shared/doctor';
import { BUILT_CLI, Checkout } from '#testing/checkout';
import { barePath, forgetHostFolders, NO_BUILT_IN_SQLITE, pathWithPrograms } from '#testing/programs';
import { makeRepo, TestRepo } from '#testing/repo';
import { SHOP } from '#testing/shop';

beforeEach(forgetHostFolders);

const byId = ({ checks }) => Object.fromEntries(checks.map((check) => [check.id, check]));
const checksOf = async (repo: TestRepo) => byId(await diagnose(repo.workspace));

test('after an install every check passes, until the programs leave PATH', () => {
  const repo = makeRepo(SHOP);
  const env = { PATH: pathWithPrograms() };
  repo.run(['install', 'claude'], { env });
  const report = doctorReport.parse(JSON.parse(repo.run(['doctor', '--json'], { env }).stdout));
  expect(report.checks.filter(({ status }) => status !== 'ok')).toEqual([]);
  expect(byId(report).hooks.message).toBe('Claude Code (project)');
  expect(repo.run(['doctor'], { env: { PATH: barePath() } })).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/ctxkit is not on PATH\.\n.*npm install --global/),
  });
});

test.each(['claude', 'gemini'])(
  'in a subfolder, where %s runs no project hooks, the remedy is named and works',
  (host) => {
    const repo = makeRepo(SHOP);
    const options = { env: { PATH: pathWithPrograms() }, cwd: 'src' };
    const remedy = `ctxkit install ${host} --global`;
    const hooks = () => byId(JSON.parse(repo.run(['doctor', '--json'], options).stdout)).hooks;
    expect(repo.run(['install', host], options).stdout).toContain(remedy);
    expect(hooks()).toMatchObject({ status: 'warning', hint: expect.stringContaining(remedy) });
    repo.run(['install', host, '--global'], options);
    expect(hooks()).toMatchObject({ status: 'ok', details: [] });
  },
);

test('it knows the hooks and servers of Copilot CLI and OpenCode, and names a broken file', async () => {
  const repo = makeRepo(SHOP);
  vi.stubEnv('PATH', pathWithPrograms());
  repo.run(['install', 'copilot']);
  repo.run(['install', 'opencode', '--global']);
  const fine = { status: 'ok', message: 'Copilot CLI (project), OpenCode (global)' };
  expect(await checksOf(repo)).toMatchObject({ hooks: fine, mcp: fine });
  const path = '.github/hooks/ctxkit.json';
  repo.write({ [path]: `<<<<<<< HEAD\n${repo.read(path)}` });
  expect((await checksOf(repo)).hooks.message).toContain(`${path} is not valid JSON`);
});

/** `doctor` from a copy of the built package that has no add-on, but for what `files` put there. */
function doctorOfCopy(nodeFlags: string[], files = {}) {
  const [repo, copy] = [makeRepo(SHOP), new Checkout()];
  cpSync(dirname(BUILT_CLI), copy.path('dist'), { recursive: true });
  copy.write({ 'package.json': '{}', ...files });
  const args = [...nodeFlags, copy.path('dist/ctxkit.cjs'), 'doctor', '--json'];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: repo.root,
    env: repo.env,
    encoding: 'utf8',
  });
  return { copy, status, stderr, ...byId(JSON.parse(stdout)) };
}

test('an add-on that does not load is named, with the command that mends it', () => {
  const { copy, status, sqlite, git, sources } = doctorOfCopy(NO_BUILT_IN_SQLITE, {
    'node_modules/better-sqlite3/build/Release/better_sqlite3.node': 'another Node',
  });
  expect(status).toBe(1);
  expect(sqlite.message).toMatch(/did not load: .*better_sqlite3\.node/);
  expect(sqlite.hint).toContain(`\`npm run install\` in ${copy.path('node_modules/better-sqlite3')}`);
  expect([git.status, sources.message]).toEqual(['ok', 'Not checked.']);
});

test('an add-on that npm dropped is named, with what it needs', () => {
  expect(doctorOfCopy(NO_BUILT_IN_SQLITE).sqlite).toMatchObject({
    message: 'The SQLite add-on is not installed.',
    hint: expect.stringMatching(/Node 22\.16 or later.*C\+\+ compiler/),
  });
});

const hasOwnSqlite = /^(22\.(1[6-9]|[2-9]\d)|2[4-9]|[3-9]\d)\./.test(process.versions.node);
test.runIf(hasOwnSqlite)('a Node with its own SQLite needs no add-on, and warns of nothing', () => {
  expect(doctorOfCopy([])).toMatchObject({ stderr: '', sqlite: { status: 'ok' }, sources: { status: 'ok' } });
});

test('each fault is named, and stops no other check', async () => {
  const repo = makeRepo({ '.ctx': 'gotchas: [unclosed\n', '.codex/hooks.json': '{' });
  repo.write({ '.git/ctxkit': 'a file' });
  logHookProblem(repo.workspace.repository, 'The input was empty.');
  expect(await checksOf(repo)).toMatchObject({
    state: { status: 'error', message: expect.stringContaining('cannot be written') },
    sources: { status: 'error', details: [expect.stringMatching(/^\.ctx:\d/)] },
    hooks: { status: 'error', message: expect.stringContaining('.codex/hooks.json is not valid JSON') },
    hook_log: { status: 'warning', details: [expect.stringContaining('The input was empty.')] },
  });
  expect(['20.9.0', '20.19.0', '100.0.0'].map((version) => checkNode(version).status)).toEqual(['error', 'ok', 'ok']);
});

test('a new folder gets warnings that say what to do next', async () => {
  const { git, sources, hooks, mcp } = await checksOf(new TestRepo());
  expect([git, sources, hooks, mcp].map(({ status }) => status)).toEqual(Array(4).fill('warning'));
  expect(hooks.hint).toContain('ctxkit install claude');
});

test('the plugin counts, and so do a partial install, hooks switched off and another ctxkit on PATH', async () => {
  vi.stubEnv('PATH', pathWithPrograms());
  const repo = makeRepo({ '.claude/settings.json': '{ "enabledPlugins": { "ctxkit@ctxkit": true } }' });
  expect((await checksOf(repo)).mcp).toMatchObject({ status: 'ok', message: 'Claude Code (plugin)' });

  repo.write({ '.codex/hooks.json': '{ "hooks": { "Stop": [{ "hooks": [{ "command": "ctxkit hook codex" }] }] } }' });
  expect(await checksOf(repo)).toMatchObject({
    hooks: { message: expect.stringContaining('lacks SessionStart'), hint: 'Run `ctxkit install codex`.' },
    mcp: { message: 'Codex (project) lacks the MCP server.' },
  });

  const other = new Checkout().link('ctxkit', process.execPath);
  vi.stubEnv('PATH', `${other.root}:${process.env.PATH}`);
  expect((await checksOf(repo)).hooks.message).toContain(`Agents run ${join(other.root, 'ctxkit')}`);

  repo.write({ '.claude/settings.local.json': '{ "disableAllHooks": true }' });
  expect((await checksOf(repo)).hooks.hint).toContain('disableAllHooks');
});
