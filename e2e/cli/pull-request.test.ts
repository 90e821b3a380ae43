import { expect, test } from 'vitest';
import { agentAsked, onBranch } from '#testing/branch';
import { Checkout } from '#testing/checkout';
import { copyOfDemo } from '#testing/demo';
import { connectMcp } from '#testing/programs';
import { TestRepo } from '#testing/repo';

test('the CLI, the API and MCP give one description', async () => {
  const repo = onBranch();
  await agentAsked(repo, 'one', 'Shorten the cookie');
  await agentAsked(repo, 'two', 'Round the invoices');
  repo.commit('Work', { 'src/auth/login.ts': '' });
  const args = ['pr', '--session', 'one', '--base', 'main', '--include-prompts', '--include-decisions'];
  const report = JSON.parse(repo.run([...args, '--format', 'json']).stdout);
  expect(report.prompts).toMatchObject([{ text: 'Shorten the cookie' }]);
  expect(repo.run(args)).toMatchObject({ status: 0, stdout: report.markdown, stderr: '' });

  const input = { session_ids: ['one'], git_range: 'main..HEAD', include_full_prompts: true };
  const { call, json } = await connectMcp(repo);
  expect((await call('pr.generate', input)).text).toBe(report.markdown);
  expect(await json('pr.generate', { ...input, format: 'json' })).toEqual(report);
  expect((await repo.api()('POST', '/pr-context/generate', input)).body).toEqual(report);
  expect(repo.run(['pr', '--format', 'html'])).toMatchObject({ status: 2, stdout: '' });
});

test('in a clone as CI makes it, a detached HEAD needs a base, and a shallow one needs history', () => {
  const origin = onBranch().commit('Work\n\nCtxkit-Session: one', { 'src/auth/login.ts': '' });
  const clone = new TestRepo();
  clone.git('clone', '--depth=1', '--no-single-branch', `file://${origin.root}`, '.');
  clone.git('checkout', '--detach');
  expect(clone.run(['pr'])).toMatchObject({ status: 2, stderr: expect.stringContaining('HEAD is detached') });
  const args = ['pr', '--base', 'origin/main'];
  expect(clone.run(args)).toMatchObject({ status: 2, stderr: expect.stringContaining('fetch-depth: 0') });
  clone.git('fetch', '--unshallow');
  expect(clone.run(args).stdout).toMatch(/Checks passwords[^]*cover the changed files[^]*Five wrong passwords/);
});

test('the demo has a branch to review', async () => {
  const report = new Checkout(await copyOfDemo()).json('pr');
  expect(report).toMatchObject({
    sessions: [{ found_by: 'trailer' }, { found_by: 'trailer' }],
    contracts: [{ fact: { entry_id: 'tenant-isolation' }, reach: 'never' }],
    decisions: [{ proposal: null }],
  });
  expect(report.doubts[0]).toMatchObject({ reason: 'file_deleted' });
});
