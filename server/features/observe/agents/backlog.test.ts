import { renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { requireSession } from '#memory/ledger/sessions';
import { Workspace } from '#memory/workspace';
import { tryLock } from '#platform/process-lock';
import { uptime, withClock } from '#platform/time';
import { TestAgent } from '#testing/agent';
import { makeRepo, TestRepo } from '#testing/repo';
import { afterTest, scratchFolder } from '#testing/sandbox';
import { SHOP } from '#testing/shop';
import { backlogOf } from './backlog';

const LOGIN = 'src/auth/login.ts';
const ABOUT_LOGIN = 'sets the cookie lifetime';
const summaries = ({ detail }: TestAgent) => detail.events.map(({ kind, summary }) => `${kind} ${summary}`);

test('calls made while the ledger is locked are recorded later: in order, at their own time, with their evidence', async () => {
  const agent = new TestAgent(makeRepo(SHOP));
  const { ledger, repository } = agent.repo.workspace;
  const start = Date.now() - 60_000;
  await withClock(
    () => start,
    () => agent.read(LOGIN),
  );
  ledger.exec('BEGIN IMMEDIATE');
  await withClock(
    () => start + 1000,
    async () => {
      const edit = { tool_name: 'Edit', tool_input: { file_path: LOGIN }, tool_use_id: 'twice' };
      await agent.send('PostToolUse', edit);
      await agent.send('PostToolUse', edit);
      await agent.send('PostToolUseFailure', {
        tool_name: 'Bash',
        tool_input: { command: 'make' },
        error: 'Exit code 2',
      });
    },
  );
  ledger.exec('ROLLBACK');
  await agent.prompt('thanks');
  expect(summaries(agent)).toEqual([`read ${LOGIN}`, `edit ${LOGIN}`, 'run make', 'prompt thanks']);
  expect(agent.detail.events[2]).toMatchObject({
    created_at: new Date(start + 1000).toISOString(),
    origin: 'hook',
    failed: true,
  });
  expect(agent.deliveries(ABOUT_LOGIN)).toEqual([['hook', 'edited']]);
  expect(backlogOf(repository)).toEqual([]);
});

test('facts that went out without a receipt are a gap in the record, and are not owed', async () => {
  const agent = new TestAgent(makeRepo(SHOP));
  agent.repo.workspace.ledger.exec('BEGIN IMMEDIATE');
  expect(await agent.prompt('fix how invoices round')).toContain('half to even');
  agent.repo.workspace.ledger.exec('ROLLBACK');
  expect(await agent.run('ls')).toBe('');
  expect(agent.detail.events).toMatchObject([
    { kind: 'prompt' },
    { kind: 'gap', payload: { cause: 'no_receipt' } },
    { kind: 'run' },
  ]);
});

test('a prompt that came while the index was being built gets its facts with the next tool call', async () => {
  const repo = makeRepo(SHOP).write({ '.git/ctxkit/indexer.lock': '' });
  const indexer = tryLock(repo.path('.git/ctxkit/indexer.lock'));
  afterTest(() => indexer?.release());
  const stuck = vi.spyOn(Workspace.prototype, 'memory').mockReturnValue(new Promise(() => {}));
  afterTest(() => stuck.mockRestore());
  const agent = new TestAgent(repo);
  await agent.answer('UserPromptSubmit', { prompt: 'fix how invoices round' }, uptime());
  await agent.answer('PostToolUse', { tool_name: 'Edit', tool_input: { file_path: LOGIN } }, uptime());

  stuck.mockRestore();
  expect(await agent.run('ls')).toContain('half to even');
  expect(summaries(agent)).toEqual(['prompt fix how invoices round', `edit ${LOGIN}`, 'run ls']);
  expect(agent.detail.events[0].served_facts).toBeGreaterThan(0);
});

test('the first prompt in a new worktree is answered without parsing its sources again, and sees where they differ', async () => {
  const gotchas = Array.from({ length: 800 }, (_, index) => `  - Widget ${index} ${'has a long story '.repeat(6)}\n`);
  const repo = makeRepo({ ...SHOP, 'big/.ctx': `gotchas:\n${gotchas.join('')}` });
  // It is indexed within one tick of being written, the hardest case for telling that a copy is the same.
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Math.ceil(statSync(repo.path('big/.ctx')).ctimeMs));
  await repo.workspace.memory().finally(() => clock.mockRestore());
  const worktree = new TestRepo(join(scratchFolder(), 'new'));
  repo.git('worktree', 'add', '--quiet', worktree.root, '-b', 'new');
  worktree.write({ 'docs/.ctx': 'gotchas:\n  - Invoices round up in the docs.\n' });
  const { survey } = await worktree.workspace.memory({ deadline: uptime() + 60_000 });
  expect(survey.facts).toBe((await repo.workspace.memory()).survey.facts + 1);
  expect(await new TestAgent(worktree).prompt('fix how invoices round')).toMatch(/(?=[^]*half to even)[^]*in the docs/);
});

test.each(['.claude/worktrees/inner', '../beside'])(
  "a file of the worktree at %s is the project's own",
  async (place) => {
    const agent = new TestAgent(makeRepo(SHOP));
    const root = place.startsWith('..') ? join(scratchFolder(), 'beside') : agent.repo.path(place);
    agent.repo.git('worktree', 'add', '--quiet', root, '-b', 'other');
    expect(await agent.tool('Read', { file_path: join(root, LOGIN) })).toContain(ABOUT_LOGIN);
    await agent.run(`cd ${root} && sed -i s/a/b/ ${LOGIN}`);
    expect(agent.deliveries(ABOUT_LOGIN)).toEqual([['hook', 'edited']]);
  },
);

test('a session whose shell moves into a clone inside the project goes on, and one that began there stays apart', async () => {
  const agent = new TestAgent(makeRepo(SHOP));
  const library = new TestRepo(agent.repo.write({ 'vendor/lib/a.c': '' }).path('vendor/lib')).init({});
  await agent.start();
  const asked = { prompt: 'fix how invoices round', cwd: library.root };
  expect(await agent.send('UserPromptSubmit', asked)).toContain('half to even');
  expect(await new TestAgent(agent.repo, 'claude', 'other').send('UserPromptSubmit', asked)).toBe('');
});

test('a source that cannot be read is told to the person once in a session', async () => {
  const agent = new TestAgent(makeRepo({ ...SHOP, 'lib/.ctx': 'gotchas:\n  - `npm ci` comes first.\n' }));
  const notice = async (prompt: string) => (await agent.answer('UserPromptSubmit', { prompt })).notice;
  expect(await notice('one')).toMatch(/lib\/\.ctx:2.*ctxkit validate/);
  expect(await notice('two')).toBeUndefined();
  agent.repo.write({ '.ctxl/config.yaml': 'budget: [' });
  expect(await notice('three')).toMatch(/^(?!.*lib\/).*config\.yaml/);
  agent.session = 'next';
  expect(await notice('four')).toContain('lib/.ctx');
});

async function whileLocked({ repo }: TestAgent, work: () => Promise<unknown>) {
  await repo.workspace.memory();
  repo.workspace.ledger.exec('BEGIN IMMEDIATE');
  await work();
  repo.workspace.ledger.exec('ROLLBACK');
}

test('waiting events follow a repository that moves, or that gets git', async () => {
  const agent = new TestAgent(new TestRepo(join(scratchFolder(), 'old')).write(SHOP));
  await whileLocked(agent, () => agent.run('make'));
  agent.repo.workspace.close();
  const root = join(agent.repo.root, '../new');
  renameSync(agent.repo.root, root);
  agent.repo = new TestRepo(root).init({});
  await agent.repo.workspace.memory();
  await agent.run('ls');
  expect(summaries(agent)).toEqual(['run make', 'run ls']);
  expect(requireSession(agent.repo.workspace.ledger, agent.session).repo_path).toBe(root);
});

test('a waiting event that was cut short holds up no other', async () => {
  const agent = new TestAgent(makeRepo(SHOP));
  await whileLocked(agent, async () => [await agent.run('make'), await agent.run('pwd')]);
  writeFileSync(backlogOf(agent.repo.workspace.repository)[0], '');
  await agent.run('ls');
  expect(summaries(agent)).toEqual(['run pwd', 'run ls']);
});
