import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CREDENTIAL_FILES } from '#memory/private-files';
import { matchesAny } from '#platform/path-pattern';
import { TestAgent } from '#testing/agent';
import { makeRepo, TestRepo } from '#testing/repo';
import { scratchFolder } from '#testing/sandbox';

const FILES = {
  '.ctx': 'commands:\n  lint: make lint\n',
  '.ctxl/config.yaml': 'ignore:\n  never_log: ["private/**", "vendor/lib/keys/**"]\n',
  'private/users.csv': 'a\n',
  'notes.txt': '',
  '.env': '',
};

function stateBytes({ repo }: TestAgent) {
  const paths = readdirSync(repo.path('.git/ctxkit'), { recursive: true, encoding: 'utf8' }).map((name) =>
    repo.path(`.git/ctxkit/${name}`),
  );
  return paths.map((path) => (statSync(path).isFile() ? readFileSync(path, 'latin1') : '')).join('');
}

function fail(agent: TestAgent, command: string, output: string) {
  return agent.send('PostToolUseFailure', {
    tool_name: 'Bash',
    tool_input: { command },
    error: `Exit code 1\n${output}`,
  });
}

test.each([
  ['.env web/.env.local .env.production prod.env .envrc certs/tls.key id_ed25519 .npmrc', true],
  ['/home/me/.aws/credentials config/secrets.yml gcp-credentials.json infra/prod.tfvars', true],
  ['.env.example .env.local.sample process.env src/env.ts src/secrets.ts id_rsa.pub keys.md', false],
])('whether %s are credential files: %s', (paths, expected) => {
  for (const path of paths.split(' ')) expect(matchesAny([CREDENTIAL_FILES], path), path).toBe(expected);
});

test('what an agent writes to a file is not stored, whichever way it writes it', async () => {
  const agent = new TestAgent(makeRepo(FILES));
  await agent.tool('Write', { file_path: agent.repo.path('notes.txt'), content: 'WRITTEN' });
  await agent.tool('Edit', { file_path: agent.repo.path('notes.txt'), old_string: 'WRITTEN', new_string: 'WRITTEN' });
  await agent.tool('mcp__files__save', { path: 'notes.txt', text: 'WRITTEN' });
  for (const command of [
    "cat > notes.txt <<'END'\nWRITTEN\nEND",
    'echo WRITTEN >> notes.txt && make lint',
    'printf WRITTEN | tee notes.txt',
    "sed -i 's/a/WRITTEN/' notes.txt",
    'sd a WRITTEN notes.txt',
    'echo WRITTEN | git apply',
    'echo -n WRITTEN | base64 -d | dd of=notes.txt',
    `python3 -c "open('notes.txt', 'w').write('WRITTEN')"`,
  ])
    await agent.run(command, { tool_response: { stdout: 'PRINTED' } });
  expect(agent.detail.events.map(({ summary }) => summary)).toContain('echo …; make lint');
  expect(stateBytes(agent)).not.toMatch(/WRITTEN|PRINTED/);
});

test('of a failure, only the lines that explain it are kept', async () => {
  const agent = new TestAgent(makeRepo(FILES));
  await fail(agent, 'npm test | tail', `${'PRINTED\n'.repeat(50)}Error: expected 2 to be 3\nPRINTED`);
  await fail(agent, 'git diff --exit-code', 'diff --git a/private/users.csv b/private/users.csv\n+error HIDDEN');
  await fail(agent, 'git stash show -p | tail -1; false', '+error HIDDEN');
  await fail(agent, 'grep -rh error . && false', 'error HIDDEN');
  await fail(agent, './load', 'private/users.csv:3: invalid row HIDDEN');
  await fail(agent, 'cat notes.txt gone.txt', 'HIDDEN\ncat: gone.txt: No such file or directory');
  expect(agent.detail.events.map(({ payload }) => payload.error)).toEqual([
    'Error: expected 2 to be 3',
    ...Array(4).fill(undefined),
    'cat: gone.txt: No such file or directory',
  ]);
  expect(stateBytes(agent)).not.toMatch(/HIDDEN|PRINTED/);
});

test('a line that names a private file is still a run of its programs', async () => {
  const agent = new TestAgent(makeRepo(FILES));
  await agent.start();
  await agent.run('source .env && make lint');
  await agent.run('grep -c HIDDEN ~/.aws/credentials');
  await agent.tool('Write', { file_path: agent.repo.path('.env'), content: 'HIDDEN' });
  expect(agent.deliveries('make lint')).toEqual([['hook', 'ran']]);
  expect(agent.detail.events.slice(1)).toMatchObject([
    { summary: 'source …; make lint' },
    { summary: 'grep …' },
    { kind: 'edit', payload: { edited: [], edited_private: true } },
  ]);
  expect(stateBytes(agent)).not.toContain('HIDDEN');
});

test('never_log holds in another worktree and in a submodule, by our lists and by theirs', async () => {
  const agent = new TestAgent(makeRepo(FILES));
  const worktree = new TestRepo(join(scratchFolder(), 'other'));
  agent.repo.git('worktree', 'add', '--quiet', worktree.root, '-b', 'other');
  worktree.write({ 'data/.ctx': 'ignore:\n  never_log: [theirs.csv]\n' });
  const library = new TestRepo(agent.repo.write({ 'vendor/lib/a.c': '' }).path('vendor/lib'));
  library.init({ '.ctxl/config.yaml': 'ignore: {never_log: [own.txt]}\n' });
  await agent.start();
  await fail(agent, `./load ${worktree.path('private/HIDDEN.csv')}`, 'error HIDDEN');
  await fail(agent, `cd ${worktree.root}/data && sort theirs.csv`, 'error HIDDEN');
  await agent.tool('Write', { file_path: library.path('keys/HIDDEN') }, { cwd: library.root });
  await agent.run('./check own.txt "HIDDEN value"', { cwd: library.root });
  expect(agent.detail.tool_call_count).toBe(4);
  expect(stateBytes(agent)).not.toContain('HIDDEN');
});

test('an event that waits in the backlog holds no more than the ledger would', async () => {
  const agent = new TestAgent(makeRepo(FILES));
  await agent.start();
  agent.repo.workspace.ledger.exec('BEGIN IMMEDIATE');
  await agent.send('PostToolUse', {
    tool_name: 'Write',
    tool_input: { file_path: 'private/HIDDEN', content: 'HIDDEN' },
  });
  await agent.prompt('use DB_PASSWORD=HIDDEN-4711');
  expect(readdirSync(agent.repo.path('.git/ctxkit/backlog'))).toHaveLength(2);
  expect(stateBytes(agent)).not.toContain('HIDDEN');
});

test('the text that a failed edit quotes is not stored', async () => {
  const agent = new TestAgent(makeRepo(FILES));
  const old_string = 'if (failed) {\n  throw new Error("WRITTEN");\n}';
  await agent.send('PostToolUseFailure', {
    tool_name: 'MultiEdit',
    tool_input: { file_path: agent.repo.path('notes.txt'), edits: [{ old_string, new_string: '' }] },
    error: `String to replace not found in file.\nString: ${old_string}`,
  });
  expect(agent.detail.events[0].payload).toMatchObject({ error: 'String to replace not found in file.' });
  expect(stateBytes(agent)).not.toContain('WRITTEN');
});

test('a file that a failed line printed is not stored, wherever the file lies', async () => {
  const agent = new TestAgent(makeRepo(FILES));
  for (const command of ['cat /etc/app.conf; false', 'head -n 3 "$F" && false', 'grep -rh bob . && false'])
    await fail(agent, command, 'PRINTED\nbob: PRINTED: x');
  await fail(agent, 'cat /etc/a /etc/b', 'PRINTED\ncat: /etc/b: No such file');
  expect(agent.detail.events[3].payload).toMatchObject({ error: 'cat: /etc/b: No such file' });
  expect(stateBytes(agent)).not.toContain('PRINTED');
});

test('a secret in a config is not kept in the catalog', async () => {
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const config = `pins: ["postgres://me:HIDDEN42@db/app"]\nspeckit: { constitution_path: ${token} }\nagents: { ${token}: { budget: 900 } }\n`;
  const agent = new TestAgent(makeRepo({ ...FILES, '.ctxl/config.yaml': config }));
  await agent.prompt('lint');
  expect(stateBytes(agent)).toContain('postgres://me:[REDACTED]@db/app');
  expect(stateBytes(agent)).not.toMatch(/HIDDEN42|ghp_a1B2/);
});

test.each([
  ['claude', 'free'],
  ['claude', 'locked'],
  ['codex', 'free'],
  ['copilot', 'free'],
  ['copilot', 'locked'],
])('after a private call in %s, with the ledger %s, none of the agent’s words are stored', async (host, ledger) => {
  const agent = new TestAgent(makeRepo(FILES), host);
  await agent.prompt('lint');
  await agent.run('cat .env');
  if (ledger === 'locked') agent.repo.workspace.ledger.exec('BEGIN IMMEDIATE');
  const [prompt, subagent] = ['Sign in with HIDDEN.', { agent_id: 'sub', agent_type: 'general-purpose' }];
  const call = { tool_name: 'Agent', tool_input: { prompt, description: 'Try HIDDEN' }, tool_use_id: 'task' };
  await agent.send('PreToolUse', call);
  await (host === 'claude'
    ? agent.send('SubagentStart', subagent)
    : agent.send('UserPromptSubmit', { prompt, ...subagent }));
  await agent.send('PostToolUse', call);
  await agent.send('Stop', { last_assistant_message: 'It was HIDDEN.' });
  expect(stateBytes(agent)).not.toContain('HIDDEN');
  if (ledger === 'locked') agent.repo.workspace.ledger.exec('ROLLBACK');
  await agent.prompt('Thanks.');
  expect(agent.detail.events.map(({ kind }) => kind)).toContain('subagent');
});

test('an answer that waits in the backlog is kept whole', async () => {
  const agent = new TestAgent(makeRepo(FILES));
  await agent.start();
  const text = `${'It goes on. '.repeat(100)}The end.`;
  agent.repo.workspace.ledger.exec('BEGIN IMMEDIATE');
  await agent.send('Stop', { last_assistant_message: text });
  agent.repo.workspace.ledger.exec('ROLLBACK');
  await agent.prompt('Thanks.');
  expect(agent.detail.events.find(({ kind }) => kind === 'turn_end').payload).toEqual({ text });
});
