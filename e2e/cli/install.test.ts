import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HOSTS } from '#hosts/registry';
import { packagePath } from '#platform/package';
import { Checkout } from '#testing/checkout';
import { barePath } from '#testing/programs';
import { scratchFolder } from '#testing/sandbox';
import { SHOP } from '#testing/shop';

/** The package as npm lays it out, under a folder that an unquoted path would not survive. */
function installPackage() {
  const prefix = new Checkout(join(scratchFolder(), 'Dev Tools/é (x)'));
  for (const part of ['package.json', 'dist', 'server/plugin'])
    cpSync(packagePath(part), prefix.path(`ctxkit/${part}`), { recursive: true });
  prefix.link('ctxkit/node_modules', packagePath('node_modules')).link('bin/ctxkit', '../ctxkit/dist/ctxkit.cjs');
  return prefix;
}

function shell(repo: Checkout, PATH: string, command: string, event?: string) {
  const prompt = 'Fix how invoices round totals';
  const input = JSON.stringify({ hook_event_name: event, session_id: 'one', cwd: repo.root, prompt });
  return spawnSync('/bin/sh', ['-c', command], { cwd: repo.root, env: { ...repo.env, PATH }, input, encoding: 'utf8' });
}

function commandsIn(settings: string): [event: string, command: string][] {
  return Object.entries(JSON.parse(settings).hooks).flatMap(([event, groups]) =>
    groups.map(({ hooks, bash }) => [event, bash ?? hooks[0].command]),
  );
}

const WITH_COMMANDS = HOSTS.filter(({ install }) => install.project.hooks.endsWith('.json'));

test.each(WITH_COMMANDS)('$name: every hook runs from a path with spaces, and is silent without ctxkit', (host) => {
  const prefix = installPackage();
  const repo = new Checkout(prefix.path('my shop')).init(SHOP);
  const bare = barePath();
  const path = `${prefix.path('bin')}:${bare}`;
  expect(shell(repo, path, `ctxkit install ${host.name}`).stdout).toContain('Indexed 9 facts in 3 sources.');

  const served: string[] = [];
  for (const [event, command] of commandsIn(repo.read(host.install.project.hooks))) {
    expect(shell(repo, bare, command, event)).toMatchObject({ status: 0, stdout: '', stderr: '' });
    const { status, stdout, stderr } = shell(repo, path, command, event);
    expect({ status, stderr }, event).toEqual({ status: 0, stderr: '' });
    if (/UserPromptSubmit|BeforeAgent/.test(event)) served.push(stdout);
  }
  expect(served).toEqual([expect.stringContaining('Invoices round half to even')]);
});

test('the plugin says once, and only to the user, that ctxkit is missing', () => {
  const plugin = new Checkout();
  cpSync(packagePath('server/plugin'), plugin.root, { recursive: true });
  const path = barePath();
  const outputs = commandsIn(plugin.read('hooks/hooks.json')).map(
    ([event, command]) => shell(plugin, path, command, event).stdout,
  );
  expect(outputs.filter(Boolean).map((output) => JSON.parse(output))).toEqual([
    { systemMessage: expect.stringContaining('PATH') },
  ]);
});

test('an unknown host and settings that do not parse exit 2', () => {
  const repo = new Checkout().init({ '.mcp.json': '{' });
  expect(repo.run(['install', 'emacs'])).toMatchObject({
    status: 2,
    stderr: 'error: host: expected claude, codex, gemini, copilot or opencode.\n',
  });
  expect(repo.run(['uninstall', 'claude'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('.mcp.json is not valid JSON'),
  });
});
