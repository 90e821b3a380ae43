import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { showSession } from '#memory/ledger/reports/sessions';
import { connectMcp, pathWithPrograms } from '#testing/programs';
import { makeRepo } from '#testing/repo';
import { scratchFolder } from '#testing/sandbox';
import { SHOP } from '#testing/shop';

const LOGIN = 'src/auth/login.ts';
const SETTINGS = { claude: '.claude/settings.json', codex: '.codex/hooks.json' };

/** Plays a host with a global install: each event goes to the shell line and to the server, as its settings say. */
async function hostWith(name: 'claude' | 'codex', files = SHOP) {
  const repo = makeRepo(files);
  const [programs, started] = [pathWithPrograms(), join(scratchFolder(), 'started')];
  const env = {
    ...repo.env,
    PATH: programs,
    NODE_OPTIONS: `--import=data:text/javascript,(await(import('fs'))).appendFileSync('${started}','x')`,
  };
  spawnSync('/bin/sh', ['-c', `ctxkit install ${name} --global`], {
    cwd: repo.root,
    env: { ...repo.env, PATH: programs },
  });
  const { hooks } = JSON.parse(readFileSync(join(repo.home, SETTINGS[name]), 'utf8'));
  const { client } = await connectMcp(repo);

  const byLine = (event) => {
    const child = spawn('/bin/sh', ['-c', hooks[event.hook_event_name][0].hooks[0].command], { cwd: repo.root, env });
    let output = '';
    child.stdout.on('data', (chunk) => (output += chunk));
    child.stdin.end(JSON.stringify(event));
    return new Promise<string>((resolve) => child.on('close', () => resolve(output)));
  };
  const byServer = async (event) => {
    const { tool, input } = hooks[event.hook_event_name][1].hooks[0];
    const filled = Object.entries(input).map(([field, template]) => {
      const value = template === `\${${field}}` ? event[field] : template;
      return [field, name === 'codex' || typeof value === 'string' ? value : (JSON.stringify(value) ?? '')];
    });
    const _meta = { threadId: event.agent_id ?? event.session_id };
    return (await client.callTool({ name: tool, arguments: Object.fromEntries(filled), _meta })).content[0].text;
  };
  const call = (hook_event_name: string, id: string, command: string, more = {}) => ({
    session_id: 's1',
    turn_id: 'turn1',
    transcript_path: '/none',
    cwd: repo.root,
    hook_event_name,
    tool_name: 'Bash',
    tool_input: { command },
    tool_use_id: id,
    tool_response: name === 'codex' ? '' : { stdout: '' },
    ...more,
  });
  return {
    repo,
    client,
    call,
    byLine,
    byServer,
    send: async (event) => (await Promise.all([byLine(event), byServer(event)])).join(''),
    processes: () => (existsSync(started) ? readFileSync(started, 'utf8').length : 0),
    timeline: () =>
      showSession(repo.workspace.ledger, 's1')
        .events.filter(({ kind }) => kind !== 'host_rules')
        .map(({ kind, summary }) => (kind === 'gap' ? kind : summary)),
  };
}

test.each(['claude', 'codex'] as const)(
  '%s: the server answers as a process does, and then none is started',
  async (name) => {
    const [warm, cold] = [await hostWith(name), await hostWith(name)];
    const expected = await cold.byLine(cold.call('PostToolUse', 't1', `cat ${LOGIN}`));
    const answer = await warm.byServer(warm.call('PostToolUse', 't1', `cat ${LOGIN}`));
    const withoutReceipt = (text: string) => text.replaceAll(/rcpt_\d+/g, '');
    expect(answer).toContain('[f-');
    expect(withoutReceipt(answer)).toBe(withoutReceipt(expected));
    expect(cold.processes()).toBe(1);

    await warm.send(warm.call('PostToolUse', 't2', 'make lint', { agent_id: 'helper' }));
    expect(warm.processes()).toBe(0);
    expect(showSession(warm.repo.workspace.ledger, 's1').events.at(-1)).toMatchObject({
      summary: 'make lint',
      subagent: 'helper',
    });
    expect((await warm.client.listTools()).tools.map((tool) => tool.name)).not.toContain('ctxkit.hook');
  },
);

test('an event that takes both ways is recorded once, and its facts are sent once', async () => {
  const host = await hostWith('claude');
  const [before, after] = ['PreToolUse', 'PostToolUse'].map((event) => host.call(event, 't1', `cat ${LOGIN}`));
  const answers = [
    await host.byLine(before),
    await host.byServer(before),
    await host.byLine(after),
    await host.byServer(after),
  ];
  expect(answers.map((answer) => answer.includes('[f-'))).toEqual([true, false, false, false]);
  expect(host.timeline()).toEqual([expect.stringContaining(LOGIN)]);
});

test.each([
  ['SIGTERM', ['make a', 'make b', 'make c']],
  ['SIGKILL', ['make a', 'gap', 'make b', 'make c']],
])('after %s of the server, processes take the events', async (signal, timeline) => {
  const host = await hostWith('codex');
  await host.send(host.call('PostToolUse', 't1', 'make a'));
  const closed = new Promise((resolve) => (host.client.onclose = () => resolve(null)));
  process.kill(host.client.transport.pid, signal);
  await closed;
  await host.byLine(host.call('PostToolUse', 't2', 'make b'));
  await host.byLine(host.call('PostToolUse', 't3', 'make c'));
  expect(host.timeline()).toEqual(timeline);
});

test('a server that its host has stopped calling gives the events back', async () => {
  const host = await hostWith('claude');
  await host.byServer(host.call('PostToolUse', 't1', 'make a'));
  await vi.waitFor(
    async () => {
      await host.byLine(host.call('PostToolUse', 't2', 'make b'));
      expect(host.timeline()).toEqual(['make a', 'gap', 'make b']);
    },
    { timeout: 20_000, interval: 400 },
  );
});

test('a server leaves no sign behind', async () => {
  const host = await hostWith('claude');
  await host.byServer(host.call('PostToolUse', 't1', 'make a'));
  const signs = join(host.repo.env.CTXKIT_HOME, 'warm');
  expect(readdirSync(signs)).toContain('s1');
  await host.client.close();
  expect(readdirSync(signs)).toEqual([]);
});

test('an event over the limit leaves a gap, as in a process, and the server goes on', async () => {
  const host = await hostWith('claude');
  const withOutput = (id, mebibytes) =>
    host.call('PostToolUse', id, `make ${id}`, { tool_response: { stdout: '"'.repeat(mebibytes * 2 ** 19) } });
  await host.byServer(withOutput('a', 6));
  await host.byServer(withOutput('b', 11));
  await host.byServer(withOutput('c', 0));
  expect(host.timeline()).toEqual(['make a', 'gap', 'make c']);
});

test('calls that come at once from many worktrees are each recorded, and a fact is sent once', async () => {
  const host = await hostWith('claude');
  const roots = ['a', 'b', 'c', 'd', 'e'].map((name) => join(scratchFolder(), name));
  for (const root of roots) host.repo.git('worktree', 'add', '--detach', root);
  const readAll = (round) =>
    Promise.all(
      roots.map((cwd, at) => host.byServer(host.call('PostToolUse', `${round}${at}`, `cat ${LOGIN}`, { cwd }))),
    );
  const answers = [...(await readAll('first')), ...(await readAll('second'))];
  expect(answers.filter((answer) => answer.includes('[f-'))).toHaveLength(1);
  expect(host.timeline()).toEqual(Array(10).fill(expect.stringContaining(LOGIN)));
});
