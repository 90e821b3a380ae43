import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { leaveTeam } from '#features/admin/team/sync';
import { TestAgent } from '#testing/agent';
import { BUILT_CLI, Checkout } from '#testing/checkout';
import { copyOfDemo, sharedDemo } from '#testing/demo';
import { around, SECRET, TOKEN_TEXT } from '#testing/planted';
import { afterTest, scratchFolder } from '#testing/sandbox';
import { Member, Team } from '#testing/team';

const FILES = { 'CLAUDE.md': '- Run `make lint` before committing.\n', 'a.ts': '' };

/** The server runs in this process, so the CLI must not block it. */
async function json(repo: Checkout, ...args: string[]) {
  const { status, stdout, stderr } = await repo.start([...args, '--json']);
  expect(status, `${stdout}${stderr}`).toBe(0);
  return JSON.parse(stdout);
}

async function rules(repo: Checkout) {
  const report = await json(repo, 'rules');
  const rows = report.rules.map((rule) => `${rule.key} ${rule.status} ${rule.followed} ${rule.broken} ${rule.came_up}`);
  return [report.sessions, ...rows.filter((row) => !row.includes('.local.')).sort()];
}

test('the demo’s team shares over HTTP, sees what one ledger would, and leaks nothing', async () => {
  const demo = new Member(await copyOfDemo());
  demo.commit('Keep what the agents wrote');
  const team = new Team(demo);
  const { url } = await team.serve();
  const other = team.clone('Person 2');
  other.write({ 'CLAUDE.local.md': '- Never run `git commit`, planted-private.\n' });
  const agent = new TestAgent(other, 'claude', 'second');
  await agent.start();
  await agent.prompt(`Retry the charge, planted-prompt ${TOKEN_TEXT}`);
  await agent.edit('src/billing/retry.ts');
  await agent.tool('Read', { file_path: join(scratchFolder(), 'planted-path.txt') });
  await agent.run(`npm install planted-command --token ${TOKEN_TEXT}`, { tool_response: { stdout: 'planted-output' } });
  await agent.run('git commit -am planted-message');
  await agent.send('Stop', { last_assistant_message: 'planted-answer' });
  await other.remember('Refunds take a week.', { session: 'second', reason: 'They said “planted-prompt”.' });

  const unasked = await other.start(['team', 'join', url]);
  expect([unasked.status, team.refs]).toEqual([2, []]);
  expect(unasked.stdout).toMatch(/Person 2[^]*Everyone who can read http:[^]*Never shared/);
  for (const member of [demo, other]) await json(member, 'team', 'join', url, '--yes');
  await json(demo, 'team', 'sync');

  const pooled = team.clone('Person 3');
  for (const member of [demo, other]) {
    const file = join(scratchFolder(), 'ledger.jsonl');
    member.json('ledger', 'export', file);
    pooled.json('ledger', 'import', file);
  }
  const expected = await rules(pooled);
  expect(expected.join()).toContain(' broken ');
  for (const member of [demo, other]) expect(await rules(member)).toEqual(expected);
  expect(JSON.stringify(await json(demo, 'proposals'))).toContain('Refunds take a week.');

  const shared = team.sharedText;
  const recorded = demo.workspace.ledger.column<string>(
    "SELECT summary FROM events WHERE kind IN ('prompt', 'run') AND length(summary) > 20 UNION SELECT reason FROM proposals WHERE reason NOT NULL",
  );
  expect(recorded.length).toBeGreaterThan(10);
  for (const text of ['planted', SECRET, 'local\\.md']) expect(around(shared, text)).toBeNull();
  const folders = [await sharedDemo(), demo.root, other.root, other.home];
  expect([...recorded, ...folders].filter((text) => shared.includes(text))).toEqual([]);

  await json(other, 'team', 'leave');
  expect(await json(demo, 'team', 'sync')).toMatchObject({ members: [] });
});

test('a proposal that a teammate applied is shown as that, and never as rejected', async () => {
  const team = new Team(FILES);
  const [one, two] = [team.clone('Person 1'), team.clone('Person 2')];
  const { id } = await one.remember('Refunds take a week.');
  for (const member of [one, two]) await member.join();
  await two.apply(id);
  for (const member of [two, one]) await member.sync();
  const { stdout } = one.run(['proposals', 'show', id]);
  expect(stdout).toContain('\nNote: Applied by Person 2, in their checkout.');
  expect(stdout).not.toMatch(/rejected/i);
});

test('the end of a session is shared by itself, and only by a clone that has joined', async () => {
  const team = new Team(FILES);
  const one = team.clone('Person 1');
  const session = (session_id: string) => {
    for (const hook_event_name of ['SessionStart', 'SessionEnd'])
      one.run(['hook', 'claude'], { input: JSON.stringify({ session_id, cwd: one.root, hook_event_name }) });
  };
  session('before');
  expect([team.refs, one.json('team', 'status').state]).toEqual([[], 'alone']);
  for (const input of ['', 'n\n', 'y\n'])
    expect(one.run(['team', 'join'], { input }).status).toBe(input === 'y\n' ? 0 : 2);
  session('afterwards');
  await vi.waitFor(() => expect(team.sharedText).toContain('afterwards'), { timeout: 60_000, interval: 1000 });
  // It takes its turn after the one in the background, which must end before its folder goes.
  await one.sync();
});

test('a sync that is killed, refused or never answered is finished by the next', async () => {
  const team = new Team(FILES);
  const [one, served] = [team.clone('Person 1'), await team.serve()];
  await one.join(served.url);
  await one.inject('lint', { session: 'later' });
  const held = (isHeld: (url: string) => boolean) =>
    new Promise<{ destroy: () => void }>((resolve) => {
      served.gate = (request, response) => isHeld(request.url) && (resolve(response), true);
    });

  const pushing = held((url) => url.endsWith('/git-receive-pack'));
  const child = spawn(process.execPath, [BUILT_CLI, 'team', 'sync'], { cwd: one.root, env: one.env, stdio: 'ignore' });
  const response = await pushing;
  child.kill('SIGKILL');
  await once(child, 'exit');
  response.destroy();

  served.gate = ({ url }, refused) => url.includes('receive-pack') && Boolean(refused.writeHead(403).end());
  await expect(one.sync()).rejects.toThrow(/Could not push to .*403/);

  const asked = held(() => true);
  afterTest(() => vi.useRealTimers());
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const unanswered = one.sync().catch((error) => error.message);
  await asked;
  vi.advanceTimersByTime(20_000);
  vi.useRealTimers();
  expect(await unanswered).toMatch(/Could not reach .*no answer for 20 seconds/);
  expect(team.sharedText).not.toContain('later');

  served.gate = () => false;
  expect(await one.sync()).toMatchObject({ pushed: true, error: null });
  expect(team.sharedText).toContain('later');
});

test('leaving removes a first push that was killed, and that the remote finishes later', async () => {
  const team = new Team(FILES);
  const one = team.clone('Person 1');
  const hook = '#!/bin/sh\ntouch held\nwhile [ -e held ]; do sleep 0.05; done\n';
  mkdirSync(team.remote.path('hooks'), { recursive: true });
  writeFileSync(team.remote.path('hooks/pre-receive'), hook, { mode: 0o755 });
  const child = spawn(process.execPath, [BUILT_CLI, 'team', 'join', '--yes'], {
    cwd: one.root,
    env: one.env,
    stdio: 'ignore',
  });
  await vi.waitFor(() => expect(existsSync(team.remote.path('held'))).toBe(true), 20_000);
  child.kill('SIGKILL');
  await once(child, 'exit');
  rmSync(team.remote.path('hooks/pre-receive'));

  const leave = (secondsLater: number) =>
    vi.setSystemTime(Date.now() + secondsLater * 1000) && leaveTeam(one.workspace, 'script');
  afterTest(() => vi.useRealTimers());
  expect(await leave(30)).toMatchObject({ state: 'leaving' });
  vi.useRealTimers();
  const left = leave(0);
  rmSync(team.remote.path('held'));
  expect(await left).toMatchObject({ state: 'alone' });
  expect(team.refs).toEqual([]);
});
