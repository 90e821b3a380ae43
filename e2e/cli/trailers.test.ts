import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { TestAgent } from '#testing/agent';
import { trailersOf, tryGit, writeScripts } from '#testing/commits';
import { makeRepo, TestRepo } from '#testing/repo';
import { SHOP } from '#testing/shop';

const [LOGIN, INVOICE] = ['src/auth/login.ts', 'src/billing/invoice.ts'];
const TWO_GOTCHAS = { 'infra/.ctx': `${SHOP['infra/.ctx']}  - Plans run in CI.\n  - Applies need a lock.\n` };
const STAMP = 'Ctxkit-Timestamp: TIME';

function hookedRepo() {
  const repo = makeRepo(SHOP);
  repo.json('hooks', 'init');
  return repo;
}

async function agentEditing(repo: TestRepo, session: string, path: string) {
  const agent = new TestAgent(repo, 'claude', session);
  await agent.start();
  await agent.edit(path);
  repo.write({ [path]: `// ${session}\n` });
  return agent;
}

const commitsOf = ({ detail }: TestAgent) =>
  detail.events.filter(({ kind }) => kind === 'commit').map(({ summary, payload }) => [summary, payload.commit]);

test('the four trailers join the message’s own, once, and follow every kind of amend', async () => {
  const repo = hookedRepo();
  const agent = await agentEditing(repo, 'one', LOGIN);
  repo.commit('Shorten the cookie\n\n---\nNotes.\n\nRefs: SHOP-3', TWO_GOTCHAS);
  const four = ['Ctxkit-Session: one', 'Ctxkit-Files: infra/.ctx', 'Ctxkit-Entries: 2', STAMP];
  expect(trailersOf(repo)).toEqual(['Refs: SHOP-3', ...four]);

  await agent.send('SessionEnd', { reason: 'other' });
  repo.write({ '.ctx': 'summary: A shop.\n' }).git('add', '.');
  repo.git('commit', '--amend', '--no-edit');
  const amended = [four[0], 'Ctxkit-Files: .ctx, infra/.ctx', 'Ctxkit-Entries: 3', STAMP];
  expect(trailersOf(repo)).toEqual(['Refs: SHOP-3', ...amended]);
  repo.git('commit', '--amend', '-m', 'Reworded');
  expect(trailersOf(repo)).toEqual(amended);
  expect(commitsOf(agent)).toEqual([['Reworded', repo.git('rev-parse', 'HEAD')]]);

  expect(trailersOf(repo.commit('By hand', { [LOGIN]: '// later\n' }))).toEqual([]);
});

test('a commit goes to the session that is named, or made its edits, or is at work in its worktree', async () => {
  const repo = hookedRepo();
  const first = await agentEditing(repo, 'first', LOGIN);
  await first.send('SessionEnd', { reason: 'other' });
  await agentEditing(repo, 'second', INVOICE);
  await agentEditing(new TestRepo(repo.addWorktree('elsewhere')), 'third', LOGIN);
  const sessionOf = (args: string[], env = {}) => {
    tryGit(repo, ['commit', '--allow-empty', '-m', 'Work', ...args], env);
    return trailersOf(repo)[0];
  };
  expect(sessionOf([LOGIN])).toBe('Ctxkit-Session: first');
  expect(sessionOf([])).toBe('Ctxkit-Session: second');
  expect(sessionOf([], { CTXKIT_SESSION_ID: 'third' })).toBe('Ctxkit-Session: third');
  expect(sessionOf([], { CODEX_THREAD_ID: 'third' })).toBe('Ctxkit-Session: third');
  expect(sessionOf([], { CTXKIT_SESSION_ID: 'x\nSigned-off-by: Nobody' })).toBe('Ctxkit-Session: second');
});

test('a rebase keeps the trailers, and the timeline follows the new commit', async () => {
  const repo = hookedRepo();
  repo.commit('Ahead', { 'a.txt': '' }).git('checkout', '-b', 'feature', 'HEAD^');
  const agent = await agentEditing(repo, 'one', LOGIN);
  const message = repo.commit('Work').git('log', '-1', '--format=%B');
  const bystander = new TestAgent(repo, 'claude', 'two');
  await bystander.start();
  repo.git('rebase', 'main');
  expect(repo.git('log', '-1', '--format=%B')).toBe(message);
  expect([commitsOf(agent), commitsOf(bystander)]).toEqual([[['Work', repo.git('rev-parse', 'HEAD')]], []]);
});

test('in an editor, an empty message or an untouched template still gives up the commit', () => {
  const repo = writeScripts(hookedRepo().write({ ...TWO_GOTCHAS, '.git/template': 'Area: what\n' }), {
    '.git/type': '#!/bin/sh\n{ echo Typed; cat "$1"; } > "$1.new" && mv "$1.new" "$1"\n',
  });
  expect(tryGit(repo, ['commit', '-av'], { GIT_EDITOR: 'true' }).stderr).toContain('empty commit message');
  expect(tryGit(repo, ['commit', '-at', '.git/template'], { GIT_EDITOR: 'true' }).stderr).toContain('did not edit');
  tryGit(repo, ['commit', '-av'], { GIT_EDITOR: repo.path('.git/type') });
  expect(repo.git('log', '-1', '--format=%s')).toBe('Typed');
  expect(trailersOf(repo)).toEqual(['Ctxkit-Files: infra/.ctx', 'Ctxkit-Entries: 2', STAMP]);
  expect(existsSync(repo.path('.git/ctxkit'))).toBe(false);
});

test('a newline in a path forges no trailer, long lists are folded, and a first commit may start with #', () => {
  const repo = new TestRepo();
  repo.git('init');
  repo.json('hooks', 'init');
  repo.commit('#12 Start', { 'a\nSigned-off-by: Nobody/.ctx': 'summary: A.\n' });
  expect(repo.git('log', '--format=%s')).toBe('#12 Start');
  expect(trailersOf(repo)).toEqual(['Ctxkit-Files: "a\\nSigned-off-by: Nobody/.ctx"', 'Ctxkit-Entries: 1', STAMP]);

  const paths = Array.from({ length: 60 }, (_, index) => `packages/p${index + 10}/.ctx`);
  repo.commit('Many', Object.fromEntries(paths.map((path) => [path, 'summary: B.\n'])));
  repo.git('commit', '--amend', '--no-edit');
  expect(trailersOf(repo)).toEqual([
    `Ctxkit-Files: ${paths.slice(0, 50).join(', ')}, and 10 more`,
    'Ctxkit-Entries: 60',
    STAMP,
  ]);
  expect(repo.git('log', '-1', '--format=%B')).not.toMatch(/^.{101}/m);
});

// Permissions do not stop root, so a folder in the ledger's place stands for one that may not be opened.
test('a ledger that cannot be opened costs a commit and its description only the session', () => {
  const repo = hookedRepo();
  mkdirSync(repo.path('.git/ctxkit/ledger.db'), { recursive: true });
  repo.git('checkout', '-b', 'plans');
  expect(tryGit(repo.write(TWO_GOTCHAS), ['commit', '-am', 'Work'])).toMatchObject({ status: 0, stderr: '' });
  expect(trailersOf(repo)).toEqual(['Ctxkit-Files: infra/.ctx', 'Ctxkit-Entries: 2', STAMP]);
  expect(readFileSync(`${repo.env.CTXKIT_HOME}/hooks.log`, 'utf8')).toContain('not linked to its session: Access was');
  expect(repo.json('pr')).toMatchObject({
    ctx_changes: [{ after: 'Plans run in CI.' }, { after: 'Applies need a lock.' }],
    notes: ['Sessions were not read: access to the ledger was denied.'],
  });
});

test('a ledger that takes no writes still names the session in the trailers', async () => {
  const repo = hookedRepo();
  await agentEditing(repo, 'one', LOGIN);
  repo.workspace.ledger.write(() => expect(tryGit(repo, ['commit', '-am', 'Work']).status).toBe(0));
  expect(trailersOf(repo)).toEqual(['Ctxkit-Session: one', STAMP]);
});
