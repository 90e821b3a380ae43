import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { claude } from '#hosts/claude/host';
import { copilot } from '#hosts/copilot/host';
import { gapIn, readEvent } from '#hosts/read-event';
import { labelOf, TestAgent } from '#testing/agent';
import { CopilotTranscript, shellOutput } from '#testing/copilot';
import { makeRepo } from '#testing/repo';
import { SHOP } from '#testing/shop';
import { importSessions } from '../import/import';
import { listOutcomes } from '../rules/rules';

const PROMPT = { prompt: 'Fix how invoices round totals' };
const ROUNDING = 'Invoices round half to even';

/** Copilot CLI, running the hooks that are installed under these names, one after the other. */
function copilotWith(names: string[], repo = makeRepo(SHOP)) {
  const agents = names.map((name) => new TestAgent(repo, name, 'one'));
  let timeMs = Date.now();
  const send = async (event: string, fields: object = {}) => {
    const [timestamp, answers] = [new Date(timeMs++).toISOString(), []];
    for (const agent of agents) answers.push(await agent.send(event, { timestamp, ...fields }));
    return answers.join('');
  };
  const tool = async (tool_name: string, tool_input: object, printed = '', fields: object = {}) =>
    (await send('PreToolUse', { tool_name, tool_input, ...fields })) +
    (await send('PostToolUse', { tool_name, tool_input, tool_result: { text_result_for_llm: printed }, ...fields }));
  return { repo, agent: agents[0], send, tool };
}

test.each([[['copilot']], [['claude']], [['copilot', 'claude']]])(
  'with the hooks of %s it is recorded once, as itself',
  async (names) => {
    const { repo, agent, send, tool } = copilotWith(names);
    await send('SessionStart', { source: 'new' });
    await send('UserPromptSubmit', { prompt: '<system_notification>\nA shell has ended.\n</system_notification>' });
    expect((await send('UserPromptSubmit', PROMPT)).split(ROUNDING)).toHaveLength(2);
    expect(await tool('Read', { path: repo.path('src/auth/login.ts') })).toContain('Checks passwords');
    for (const exitCode of [1, 1, 0]) await tool('Bash', { command: 'npm test' }, shellOutput(exitCode, 'One test.'));
    await tool(
      'Bash',
      { command: 'npm start' },
      'Printed <shellId: 0 completed with exit code 0> and is still running',
    );
    const { agent_id, events } = agent.detail;
    expect(agent_id).toBe('copilot');
    expect(events.map(({ kind }) => kind)).toEqual(['start', 'prompt', 'read', 'run', 'run', 'run', 'run']);
    const outcomes = repo.workspace.ledger.column(
      "SELECT payload ->> 'outcome' FROM events WHERE kind = 'run' ORDER BY rowid",
    );
    expect(outcomes).toEqual(['failed', 'failed', 'passed', 'unknown']);
  },
);

test('a subagent gets facts for its task, and one that it starts belongs to the same session', async () => {
  const { repo, agent, send, tool } = copilotWith(['claude']);
  await send('UserPromptSubmit', { prompt: 'Hello' });
  const outer = { session_id: 'outer', agent_id: 'outer', parent_agent_id: 'one', agent_type: 'general-purpose' };
  const inner = { session_id: 'inner', agent_id: 'inner', parent_agent_id: 'outer', agent_type: 'explore' };
  expect(await send('', { hook_event_name: undefined, agentName: 'explore' })).toBe('');
  const text = await send('UserPromptSubmit', { ...PROMPT, ...outer });
  expect(await send('UserPromptSubmit', { ...PROMPT, ...inner })).toContain(ROUNDING);
  await tool('Bash', { command: 'ls' }, shellOutput(0), inner);
  await send('Stop', outer);
  await send('SubagentStop', { ...outer, session_id: 'one', last_assistant_message: labelOf(text, ROUNDING) });
  expect(repo.workspace.ledger.column('SELECT id FROM sessions')).toEqual(['one']);
  expect(agent.detail.events.filter(({ kind }) => kind === 'run')).toMatchObject([{ subagent: 'inner' }]);
  expect(agent.deliveries(ROUNDING).map(([, ...evidence]) => evidence)).toEqual([['cited'], []]);
});

test('what it cites at the end of a turn is read from its transcript, but never from an earlier turn', async () => {
  const { repo, agent, send } = copilotWith(['copilot']);
  const message = `Done, by [${labelOf(await send('UserPromptSubmit', PROMPT), ROUNDING)}].`;
  const timeMs = Date.now() + 60_000;
  const transcript = new CopilotTranscript(repo).begin().prompt(PROMPT.prompt).say(message).save();
  const stop = (at: number) =>
    send('Stop', { timestamp: new Date(at).toISOString(), transcript_path: transcript.path });
  await stop(timeMs - 1);
  expect(agent.deliveries(ROUNDING)[0]).not.toContain('cited');
  transcript.row('hook.start', { hookType: 'agentStop', input: { timestamp: timeMs } }).save();
  await stop(timeMs);
  expect(agent.deliveries(ROUNDING)[0]).toContain('cited');
});

test('it takes no answer at a compaction, so that comes with a later call', async () => {
  const { agent, send, tool } = copilotWith(['copilot']);
  await send('UserPromptSubmit', PROMPT);
  const before = agent.receipts.length;
  expect(await send('PreCompact', { trigger: 'auto' })).toBe('');
  expect(agent.receipts).toHaveLength(before);
  expect(await tool('Glob', { pattern: '*' })).toContain(ROUNDING);
  expect(await tool('Glob', { pattern: '*.ts' })).toBe('');
});

const EVENT = { session_id: 'one', cwd: '/shop', hook_event_name: 'UserPromptSubmit', prompt: 'Hello' };
const TIME = { timestamp: '2026-03-02T09:00:00.000Z' };

test.each([
  ['Cursor', { conversation_id: 'one', cursor_version: '3.20', hook_event_name: 'beforeSubmitPrompt' }],
  ['VS Code', { ...TIME, transcript_path: '/storage/copilot-chat/transcripts/one.jsonl' }],
  ['VS Code, at a call', { ...TIME, hook_event_name: 'PreToolUse', tool_name: 'editFiles', tool_use_id: 'call-1' }],
  ['VS Code, as its manual has it', { ...TIME, hook_event_name: undefined, hookEventName: 'SessionStart' }],
])('%s is left alone', (_name, fields) => {
  vi.stubEnv('COPILOT_CLI', '');
  const input = `\uFEFF${JSON.stringify({ ...EVENT, ...fields, last: 'field' })}`;
  for (const host of [claude, copilot])
    expect([readEvent(host, input), gapIn(host, input.slice(0, -3), 'unreadable_event')]).toEqual([null, null]);
});

test('Claude Code stays itself in a shell of Copilot’s, and Copilot’s cut input is its own gap', () => {
  vi.stubEnv('COPILOT_CLI', '1');
  const own = { ...EVENT, ...TIME, transcript_path: 'C:\\Users\\me\\.claude\\projects\\shop\\one.jsonl' };
  for (const payload of [EVENT, own]) expect(readEvent(claude, JSON.stringify(payload)).host).toBe(claude);
  expect(gapIn(claude, JSON.stringify({ ...TIME, ...EVENT }).slice(0, -3), 'unreadable_event').agent).toBe('copilot');
  expect(
    gapIn(claude, JSON.stringify({ ...EVENT, tool_input: { ...TIME, more: 1 } }).slice(0, -3), 'unreadable_event')
      .agent,
  ).toBe('claude');
});

const RULES = {
  'AGENTS.md': '- Never run `git stash`.\n',
  '.github/copilot-instructions.md': '- Never run `git tag`.\n',
  'pay/AGENTS.md': '- Never edit `rates.js`.\n',
  'pay/a.js': '',
};
const system = (...paths) => ({ role: 'system', content: `You help.\n${paths.map((path) => RULES[path]).join('\n')}` });
const brokenIn = async ({ workspace }) =>
  (await listOutcomes(workspace, { outcome: 'broken', limit: 20, offset: 0 })).outcomes
    .map(({ source }) => source)
    .sort();

test.each([
  [[], ['host', 'host', 'host']],
  [['AGENTS.md'], ['hook', 'host', 'host']],
  [['pay/AGENTS.md'], ['host', 'host', 'hook']],
  [Object.keys(RULES), ['hook', 'hook', 'hook']],
])('rule files that are switched off (%j) do not count as loaded', async (off, ways) => {
  const { repo, agent, send, tool } = copilotWith(['copilot'], makeRepo(RULES));
  const transcript = new CopilotTranscript(repo, { id: 'one', at: new Date(Date.now() + 60_000).toISOString() });
  const [atStart, deeper] = [Object.keys(RULES).slice(0, 2), 'pay/AGENTS.md'];
  await send('UserPromptSubmit', { prompt: 'Hello' });
  transcript.begin().row('system.message', system(...atStart.filter((path) => !off.includes(path))));
  if (!off.includes(deeper))
    transcript.row('system.notification', { kind: { type: 'instruction_discovered', sourcePath: deeper } });
  transcript.save(join(process.env.HOME, '.copilot/session-state/one/events.jsonl'));
  const first = await tool('Read', { path: repo.path('pay/a.js') });
  const second = await tool('Read', { path: repo.path('pay/a.js') });
  expect([first, second].map((text) => text.includes('rates.js'))).toEqual([off.length > 1, off.join() === deeper]);
  const loaded = ['git stash', 'git tag', 'rates.js'].map((text) => agent.deliveries(text)[0]?.[0]);
  expect(loaded).toEqual(ways);
});

test('nor is a past session judged by them, also after a compaction', async () => {
  const repo = makeRepo(RULES);
  const transcript = new CopilotTranscript(repo, { at: new Date(Date.now() + 1000).toISOString() }).begin();
  transcript.prompt('Go.').row('system.message', system('AGENTS.md')).row('session.compaction_complete');
  const edit = () => transcript.tool('edit', { path: repo.path('pay/rates.js'), old_str: 'a', new_str: 'b' });
  transcript
    .run('git stash')
    .run('git tag v1')
    .tool('view', { path: repo.path('pay/a.js') });
  edit().row('system.notification', { kind: { type: 'instruction_discovered', sourcePath: 'pay/AGENTS.md' } });
  transcript.tool('view', { path: repo.path('pay/a.js') });
  edit().save();
  await importSessions(repo.workspace);
  expect(await brokenIn(repo)).toEqual(['AGENTS.md', 'pay/AGENTS.md']);
});
