import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { beforeEach, expect, test, vi } from 'vitest';
import { claude } from '#hosts/claude/host';
import { findHost, HOSTS } from '#hosts/registry';
import { findRepository } from '#memory/workspace/repository';
import { packagePath, VERSION } from '#platform/package';
import { forgetHostFolders } from '#testing/programs';
import { makeRepo, TestRepo } from '#testing/repo';
import { scratchFolder } from '#testing/sandbox';
import { SHOP } from '#testing/shop';
import { checkHookSpeed } from './doctor/speed';
import { hookGroup, warmGroup } from './hook-entries';
import { HostFiles } from './host-files';
import { install, uninstall } from './install';
import { packagedHooks } from './packaged';

const HOST_NAMES = HOSTS.filter(({ install: { template } }) => !template).map(({ name }) => name);
const WHOLE_FILE_HOSTS = HOSTS.filter(({ install: { template } }) => template);

beforeEach(forgetHostFolders);

const inputFor = (host: HostName, options: object) => ({ host, global: false, dry_run: false, ...options });
const add = (repo: TestRepo, host: HostName, options = {}) =>
  install(findRepository(repo.root), inputFor(host, options), () => repo.workspace);
const remove = (repo: TestRepo, host: HostName, options = {}) =>
  uninstall(findRepository(repo.root), inputFor(host, options));
const changes = (repo: TestRepo) => repo.git('status', '--porcelain', '--untracked-files=all');

const FOREIGN_HOOKS = `{
\t"someday": [1,2,  3],
\t"hooks": {
\t\t"SessionStart": [
\t\t\t{ "matcher": "startup", "hooks": [{ "type": "command", "command": "./greet.sh" }] }
\t\t]
\t}
}
`;
const FOREIGN = {
  '.claude/settings.json': FOREIGN_HOOKS,
  '.mcp.json': '\uFEFF{\r\n  "mcpServers": {\r\n    "db": { "command": "db-mcp" }\r\n  }\r\n}',
  '.codex/hooks.json': FOREIGN_HOOKS,
  '.codex/config.toml': '# Chosen in March.\nmodel = "small"\n\n[mcp_servers.db]\ncommand = "db-mcp" # local',
  '.gemini/settings.json': FOREIGN_HOOKS.replace('{', '{\n\t// Agreed by the team.'),
};

test.each(HOST_NAMES)('%s: ours appears once and then goes, and foreign bytes survive', async (host) => {
  const repo = makeRepo({ ...SHOP, ...FOREIGN });
  const first = await add(repo, host);
  expect(first.index).toEqual({ sources: 3, facts: 9 });
  expect((await add(repo, host)).files.map(({ action }) => action)).toEqual(first.files.map(() => 'unchanged'));

  const { hooks, mcp } = findHost(host).install.project;
  expect(repo.read(hooks).match(/"command": ".*ctxkit hook/g)).toHaveLength(
    Object.keys(findHost(host).install.hooks).length,
  );
  expect(repo.read(hooks)).not.toContain('mcp_tool');
  expect(repo.read(hooks)).toContain('{ "type": "command", "command": "./greet.sh" }');
  expect(repo.read(mcp).split('ctxkit-mcp')).toHaveLength(2);
  for (const { path } of first.files) expect(repo.read(path)).not.toMatch(/["' ]\/(?!dev\/null)\w+\//);
  expect(readdirSync(repo.home)).toEqual([]);

  remove(repo, host);
  expect(changes(repo)).toBe('');
});

test.each(WHOLE_FILE_HOSTS)('$name: its file comes and goes whole, beside the team’s own', async (host) => {
  const repo = makeRepo({
    '.github/hooks/audit.json': FOREIGN_HOOKS,
    '.github/mcp.json': FOREIGN['.mcp.json'],
    'opencode.json': '{ // Ours.\n}',
  });
  const { hooks, mcp } = host.install.project;
  const first = await add(repo, host.name);
  expect(new HostFiles(host, repo.root).hookedEvents()).toEqual(Object.keys(host.install.hooks));
  expect(repo.read(mcp)).toContain('ctxkit-mcp');
  expect((await add(repo, host.name)).files.map(({ action }) => action)).toEqual(first.files.map(() => 'unchanged'));

  const current = repo.read(hooks);
  repo.write({ [hooks]: current.replaceAll('Stop', 'Halt') });
  await add(repo, host.name);
  expect(repo.read(hooks)).toBe(current);
  remove(repo, host.name);
  expect(changes(repo)).toBe('');

  await add(repo, host.name, { global: true });
  expect(readFileSync(host.install.global().hooks, 'utf8')).toBe(current);
  remove(repo, host.name, { global: true });
  expect(
    Object.values(host.install.global()).filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile()),
  ).toEqual([]);
  expect(changes(repo)).toBe('');
});

test.each(WHOLE_FILE_HOSTS)('$name: a file that the user has taken over is kept', async (host) => {
  const { hooks } = host.install.project;
  const repo = makeRepo({ [hooks]: packagedHooks(host.install.template).replace(/^.*Delete this line.*\n/m, '') });
  expect((await add(repo, host.name)).warnings).toEqual([`${hooks} is a file of your own, so it was kept`]);
  expect(remove(repo, host.name).warnings).toHaveLength(1);
  expect(changes(repo)).toBe('');
});

test('a dry run names the files and writes none', async () => {
  const repo = makeRepo();
  const { files, next_steps } = await add(repo, 'codex', { dry_run: true });
  expect(files).toContainEqual({ path: '.codex/config.toml', action: 'created' });
  expect(next_steps.join()).toContain('/hooks');
  expect(readdirSync(repo.root)).toEqual(['.git']);
});

test('it says to commit only what it has changed in the project', async () => {
  const repo = makeRepo();
  const saysCommit = async (more = {}) => (await add(repo, 'claude', more)).next_steps.join().includes('Commit');
  expect([await saysCommit(), await saysCommit(), await saysCommit({ global: true })]).toEqual([true, false, false]);
});

test('each host gets timeouts in its own unit', () => {
  expect(HOST_NAMES.map((host) => hookGroup(findHost(host), 'SessionStart').hooks[0].timeout)).toEqual([
    10, 10, 10_000,
  ]);
});

test.each([
  ['claude', '.mcp.json', '{\n  "mcpServers": {},\n}', /\.mcp\.json is not valid JSON at line 3/],
  ['claude', '.claude/settings.json', '{ // no comments here\n}', /not valid JSON at line 1/],
  ['claude', '.claude/settings.json', '{ "hooks": { "Stop": {} } }', /should hold a list at "hooks.Stop"/],
  ['claude', '.mcp.json', Buffer.from('{}', 'utf16le'), /has NUL bytes/],
  ['gemini', '.gemini/settings.json', '[]', /should hold an object/],
  ['gemini', '.gemini', 'a file', /a file in place of its folder/],
  ['codex', '.codex/config.toml', 'model = "a"\nmodel', /not valid TOML at line 2/],
  ['codex', '.codex/config.toml', 'mcp_servers = { db = { command = "x" } }', /cannot edit/],
] as const)('%s: a bad %s is refused, and no file changes', async (host, path, content, message) => {
  const repo = makeRepo({ [path]: content });
  await expect(add(repo, host)).rejects.toThrow(message);
  expect(changes(repo)).toBe('');
});

test('a project install follows no link out of the project', async () => {
  const [repo, outside] = [makeRepo(), scratchFolder()];
  await expect(add(repo.link('.claude', outside), 'claude')).rejects.toThrow(/links outside/);
  await expect(add(repo.link('.codex', join(outside, 'gone')), 'codex')).rejects.toThrow(/leads nowhere/);
  expect(readdirSync(outside)).toEqual([]);
});

test('a skill, server or hook command that the user wrote is kept, with a warning', async () => {
  const repo = makeRepo({
    '.claude/skills/ctx/SKILL.md': 'My own.\n',
    '.mcp.json': '{ "mcpServers": { "ctxkit": { "command": "other" } } }',
    '.claude/settings.json': '{ "hooks": { "Stop": [{ "hooks": [{ "command": "lint && ctxkit hook claude" }] }] } }',
  });
  expect((await add(repo, 'claude')).warnings).toHaveLength(2);
  expect(JSON.parse(repo.read('.claude/settings.json')).hooks.Stop).toHaveLength(1);
  expect(remove(repo, 'claude').warnings).toHaveLength(2);
  expect(changes(repo)).toBe('');
});

test('tables and comments added after ours survive its removal', async () => {
  const repo = makeRepo({ '.codex/config.toml': 'model = "small"\n' });
  await add(repo, 'codex');
  const later = '\n# Ours.\n[features]\nfast = true\n';
  repo.write({ '.codex/config.toml': `${repo.read('.codex/config.toml')}[mcp_servers.ctxkit.env]\nA = "1"\n${later}` });
  expect(parse(repo.read('.codex/config.toml')).mcp_servers.ctxkit.command).toBe('ctxkit-mcp');
  remove(repo, 'codex');
  expect(repo.read('.codex/config.toml')).toBe(`model = "small"\n${later}`);
});

test('skills that two hosts share go with the last of them', async () => {
  const repo = makeRepo();
  await add(repo, 'codex');
  await add(repo, 'gemini');
  remove(repo, 'codex');
  expect(repo.read('.agents/skills/ctx/SKILL.md')).toContain('name: ctx');
  remove(repo, 'gemini');
  expect(readdirSync(repo.root)).toEqual(['.git']);
});

test('a global install edits the user’s files through their links and keeps their modes', async () => {
  const repo = new TestRepo();
  const [dotfile, state] = [join(scratchFolder(), 'settings.json'), join(repo.home, '.claude.json')];
  writeFileSync(dotfile, '{}\n');
  writeFileSync(state, '{ "userID": "1" }');
  chmodSync(state, 0o600);
  mkdirSync(join(repo.home, '.claude'));
  symlinkSync(dotfile, join(repo.home, '.claude/settings.json'));

  expect((await add(repo, 'claude', { global: true })).index).toBeNull();
  expect(readFileSync(dotfile, 'utf8')).toContain('ctxkit hook claude');
  expect(JSON.parse(readFileSync(state, 'utf8')).mcpServers.ctxkit.command).toBe('ctxkit-mcp');
  expect(statSync(state).mode & 0o777).toBe(0o600);
  expect(readdirSync(repo.root)).toEqual([]);

  remove(repo, 'claude', { global: true });
  expect(lstatSync(join(repo.home, '.claude/settings.json')).isSymbolicLink()).toBe(true);
  expect([dotfile, state].map((path) => readFileSync(path, 'utf8'))).toEqual(['{}\n', '{ "userID": "1" }']);
});

test('a host’s own variable moves its global files, and the home folder is no project', async () => {
  const [repo, elsewhere] = [makeRepo(), scratchFolder()];
  vi.stubEnv('CODEX_HOME', elsewhere);
  await add(repo, 'codex', { global: true });
  expect(readdirSync(elsewhere).sort()).toEqual(['config.toml', 'hooks.json']);
  await expect(add(new TestRepo(repo.home), 'claude')).rejects.toThrow(/home folder/);
});

test('the plugin has the hooks that install writes, and this version', () => {
  const read = (...path: string[]) => JSON.parse(readFileSync(packagePath(...path), 'utf8'));
  const [{ source }] = read('.claude-plugin/marketplace.json').plugins;
  const { hooks } = read(source, 'hooks/hooks.json');
  expect(Object.keys(hooks)).toEqual(Object.keys(claude.install.hooks));
  for (const event of Object.keys(hooks)) expect(hooks[event][0]).toEqual(hookGroup(claude, event));
  for (const event of Object.keys(claude.install.warm.fields))
    expect(hooks[event][1]).toEqual(warmGroup(claude, event, 'plugin:ctxkit:ctxkit'));
  expect(read(source, '.claude-plugin/plugin.json').version).toBe(VERSION);
  expect(existsSync(packagePath(source, 'skills/ctxkit/SKILL.md'))).toBe(true);
});

const PERSONAL = '.claude/settings.local.json';

test('hooks that need the MCP server go in a file that git ignores, and only while the server is wanted', async () => {
  const repo = makeRepo();
  await add(repo, 'claude');
  expect(repo.read(PERSONAL)).toContain('mcp_tool');
  expect(changes(repo)).not.toContain(PERSONAL);

  const declined = { disabledMcpjsonServers: ['ctxkit'] };
  repo.write({ [PERSONAL]: JSON.stringify({ ...declined, ...JSON.parse(repo.read(PERSONAL)) }) });
  expect(checkHookSpeed(findRepository(repo.root))).toMatchObject({
    status: 'warning',
    message: expect.stringContaining('declined'),
  });
  await add(repo, 'claude');
  expect(JSON.parse(repo.read(PERSONAL))).toEqual(declined);
});

test('one who also uses Copilot CLI, which cannot read such hooks, is pointed to a global install', async () => {
  const [repo, copilotHome] = [makeRepo(), scratchFolder()];
  vi.stubEnv('COPILOT_HOME', copilotHome);
  await add(repo, 'claude');
  expect(readdirSync(repo.path('.claude'))).not.toContain('settings.local.json');
  expect(checkHookSpeed(findRepository(repo.root)).details).toEqual([
    expect.stringContaining('install claude --global'),
  ]);
});

test('personal settings that are in git get no such hooks', async () => {
  const repo = makeRepo({ [PERSONAL]: '{}\n' });
  await add(repo, 'claude');
  expect(repo.read(PERSONAL)).toBe('{}\n');
});

test('the line that 0.1.0 wrote is replaced, and what the user changed beside it stays', async () => {
  const hook = { type: 'command', command: 'command -v ctxkit >/dev/null && ctxkit hook codex || true', timeout: 7 };
  const repo = makeRepo({ '.codex/hooks.json': JSON.stringify({ hooks: { PostToolUse: [{ hooks: [hook] }] } }) });
  const speed = () => checkHookSpeed(findRepository(repo.root));
  expect(speed()).toMatchObject({ status: 'warning', hint: 'Run `ctxkit install codex`.' });
  await add(repo, 'codex');
  const [fresh] = hookGroup(findHost('codex'), 'PostToolUse').hooks;
  expect(JSON.parse(repo.read('.codex/hooks.json')).hooks.PostToolUse).toEqual([{ hooks: [{ ...fresh, timeout: 7 }] }]);
  expect(speed()).toMatchObject({ status: 'ok', details: [expect.stringContaining('install codex --global')] });
  await add(repo, 'codex', { global: true });
  expect(speed()).toMatchObject({ status: 'ok', details: [] });
});
