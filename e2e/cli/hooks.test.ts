import { spawn } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { logHookProblem, recentHookProblems } from '#features/observe/agents/hook-log';
import { showSession } from '#memory/ledger/reports/sessions';
import { homePath } from '#memory/workspace/home';
import { tryLock } from '#platform/process-lock';
import { labelOf } from '#testing/agent';
import { BUILT_CLI } from '#testing/checkout';
import { NO_BUILT_IN_SQLITE } from '#testing/programs';
import { makeRepo, TestRepo } from '#testing/repo';
import { afterTest, scratchFolder } from '#testing/sandbox';
import { SHOP } from '#testing/shop';

const LOGIN = 'src/auth/login.ts';
const PROMPT = { hook_event_name: 'UserPromptSubmit', prompt: 'fix how invoices round' };

/** With null for the input, stdin stays open. Every run must exit 0 and keep stderr empty. */
async function hook(repo: TestRepo, host: string, input: object | string | null, cli = [BUILT_CLI]) {
  const child = spawn(process.execPath, [...cli, 'hook', host], { cwd: repo.root, env: repo.env });
  const output = { stdout: '', stderr: '' };
  child.stdout.on('data', (chunk) => (output.stdout += chunk));
  child.stderr.on('data', (chunk) => (output.stderr += chunk));
  if (typeof input === 'string') child.stdin.end(input);
  else if (input)
    child.stdin.end(JSON.stringify({ session_id: 's1', transcript_path: '/none', cwd: repo.root, ...input }));
  const status = await new Promise((resolve) => child.on('close', resolve));
  expect({ status, stderr: output.stderr }).toEqual({ status: 0, stderr: '' });
  return output.stdout;
}

async function indexed(files = SHOP) {
  const repo = makeRepo(files);
  await repo.workspace.memory();
  return repo;
}

const patch = `*** Begin Patch\n*** Update File: ${LOGIN}\n@@\n-60\n+120\n*** End Patch\n`;
const tool = (hook_event_name: string, tool_name: string, tool_input: object, more = {}) => ({
  hook_event_name,
  tool_name,
  tool_input,
  ...more,
});

const HOSTS = {
  claude: (root: string) => ({
    prompt: { ...PROMPT, prompt_id: 'p1', permission_mode: 'default' },
    read: tool('PreToolUse', 'Read', { file_path: join(root, LOGIN) }, { tool_use_id: 't1' }),
    rest: [
      tool(
        'PostToolUse',
        'Read',
        { file_path: join(root, LOGIN) },
        { tool_use_id: 't1', tool_response: { type: 'text' } },
      ),
      tool('PostToolUse', 'Edit', { file_path: join(root, LOGIN) }, { tool_use_id: 't2', duration_ms: 4 }),
      tool('PostToolUseFailure', 'Bash', { command: 'make' }, { tool_use_id: 't3', error: 'Exit code 2' }),
      { hook_event_name: 'TaskCompleted', task_id: '1', task_subject: 'Round' },
    ],
    stop: (text: string) => ({ hook_event_name: 'Stop', stop_hook_active: false, last_assistant_message: text }),
    failures: 1,
  }),
  codex: () => ({
    prompt: { ...PROMPT, turn_id: 'u1', model: 'gpt' },
    read: tool('PreToolUse', 'Bash', { command: `cat ${LOGIN}` }, { tool_use_id: 't1' }),
    rest: [
      tool('PostToolUse', 'Bash', { command: `cat ${LOGIN}` }, { tool_use_id: 't1', tool_response: 'export' }),
      tool('PostToolUse', 'apply_patch', { command: patch }, { tool_use_id: 't2', tool_response: 'Exit code: 0\n' }),
    ],
    stop: (text: string) => ({ hook_event_name: 'Stop', last_assistant_message: text }),
    failures: 0,
  }),
  gemini: () => ({
    prompt: { hook_event_name: 'BeforeAgent', prompt: `<hook_context>terraform</hook_context>\n\n${PROMPT.prompt}` },
    read: tool('AfterTool', 'read_file', { file_path: LOGIN }, { tool_response: { llmContent: 'export' } }),
    rest: [
      tool('AfterTool', 'replace', { file_path: LOGIN }, { tool_response: { llmContent: 'Done' } }),
      tool(
        'AfterTool',
        'read_file',
        { file_path: 'gone.ts' },
        { tool_response: { error: { message: 'File not found' } } },
      ),
      { hook_event_name: 'PreCompress', trigger: 'auto' },
    ],
    stop: (text: string) => ({ hook_event_name: 'AfterAgent', prompt_response: text }),
    failures: 1,
  }),
};

test.each(Object.entries(HOSTS))('a whole %s session', async (host, shapes) => {
  // Upkeep runs detached, and would outlive the test.
  const repo = await indexed({ ...SHOP, '.ctxl/config.yaml': 'auto_update:\n  enabled: false\n' });
  const { prompt, read, rest, stop, failures } = shapes(repo.root);
  const contextOf = async (event: { hook_event_name: string; source?: string }) => {
    const answer = JSON.parse(await hook(repo, host, event));
    expect(answer).toEqual({
      hookSpecificOutput: { hookEventName: event.hook_event_name, additionalContext: expect.any(String) },
    });
    return answer.hookSpecificOutput.additionalContext;
  };
  expect(await hook(repo, host, { hook_event_name: 'SessionStart', source: 'startup' })).toBe('');
  const first = await contextOf(prompt);
  expect(first).toContain('final message');
  const label = labelOf(first, 'half to even');
  expect(await contextOf(read)).toContain('cookie lifetime');
  for (const event of [...rest, stop(`As ${label} says.`), { hook_event_name: 'SessionEnd', reason: 'other' }])
    expect(await hook(repo, host, event)).toBe('');
  expect(showSession(repo.workspace.ledger, 's1')).toMatchObject({
    title: PROMPT.prompt,
    agent_id: host,
    status: 'completed',
    failure_count: failures,
    metrics: { cited_facts: 1, edit_facts: 1, misses: 0 },
  });
  expect(recentHookProblems(null)).toEqual([]);
});

test('a proposal joins the timeline, and compaction names it while it waits', async () => {
  const repo = await indexed();
  await hook(repo, 'claude', PROMPT);
  const { id } = repo.json('remember', 'Credit notes round down.', '--path', 'src/billing', '--session', 's1');
  expect(await hook(repo, 'claude', { hook_event_name: 'SessionStart', source: 'compact' })).toContain(
    `waiting for review: ${id}`,
  );
  expect(showSession(repo.workspace.ledger, 's1').events.map(({ kind }) => kind)).toEqual([
    'prompt',
    'proposal',
    'compaction',
  ]);
});

test('an event that arrives twice at once is served and logged once', async () => {
  const repo = await indexed();
  for (const event of [PROMPT, tool('PostToolUse', 'Read', { file_path: LOGIN }, { tool_use_id: 't1' })]) {
    const answers = await Promise.all([hook(repo, 'claude', event), hook(repo, 'claude', event)]);
    expect(answers.filter((answer) => answer !== '')).toHaveLength(1);
  }
  expect(showSession(repo.workspace.ledger, 's1').events.map(({ kind }) => kind)).toEqual(['prompt', 'read']);
});

test('bad input gets no answer, and one line in the log', async () => {
  const repo = await indexed();
  const cases: [host: string, input: object | string | null, logged: string][] = [
    ['claude', '', 'empty'],
    ['claude', '{"prompt": "my pass', 'cut short'],
    ['codex', '[]', 'not a JSON object'],
    ['claude', { ...PROMPT, prompt: 'x'.repeat(11 * 2 ** 20) }, 'over the limit of 10 MiB'],
    ['gemini', { hook_event_name: 'constructor' }, 'constructor is unknown'],
    ['claude', { ...PROMPT, session_id: 7 }, 'session_id is missing'],
    ['claude', { ...PROMPT, cwd: repo.path('gone') }, 'not a folder'],
    ['--cursor', PROMPT, 'must be claude, codex, gemini, copilot or opencode'],
    ['claude', null, 'waiting for its input'],
  ];
  for (const [host, input] of cases) expect(await hook(repo, host, input)).toBe('');
  expect(recentHookProblems(repo.workspace.repository)).toEqual(
    cases.map(([, , logged]) => expect.stringContaining(logged)),
  );
});

test('a tool call loads none of the modules that are slow to start', async () => {
  const repo = await indexed();
  const [probe, list] = [join(scratchFolder(), 'probe.cjs'), join(scratchFolder(), 'loaded')];
  writeFileSync(
    probe,
    `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(list)}, process.moduleLoadList.join('\\n')))`,
  );
  await hook(repo, 'claude', PROMPT);
  const read = tool('PostToolUse', 'Read', { file_path: join(repo.root, LOGIN) });
  expect(await hook(repo, 'claude', read, ['--require', probe, BUILT_CLI])).toContain('[f-');
  const loaded = readFileSync(list, 'utf8').match(/(?<=^NativeModule ).*/gm);
  expect(loaded).toContain('net');
  expect(loaded.filter((name) => /^(child_process|crypto|v8|zlib|http|worker_threads)$/.test(name))).toEqual([]);
});

test('the log is bounded, and a repository sees only its own problems', () => {
  const [one, other] = [makeRepo().workspace.repository, makeRepo().workspace.repository];
  for (let count = 0; count < 1000; count++) logHookProblem(one, `${count} ${'long '.repeat(100)}`);
  expect(statSync(homePath('hooks.log')).size).toBeLessThanOrEqual(64 * 1024);
  expect(recentHookProblems(one).at(-1)).toContain(' 999 long');
  expect(recentHookProblems(other)).toEqual([]);
});

test('with a daemon that is alive and never answers, a prompt still gets its facts', async () => {
  const repo = await indexed();
  const { pid } = repo.json('daemon', 'start', '--port', '0');
  afterTest(() => repo.run(['daemon', 'stop']));
  // The system still accepts connections for a stopped process.
  process.kill(pid, 'SIGSTOP');
  afterTest(() => process.kill(pid, 'SIGCONT'));
  expect(await hook(repo, 'claude', PROMPT)).toContain('half to even');
});

test('with the ledger locked, a prompt still gets its facts', async () => {
  const repo = await indexed();
  repo.workspace.ledger.exec('BEGIN IMMEDIATE');
  expect(await hook(repo, 'claude', PROMPT)).toMatch(/half to even.*No receipt could be kept/);
  expect(await hook(repo, 'claude', tool('PostToolUse', 'Read', { file_path: LOGIN }))).toBe('');
  expect(recentHookProblems(null).join()).toContain('still writing');
});

test('without the SQLite add-on there is one short notice, and the log names the cure', async () => {
  const repo = makeRepo(SHOP);
  const copy = scratchFolder();
  for (const name of ['ctxkit.cjs', 'hook.cjs', 'hook'])
    cpSync(join(dirname(BUILT_CLI), name), join(copy, 'dist', name), { recursive: true });
  new TestRepo(copy).write({
    'node_modules/better-sqlite3/build/Release/better_sqlite3.node': 'built for another Node',
  });
  const answer = JSON.parse(await hook(repo, 'claude', PROMPT, [...NO_BUILT_IN_SQLITE, join(copy, 'dist/ctxkit.cjs')]));
  expect(answer).toEqual({ systemMessage: expect.stringMatching(/^.{0,40}SQLite add-on.{0,150}ctxkit doctor`\.$/) });
  expect(recentHookProblems(null)).toEqual([expect.stringContaining('npm run install')]);
});

test('a repository with no sources is left without a trace', async () => {
  const [withGit, without] = [makeRepo({ 'a.ts': '' }), new TestRepo().write({ 'a.ts': '' })];
  for (const repo of [withGit, without]) {
    for (const event of [
      { hook_event_name: 'SessionStart' },
      PROMPT,
      tool('PostToolUse', 'Edit', { file_path: 'a.ts' }),
    ])
      expect(await hook(repo, 'claude', event)).toBe('');
  }
  expect(existsSync(withGit.path('.git/ctxkit'))).toBe(false);
  expect(readdirSync(without.root)).toEqual(['a.ts']);
  expect(existsSync(homePath())).toBe(false);
});

test('a large first index is left to one indexer, and the start that it delayed is made up for', async () => {
  const gotchas = Array.from({ length: 800 }, (_, index) => `  - Widget ${index} ${'has a long story '.repeat(6)}\n`);
  const repo = makeRepo({
    ...SHOP,
    '.ctx': 'commands:\n  lint: npm run lint\n',
    'big/.ctx': `gotchas:\n${gotchas.join('')}`,
  });
  const lockPath = repo.write({ '.git/ctxkit/indexer.lock': '' }).path('.git/ctxkit/indexer.lock');
  const otherIndexer = tryLock(lockPath);
  afterTest(() => otherIndexer?.release());
  expect(await hook(repo, 'claude', { hook_event_name: 'SessionStart' })).toBe('');
  expect(JSON.parse(await hook(repo, 'claude', PROMPT))).toEqual({
    systemMessage: expect.stringContaining('still indexing'),
  });

  otherIndexer?.release();
  let attempt = 0;
  const served = async () =>
    expect(await hook(repo, 'claude', { ...PROMPT, prompt_id: attempt++ })).toMatch(
      /(?=.*half to even)(?=.*npm run lint)(?=.*final message)/,
    );
  await vi.waitFor(served, { timeout: 60_000 });
});
