import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findHost } from '#hosts/registry';
import { sessionAfter } from '#memory/ledger/sessions';
import { labelOf, TestAgent } from '#testing/agent';
import { makeRepo } from '#testing/repo';

const NESTED = {
  'CLAUDE.md': '- Never mix tabs.\n',
  'pay/CLAUDE.md': '- Never round twice.\n',
  'pay/a.js': '',
  'b.js': '',
};
const PINNED = { '.ctx': 'gotchas:\n  - text: Refunds take a week.\n    pinned: true\n' };

async function started(files, host = 'claude', fields = {}) {
  const agent = new TestAgent(makeRepo(files), host);
  await agent.start('startup', fields);
  return agent;
}

/** How each delivery of this text came. */
const ways = (agent, text) => agent.deliveries(text).map(([via]) => via);

function writeHome(path, text) {
  const file = join(process.env.HOME, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  return file;
}
const transcript = (path, rows) => writeHome(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));

describe('Claude Code', () => {
  const reply = (id, call) => ({ type: 'assistant', message: { id, content: [{ type: 'tool_use', id: call }] } });
  const instructions = (...paths) => ({
    type: 'attachment',
    attachment: { type: 'instructions', files: paths.map((path) => ({ path, content: '' })) },
  });

  test.each([
    ['CLAUDE.local.md', 'hook'],
    ['.claude/CLAUDE.md', 'hook'],
    ['.claude/AGENTS.md', 'host'],
  ])('AGENTS.md beside %s comes from the %s', async (other, via) => {
    const agent = await started({
      'AGENTS.md': '- Invoices must round half to even.\n',
      [other]: '- Use port 4100.\n',
    });
    await agent.prompt('how do invoices round');
    expect([ways(agent, 'half to even'), ways(agent, 'port 4100')]).toEqual([[via], ['host']]);
  });

  test.each([
    ['cat pay/a.js', 'host'],
    ["grep -n 'a|b' pay/a.js", 'host'],
    ['sed -n 1,5p pay/a.js', 'host'],
    ['sed -i s/a/b/ pay/a.js', 'hook'],
    ['echo 1 >> pay/a.js', 'hook'],
    ["awk '{print}' pay/a.js", 'hook'],
    ['cd pay && cat a.js', 'hook'],
    ['cat pay/a.js | head', 'hook'],
    ['cat pay/a.js b.js', 'hook'],
  ])('after `%s` a nested CLAUDE.md comes from the %s', async (command, via) => {
    const agent = await started(NESTED);
    await agent.run(command);
    expect(ways(agent, 'round twice')).toEqual([via]);
  });

  test('only Read brings a nested AGENTS.md', async () => {
    const agent = await started({ 'a/AGENTS.md': '- Never a.\n', 'a/f': '', 'b/AGENTS.md': '- Never b.\n', 'b/f': '' });
    await agent.read('a/f');
    await agent.run('cat b/f');
    expect([ways(agent, 'Never a'), ways(agent, 'Never b')]).toEqual([['host'], ['hook']]);
  });

  test.each([
    ['Explore', 'hook'],
    ['Plan', 'hook'],
    ['general-purpose', 'host'],
  ])('the subagent %s gets the root’s rules from the %s', async (agent_type, via) => {
    const agent = await started(NESTED);
    await agent.send('SubagentStart', { agent_id: 'sub', agent_type });
    await agent.read('pay/a.js', { agent_id: 'sub' });
    expect([ways(agent, 'mix tabs'), ways(agent, 'round twice')]).toEqual([['host', via], ['host']]);
  });

  test.each([
    ['@../docs/flow.md', 'host'],
    ['See **@../docs/flow.md** first.', 'host'],
    ['@docs/flow.md', 'hook'],
    ['It is in @../docs/flow.md: read it.', 'hook'],
    ['Follow the flow (@../docs/flow.md)', 'hook'],
  ])('the import in "%s" comes from the %s', async (line, via) => {
    const agent = await started({ ...NESTED, 'pay/CLAUDE.md': `${line}\n`, 'docs/flow.md': '- Never refund alone.\n' });
    await agent.read('pay/a.js');
    expect(ways(agent, 'refund alone')).toEqual([via]);
  });

  test.each([
    ['paths: ["./pay/**"]', ['hook']],
    ['paths: ["./pay/**", "docs/**"]', ['hook']],
    ['paths: ["./docs/**", "pay/**"]', ['host']],
    ['paths: ["PAY/*.JS"]', ['host']],
    ['paths: ["docs/**"]\nalwaysApply: true', []],
  ])('a rule with %s', async (scope, expected) => {
    const agent = await started({ ...NESTED, '.claude/rules/a.md': `---\n${scope}\n---\n- Never use floats.\n` });
    await agent.read('pay/a.js');
    expect(ways(agent, 'floats')).toEqual(expected);
  });

  test.each(['.claude/settings.json', '.claude/settings.local.json', null])(
    'what claudeMdExcludes names in %s is neither recorded nor sent',
    async (file) => {
      const settings = JSON.stringify({ claudeMdExcludes: ['**/pay/**', 7] });
      if (!file) writeHome('moved/settings.json', settings);
      const fields = { transcript_path: join(process.env.HOME, 'moved/projects/p/s.jsonl') };
      const files = { ...NESTED, 'pay/.ctx': 'gotchas:\n  - Never pay late.\n', ...(file && { [file]: settings }) };
      const agent = await started(files, 'claude', fields);
      await agent.read('pay/a.js', fields);
      expect([ways(agent, 'round twice'), ways(agent, 'pay late')]).toEqual([[], ['hook']]);
      expect(agent.receipts.at(-1).omitted.map(({ reason }) => reason)).toContain('HOST_EXCLUDED');
    },
  );

  test('a file that neither the transcript nor an event names leaves the record, and is sent', async () => {
    const rules = { '.claude/rules/a.md': '- Never use floats.\n', '.claude/rules/b.md': '- Never guess.\n' };
    const agent = await started({ ...NESTED, ...rules });
    await agent.send('InstructionsLoaded', { file_path: agent.repo.path('.claude/rules/b.md') });
    const rows = [instructions(agent.repo.path('.claude/rules/a.md'))];
    await agent.read('b.js', { transcript_path: transcript('s.jsonl', rows) });
    expect(ways(agent, 'mix tabs')).toEqual(['host']);
    const transcript_path = transcript('s.jsonl', [...rows, reply('m1', 'c1')]);
    expect(await agent.read('b.js', { transcript_path })).toContain('mix tabs');
    expect(['mix tabs', 'floats', 'guess'].map((text) => ways(agent, text))).toEqual([['hook'], ['host'], ['host']]);
  });

  test('a call is held against the transcript only once the model has replied again', async () => {
    const agent = await started(NESTED);
    const rows = [instructions(agent.repo.path('CLAUDE.md')), reply('m1', 'c1'), reply('m1', 'c2')];
    await agent.read('pay/a.js', { tool_use_id: 'c1' });
    expect(await agent.read('pay/a.js', { transcript_path: transcript('s.jsonl', rows) })).toBe('');
    const transcript_path = transcript('s.jsonl', [...rows, reply('m2', 'c3')]);
    await agent.read('pay/a.js', { transcript_path });
    expect([ways(agent, 'mix tabs'), ways(agent, 'round twice')]).toEqual([['host'], ['hook']]);
  });

  test('a call that fails has loaded nothing', async () => {
    const agent = await started(NESTED);
    const call = { tool_name: 'Edit', tool_use_id: 'c', tool_input: { file_path: agent.repo.path('pay/a.js') } };
    await agent.send('PreToolUse', call);
    await agent.send('PostToolUseFailure', { ...call, error: 'No such text.' });
    expect(ways(agent, 'round twice')).not.toContain('host');
  });
});

test.each(['claude', 'codex'])('a subagent of %s cites facts when it stops, and is not the user', async (host) => {
  const agent = await started(PINNED, host);
  await agent.prompt('fix the cart');
  const sub = { agent_id: 'sub', agent_type: 'default' };
  const label = labelOf(await agent.send('SubagentStart', sub), 'a week');
  if (host === 'codex') await agent.send('UserPromptSubmit', { ...sub, prompt: 'look at refunds' });
  await agent.send('SubagentStop', { agent_id: 'summary', agent_type: '', last_assistant_message: label });
  expect(agent.deliveries('a week')).toEqual([['hook'], ['hook']]);
  await agent.send('SubagentStop', { ...sub, last_assistant_message: `Done, by ${label}.` });
  expect(agent.deliveries('a week')).toEqual([['hook'], ['hook', 'cited']]);
  expect(await agent.start('compact')).toContain('Task before compaction: fix the cart');
});

describe('Codex', () => {
  test.each([
    [0, 'passed'],
    [3, 'failed'],
    [undefined, 'unknown'],
  ])('a command’s exit code %s and its folder are read from the transcript', (exit_code, outcome) => {
    const item = { type: 'CommandExecution', id: 'c1', cwd: 'file:///shop/pay', exit_code, output: 'x'.repeat(99_000) };
    const other = { ...item, id: 'c10', exit_code: 9, output: '' };
    const transcript_path = transcript('r.jsonl', [{ payload: { item } }, { payload: { item: other } }]);
    const payload = { transcript_path, tool_name: 'Bash', tool_use_id: 'c1', tool_input: { command: 'npm test' } };
    expect(findHost('codex').events.PostToolUse(payload)).toMatchObject({
      call: { use: { folder: '/shop/pay' } },
      result: { outcome, exitCode: exit_code ?? null },
    });
  });

  test('its settings name further rule files, and where it cuts them off', async () => {
    writeHome(
      '.codex/config.toml',
      'project_doc_max_bytes = 1\nproject_doc_fallback_filenames = ["A.md", "CLAUDE.md"]\n',
    );
    const config = 'project_doc_max_bytes = 2_0 # bytes\n[profiles.x]\nproject_doc_max_bytes = 999\n';
    const files = { 'CLAUDE.md': '- Never mix tabs.\n- Never skip the audit.\n', '.codex/config.toml': config, f: '' };
    const agent = await started(files, 'codex');
    await agent.run('cat f');
    expect([ways(agent, 'mix tabs'), ways(agent, 'audit')]).toEqual([['host'], ['hook']]);
  });
});

describe('Gemini CLI', () => {
  const FILES = { 'pay/GEMINI.md': '- Never round twice.\n', 'pay/a.js': '' };
  const read = (agent, llmContent = '') =>
    agent.tool('read_file', { file_path: 'pay/a.js' }, { tool_response: { llmContent } });

  test('a nested GEMINI.md is loaded when a tool’s result shows it, and only then', async () => {
    const agent = await started(FILES, 'gemini');
    const path = agent.repo.path('pay/GEMINI.md');
    const shown = `--- Context from: ${path} ---\nx\n--- End of Context from: ${path} ---`;
    await read(agent, `1\n\n--- Newly Discovered Project Context ---\n${shown}\n`);
    expect(ways(agent, 'round twice')).toEqual(['host']);
    expect(await read(new TestAgent(agent.repo, 'gemini', 'silent'))).toContain('round twice');
    const shell = new TestAgent(agent.repo, 'gemini', 'shell');
    expect(await shell.tool('run_shell_command', { command: 'cat a.js', dir_path: 'pay' })).toContain('round twice');
  });

  test('the standing facts come with the first prompt, which a resumed session keeps', async () => {
    const agent = new TestAgent(makeRepo({ '.ctx': 'commands:\n  test: make check\n' }), 'gemini');
    expect(await agent.start()).toBe('');
    expect(await agent.prompt('good morning')).toContain('make check');
    expect(`${await agent.start('resume')}${await agent.prompt('go on')}`).toBe('');
  });

  test('a subagent and its parent each get a fact', async () => {
    const agent = await started(FILES, 'gemini');
    const call = { tool_name: 'invoke_agent', tool_input: { agent_name: 'generalist', prompt: 'look' } };
    await agent.send('BeforeTool', call);
    expect(await read(agent)).toContain('round twice');
    await agent.send('AfterTool', call);
    expect(await read(agent, 'again')).toContain('round twice');
    expect(await read(agent, 'and again')).toBe('');
  });

  test('context.fileName adds to the files that it loads, unless its transcript lacks them', async () => {
    const settings = '{ // shared\n"context": { "fileName": ["AGENTS.md"] } }';
    const agent = await started(
      { ...FILES, 'AGENTS.md': '- Never mix tabs.\n', '.gemini/settings.json': settings },
      'gemini',
    );
    expect(ways(agent, 'mix tabs')).toEqual(['host']);
    const transcript_path = transcript('g.jsonl', [{ content: [{ text: '<session_context>\nNone.' }] }]);
    await agent.send('BeforeAgent', { prompt: 'mix tabs', transcript_path });
    expect(ways(agent, 'mix tabs')).toEqual(['hook']);
  });

  test('the model is told how angle brackets reach it', () => {
    const { answer } = findHost('gemini');
    expect(answer('AfterTool', { context: 'Return Promise<number>.' })).toMatch(
      /&lt; and &gt; stand for.*Promise<number>/,
    );
    expect(answer('AfterTool', { context: 'Return a number.' })).not.toContain('&lt;');
  });
});

test('another host’s "always" rule is sent, less what the agent’s own file says too', async () => {
  const agent = new TestAgent(
    makeRepo({
      'CLAUDE.md': '- Always store amounts in cents, as integers.\n- Never mix tabs.\n',
      '.cursor/rules/a.mdc':
        '---\nalwaysApply: true\n---\n- Amounts are always stored in **cents**.\n- Never mix tabs.\n- Never log cards.\n',
    }),
  );
  expect((await agent.start()).match(/(?<=^\[f-\w+\] ).*/gm)).toEqual(['Never log cards.']);
});

test('instructions that exclude the coding agent reach none', async () => {
  const rule = (name) => `---\napplyTo: "*.js"\nexcludeAgent: ${name}\n---\n- Never mind ${name}.\n`;
  const files = Object.fromEntries(
    ['cloud-agent', 'code-review'].map((name) => [`.github/instructions/${name}.instructions.md`, rule(name)]),
  );
  const agent = await started({ ...files, 'b.js': '' });
  expect((await agent.read('b.js')).match(/Never mind.*/g)).toEqual(['Never mind code-review.']);
});

test('a session is followed through /clear and /resume, and not into an unrelated one', async () => {
  const repo = makeRepo(PINNED);
  const [a, b, c, other] = ['a', 'b', 'c', 'other'].map((id) => new TestAgent(repo, 'claude', id));
  const switches = async (from, to, reason) => {
    await from.send('SessionEnd', { reason });
    await other.start();
    await to.start(reason);
    return sessionAfter(repo.workspace.ledger, 'a');
  };
  await a.start();
  expect(await switches(a, b, 'clear')).toBe('b');
  expect(await switches(b, c, 'clear')).toBe('c');
  expect(await switches(c, a, 'resume')).toBe('a');
});
