import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addEvent } from '#memory/ledger/events';
import { TestAgent } from '#testing/agent';
import { agentAsked, describeBranch, onBranch } from '#testing/branch';
import type { Files } from '#testing/checkout';
import { scratchFolder } from '#testing/sandbox';

const LOGIN = 'src/auth/login.ts';

/** A branch with one commit, whose session goes on. */
async function atWork(files: Files = {}) {
  const repo = onBranch(files);
  const agent = await agentAsked(repo, 'one', 'Hello');
  await agent.edit(LOGIN);
  repo.commit('Work', { [LOGIN]: '' });
  const fail = (command: string, by = agent) =>
    by.send('PostToolUseFailure', { tool_name: 'Bash', tool_input: { command }, error: 'Exit code 1' });
  return { repo, agent, fail, checks: async () => (await describeBranch(repo)).commands };
}

test("checks go by the project's names for them, and nothing else of a line is shown", async () => {
  const { repo, agent, checks } = await atWork({
    'package.json': '{"scripts": {"size": "x"}}',
    Makefile: 'schema:\n\tx\nfuzz:\n\tx\n',
    'mise.toml': '[tasks."test:ci"]\nrun = "x"\n',
    'mise-tasks/lint/go': '',
    'Taskfile.yml': 'tasks: {docs: x}\n',
    'AGENTS.md': '- Before a push, run `./tools/audit.sh --strict <folder>`, then `git push`.\n',
  });
  const lines = {
    'KEY=mine42 npm run size -- --client mine42': ['npm run size'],
    'make schema fuzz PASS=mine42': ['make schema', 'make fuzz'],
    'mise run test:ci && mise run lint:go': ['mise run test:ci', 'mise run lint:go'],
    'source .env && task docs': ['task docs'],
    'bash tools/audit.sh --strict mine42': ['./tools/audit.sh'],
    'uv run pytest -k mine42': ['pytest'],
    'npm run mine42; make mine42; ./mine42; docker login -p mine42; git push; echo "go test"; cargo test --help': [],
    'cd /mine42 && go vet': [],
  };
  for (const line of Object.keys(lines)) await agent.run(line);
  expect((await checks()).map(({ command }) => command)).toEqual(Object.values(lines).flat());
  expect(JSON.stringify(await describeBranch(repo, { full: true }))).not.toContain('mine42');
});

test('a check has passed only if it finished, and its line could not hide a failure', async () => {
  const { repo, agent, checks } = await atWork();
  const results = {
    'npm test 2>&1 | tail -5': 'unknown',
    'set -o pipefail; npm test | tail -5': 'passed',
    'npm test || true': 'unknown',
    'npm test; echo done': 'unknown',
    'npm run test && echo "a | b";': 'passed',
    'npm test &': 'unknown',
    'bash -c "npm test" | head': 'unknown',
    'test -f done || npm test': 'unknown',
    'if [ -f x ]; then npm test; fi': 'unknown',
    'cd "$SOMEWHERE" && npm test': 'unknown',
  };
  for (const [line, result] of Object.entries(results)) {
    await agent.run(line);
    expect(await checks(), line).toMatchObject([{ command: 'npm test', result }]);
  }
  await agent.run('npm test | tail');
  expect((await describeBranch(repo)).markdown).toContain('Result unknown: `npm test` (its line hid the exit code;');
  for (const unfinished of [
    () => agent.tool('Bash', { command: 'npm test', run_in_background: true }),
    () => agent.run('npm test', { tool_response: { interrupted: true } }),
    () => new TestAgent(repo, 'codex').run('npm test'),
  ]) {
    await agent.run('npm test');
    await unfinished();
    expect(await checks()).toMatchObject([{ result: 'unknown' }]);
  }
});

test('a failed line blames a check only when nothing else in it could have failed', async () => {
  const { repo, fail } = await atWork();
  await fail('npm run lint && npm test');
  await fail('cd src && go vet ./...');
  expect((await describeBranch(repo)).markdown).toContain(`### Checks

- **Failed**: \`go vet\` in \`src\` (exit 1)
- Result unknown: \`npm run lint\` (part of a line that failed)
- Result unknown: \`npm test\` (part of a line that failed)
`);
});

test('a part that passes does not hide a whole that failed, nor does an earlier pass hide what a bystander saw', async () => {
  const { repo, agent, fail, checks } = await atWork();
  await agent.run('go test -run One ./src');
  expect(await checks()).toMatchObject([{ result: 'passed', has_arguments: true }]);
  await fail('go test ./...');
  await agent.run('go test -run One ./src');
  expect(await checks()).toMatchObject([{ result: 'failed', runs: 3, failures: 1 }]);
  await agent.run('go test -v ./...');
  expect(await checks()).toMatchObject([{ result: 'passed', has_arguments: false }]);
  await fail('go test ./...', await agentAsked(repo, 'two', 'Does it pass?'));
  expect(await describeBranch(repo)).toMatchObject({ sessions: [{ id: 'one' }], commands: [{ result: 'failed' }] });
});

test('edits after a check are told, through the shell or by hand, and so is a gap', async () => {
  const { repo, agent, checks } = await atWork();
  const lines = {
    [`sed -i s/a/b/ ${LOGIN} && npm test`]: false,
    [`echo more >> ${LOGIN}`]: true,
    'npm test > /tmp/out.log': false,
    [`npm test && sed -i s/a/b/ ${LOGIN}`]: true,
    'npm test': false,
  };
  for (const [line, edited_since] of Object.entries(lines)) {
    await agent.run(line);
    expect(await checks(), line).toMatchObject([{ edited_since, gap_since: false }]);
  }
  addEvent(repo.workspace.ledger, { session: 'one', type: 'gap', kind: 'gap', summary: 'The disk was full.' });
  expect((await describeBranch(repo)).markdown).toMatch(/The record has 1 gap.*The disk was full[^]*a gap after it/);

  repo.commit('By hand', { [LOGIN]: '// Changed.\n' });
  expect(await checks()).toMatchObject([{ edited_since: true }]);
  const checkedOutLater = new Date(Date.now() + 60_000);
  utimesSync(repo.path(LOGIN), checkedOutLater, checkedOutLater);
  expect(await checks()).toMatchObject([{ edited_since: false }]);
});

test('an uncommitted edit within the second of the last commit is no edit to the branch', async () => {
  const { repo, agent, checks } = await atWork({ 'old.ts': 'first();\n', 'linked.ts': '' });
  repo.git('rm', 'old.ts');
  repo.link('link.ts', 'linked.ts').git('add', 'link.ts');
  await agent.run('npm test');
  const second = Math.ceil(Date.now() / 1000) + 60;
  repo.git('commit', '--amend', '--no-edit', `--date=@${second}`);
  for (const path of [LOGIN, 'old.ts', 'linked.ts']) {
    repo.write({ [path]: '// Not committed.\n' });
    utimesSync(repo.path(path), second + 0.5, second + 0.5);
    expect(await checks(), path).toMatchObject([{ result: 'passed', edited_since: false }]);
  }
  utimesSync(repo.path(LOGIN), second - 0.5, second - 0.5);
  expect(await checks(), 'the commit may hold a part of it').toMatchObject([{ edited_since: true }]);
});

test('a ledger that was set aside is a gap in the session under way, and not in one that starts later', async () => {
  const { repo, agent } = await atWork();
  const { ledger } = repo.workspace;
  repo.workspace.close();
  writeFileSync(ledger.path, 'not a database'.repeat(500));
  await agent.edit(LOGIN);
  const later = new TestAgent(repo, 'claude', 'two');
  await later.start();
  await later.edit(LOGIN);
  const { gaps, markdown } = await describeBranch(repo);
  expect(gaps).toMatchObject([{ session: 'one', cause: expect.stringContaining('set aside') }]);
  expect(markdown).toContain('sessions and checks may be missing');
});

test('a check that passes without the change does not mend one that failed with it', async () => {
  const { repo, agent, fail, checks } = await atWork();
  const base = join(scratchFolder(), 'base');
  repo.git('worktree', 'add', '--quiet', base, 'main');
  await fail('npm test');
  await agent.run(`cd ${base} && npm test`);
  await agent.run('npm test', { cwd: base });
  await agent.run('git stash -u && npm test && git stash pop');
  for (const line of ['git stash', 'npm test', 'git stash pop']) await agent.run(line);
  for (const line of ['git switch main', 'npm test', 'git checkout feature']) await agent.run(line);
  expect(await checks()).toMatchObject([{ command: 'npm test', result: 'failed', runs: 1 }]);

  await agent.run(`git stash && cd ${repo.root} && npm test`, { cwd: base });
  expect(await checks()).toMatchObject([{ result: 'passed', runs: 2 }]);
});

test('a check that passed only with a fix that is not committed has not passed on the branch', async () => {
  const { repo, agent, fail, checks } = await atWork();
  await fail('npm test');
  repo.write({ [LOGIN]: 'mended();\n' });
  await agent.run('npm test');
  expect(await checks()).toMatchObject([{ result: 'unknown', on_uncommitted: true }]);
  repo.commit('Mend');
  expect(await checks()).toMatchObject([{ result: 'passed', on_uncommitted: false }]);
});
