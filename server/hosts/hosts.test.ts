import { isAbsolute } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BLOCK_MARK } from './events';
import { gapIn, readEvent } from './read-event';
import { HOSTS } from './registry';

const PATCH = '*** Begin Patch\n*** Update File: src/a.ts\n@@\n-a\n+b\n*** End Patch';

/** How each host words a prompt, an edit and a command. A new host needs a line here. */
const WORDING = {
  claude: {
    prompt: 'UserPromptSubmit',
    after: 'PostToolUse',
    edit: ['Edit', { file_path: 'src/a.ts' }],
    shell: 'Bash',
  },
  codex: { prompt: 'UserPromptSubmit', after: 'PostToolUse', edit: ['apply_patch', { command: PATCH }], shell: 'Bash' },
  gemini: {
    prompt: 'BeforeAgent',
    after: 'AfterTool',
    edit: ['replace', { file_path: 'src/a.ts' }],
    shell: 'run_shell_command',
  },
  copilot: { prompt: 'UserPromptSubmit', after: 'PostToolUse', edit: ['Edit', PATCH], shell: 'Bash' },
  opencode: {
    prompt: 'UserPromptSubmit',
    after: 'PostToolUse',
    edit: ['edit', { filePath: 'src/a.ts' }],
    shell: 'bash',
  },
};

describe.each(HOSTS)('$title', (host) => {
  const { prompt, after, edit, shell } = WORDING[host.name];
  const input = (name, fields = {}) =>
    JSON.stringify({ session_id: 's-1', cwd: '/shop', hook_event_name: name, ...fields });
  const read = (name, fields) => readEvent(host, input(name, fields)).event;
  const call = (tool_name, tool_input) => read(after, { tool_name, tool_input, tool_use_id: 'call-1' });

  test('installs a hook only for an event that it reads', () => {
    expect(Object.keys(host.install.hooks).filter((name) => !host.events[name])).toEqual([]);
    expect(Object.keys(host.install.hooks)).toEqual(expect.arrayContaining([prompt, after]));
  });

  test('keeps a project’s files in the project, and the user’s outside it', () => {
    expect(Object.values(host.install.project).filter((path) => isAbsolute(path))).toEqual([]);
    expect(Object.values(host.install.global()).filter((path) => !isAbsolute(path))).toEqual([]);
  });

  test('reports a prompt with its session, folder and host', () => {
    expect(read(prompt, { prompt: 'fix the cart' })).toMatchObject({
      type: 'prompt',
      text: 'fix the cart',
      session: 's-1',
      cwd: '/shop',
      agent: host.name,
    });
  });

  test('tells an edit, a command and another server’s tool apart', () => {
    expect(call(...edit).call.use).toMatchObject({ kind: 'edit', paths: ['src/a.ts'] });
    expect(call(shell, { command: 'npm test' }).call.use).toMatchObject({ kind: 'run', command: 'npm test' });
    expect(call('mcp__tracker__create_issue', { title: 'x' }).call.use.kind).toBe('tool');
  });

  test('gives one call the same id each time, and another call another', () => {
    expect(call(...edit).id).toBe(call(...edit).id);
    expect(call(...edit).id).not.toBe(call(shell, { command: 'ls' }).id);
  });

  test('names what is wrong with input, and never quotes it', () => {
    const cut = input(prompt, { prompt: 'a private matter' }).slice(0, -5);
    expect(() => readEvent(host, cut)).toThrow(/^(?!.*private).*cut short/);
    expect(() => read('NoSuchEvent')).toThrow('NoSuchEvent');
    expect(gapIn(host, cut, 'unreadable_event')).toMatchObject({ type: 'gap', session: 's-1', cwd: '/shop' });
  });

  test('gives the reason for a refusal or a demand, and takes neither for a prompt', () => {
    const reason = `${BLOCK_MARK} run "lint".`;
    const replies = ['refusal', 'demand'].filter((kind) => host.heeds.includes(kind));
    for (const kind of replies) expect(host.answer(after, { [kind]: reason })).toContain(JSON.stringify(reason));
    expect(readEvent(host, input(prompt, { prompt: reason }))).toBeNull();
  });

  test('answers with the context as it is, and with nothing when there is none', () => {
    const context = 'Say "no" to </tags> & \\ escapes.';
    expect(host.answer(prompt, { context })).toContain(JSON.stringify(context).slice(1));
    expect(host.answer(prompt, {})).toBe('');
  });
});
