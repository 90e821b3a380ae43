import { expect, test } from 'vitest';
import { DAY_MS, withClock } from '#platform/time';
import { agentAsked, describeBranch, onBranch } from '#testing/branch';
import { makeRepo, TestRepo } from '#testing/repo';
import { SHOP } from '#testing/shop';
import { linkCommit } from '../git-hooks/link-commit';

const [LOGIN, INVOICE] = ['src/auth/login.ts', 'src/billing/invoice.ts'];
const found = async (repo: TestRepo, input = {}) =>
  (await describeBranch(repo, input)).sessions.map(({ id, found_by }) => `${id} by ${found_by}`);

test('sessions are found by trailer, commit, branch and worktree, and bystanders are not', async () => {
  const repo = makeRepo(SHOP);
  await (await agentAsked(repo, 'early', 'Edit before there is a branch')).edit(LOGIN);
  await (await agentAsked(repo, 'unrelated', 'Edit something else')).edit(INVOICE);
  const moving = await agentAsked(repo, 'moving', 'Make a branch');
  await (await agentAsked(repo, 'linked', 'Commit')).run('./generate');
  const elsewhere = new TestRepo(repo.addWorktree('other'));
  await (await agentAsked(elsewhere, 'rival', 'Edit the same file')).edit(LOGIN);
  await (await agentAsked(elsewhere, 'picked', 'Write a commit that is picked')).run('git commit');
  repo.git('checkout', '-b', 'feature');
  await withClock(
    () => Date.parse(repo.git('log', '-1', '--format=%cI')) - DAY_MS,
    () => agentAsked(repo, 'namesake', 'Work on an earlier branch of this name'),
  );
  await moving.prompt('Go on');
  await moving.edit(LOGIN);
  await (await agentAsked(repo, 'here', 'Use the shell')).run(`sed -i s/a/b/ ${LOGIN}`);
  await (await agentAsked(repo, 'idle', 'Look around')).run('npm test');
  await (await agentAsked(repo, 'open', 'Be open while a person commits')).run('git log');
  await linkCommit(repo.commit('Work', { [LOGIN]: '' }).workspace, ['linked']);
  repo.commit('More\n\nCtxkit-Session: picked\nCtxkit-Session: open');
  expect(await found(repo)).toEqual([
    'early by worktree',
    'moving by branch',
    'linked by commit',
    'picked by trailer',
    'here by branch',
  ]);
  expect(await describeBranch(repo, { sessions: 'here' })).toMatchObject({ base: 'main', sessions: [{ id: 'here' }] });
  expect(await describeBranch(repo, { sessions: 'unrelated' })).toMatchObject({
    base: null,
    commits: [],
    files: [{ path: INVOICE, status: 'edited' }],
    notes: [expect.stringContaining('no link to these sessions')],
  });
});

test('a branch that was fetched after it took in its base keeps its earlier sessions', async () => {
  const repo = onBranch();
  const earlier = Date.parse(repo.git('log', '-1', '--format=%cI')) - DAY_MS;
  await withClock(
    () => earlier,
    async () => (await agentAsked(repo, 'first', 'Begin')).edit(LOGIN),
  );
  repo.write({ [LOGIN]: '' });
  repo.git('commit', '-am', 'Begin', `--date=${new Date(earlier - 1000).toJSON()}`);
  expect(await found(repo)).toEqual(['first by branch']);
});

test('a session that served two branches gives each its own part', async () => {
  const repo = onBranch({ 'package.json': '{"scripts": {"test:auth": "x", "test:billing": "x"}}' });
  const agent = await agentAsked(repo, 'long', 'Shorten the cookie');
  await agent.run('npm run test:auth');
  await linkCommit(repo.commit('Cookie', { [LOGIN]: '' }).workspace, ['long']);
  repo.git('checkout', '-b', 'second', 'main');
  await agent.prompt('Round the invoices');
  await agent.run('npm run test:billing');
  await linkCommit(repo.commit('Invoices', { [INVOICE]: '' }).workspace, ['long']);
  const textOn = async (branch: string) => {
    repo.git('checkout', branch);
    return (await describeBranch(repo, { include_prompts: true, full: true })).markdown;
  };
  const [first, second] = [await textOn('feature'), await textOn('second')];
  expect(first).toMatch(/test:auth[^]*Shorten the cookie/);
  expect(first).not.toMatch(/Round|test:billing|half to even/);
  expect(second).toMatch(/test:billing[^]*Round the invoices/);
  expect(second).not.toMatch(/Shorten|Passed: `npm run test:auth/);
});

test('the base is the remote’s main branch, and what it gained since is not the branch’s', async () => {
  const repo = onBranch().commit('Work', { [LOGIN]: '' });
  repo.git('checkout', '-b', 'release', 'main');
  repo.commit('Ahead', { [INVOICE]: '' }).git('update-ref', 'refs/remotes/origin/stable', 'HEAD');
  repo.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/stable');
  repo.git('checkout', 'feature');
  repo.git('merge', '--no-edit', 'release');
  const own = { commits: [{ subject: 'Work' }], files: [{ path: LOGIN }] };
  expect(await describeBranch(repo)).toMatchObject({ base: 'origin/stable', ...own });
  expect(await describeBranch(repo, { base: 'release...feature' })).toMatchObject({ base: 'release', ...own });
  await expect(describeBranch(repo, { base: 'stable' })).rejects.toMatchObject({
    hint: 'Did you mean `origin/stable`?',
  });
});

test('with no commits to describe, or no git, it describes the session at work', async () => {
  for (const repo of [makeRepo(SHOP), new TestRepo().write(SHOP)]) {
    await (await agentAsked(repo, 'one', 'Shorten the cookie')).edit(LOGIN);
    expect(await describeBranch(repo)).toMatchObject({
      sessions: [{ found_by: 'active', files: [LOGIN] }],
      notes: [expect.stringMatching(/no commit that main lacks|not in a git repository/)],
    });
  }
});

test('each bad input names its cause', async () => {
  const repo = onBranch().commit('Work');
  const refusal = (input: object) => describeBranch(repo, input).catch(({ message }) => message);
  expect(await refusal({ base: 'mian' })).toBe('There is no branch or commit mian.');
  expect(await refusal({ base: '--all' })).toBe('There is no branch or commit --all.');
  expect(await refusal({ base: 'feature..main' })).toBe('The range feature..main does not end at HEAD.');
  expect(await refusal({ sessions: 'nobody' })).toBe('There is no session nobody.');
  repo.git('checkout', '--detach');
  expect(await refusal({})).toBe('HEAD is detached, so there is no branch to describe.');
  expect(await describeBranch(repo, { base: 'main' })).toMatchObject({ branch: null, commits: [{ subject: 'Work' }] });
  repo.git('checkout', '--orphan', 'apart');
  repo.commit('Apart');
  expect(await refusal({})).toBe('main and HEAD have no commit in common.');
});

test('a long prompt is given whole', async () => {
  const repo = onBranch();
  const prompt = `${'Keep the cookie short. '.repeat(200)}Then stop.`;
  await (await agentAsked(repo, 'wordy', prompt)).edit(LOGIN);
  repo.commit('Cookie', { [LOGIN]: '' });
  expect((await describeBranch(repo, { include_prompts: true })).prompts).toMatchObject([{ text: prompt }]);
});
