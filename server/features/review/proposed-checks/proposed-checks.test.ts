import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ruleDetail } from '#features/observe/rules/rules';
import { daysAgo } from '#platform/time';
import { check as checkSchema } from '#shared/checks';
import { TestAgent } from '#testing/agent';
import { makeRepo } from '#testing/repo';
import { countWaiting } from '../changes/conflicts/conflicts';
import { setCheck } from '../changes/set-check';
import { decideCheck } from './decide';
import { listProposedChecks } from './list';
import { proposeChecks } from './propose';
import { CHECK_GUIDE, listUnchecked } from './unchecked';

const PUBLISH = { never_run: 'npm publish' };
const PAGE = { limit: 20, offset: 0 };

async function shop() {
  const repo = makeRepo({
    'CLAUDE.md': '- The cart is in euros.\n- Never cut a release yourself.\n- Never run `git stash`.\n',
    '.ctxl/config.yaml': 'auto_approve: { all: true }\n',
  });
  const { workspace } = repo;
  const agent = new TestAgent(repo);
  await agent.start();
  await agent.prompt('Ship the cart.');
  await agent.run('npm publish');
  const unchecked = async () => (await listUnchecked(workspace, PAGE)).rules;
  const [{ key }] = await unchecked();
  const propose = async (check) =>
    (await proposeChecks(workspace, { checks: [{ key, check }], session: agent.session })).proposals[0];
  const pending = async () => (await listProposedChecks(workspace, { status: 'pending', ...PAGE })).proposals;
  const rule = async () => (await ruleDetail(workspace, { key })).rule;
  return { repo, workspace, agent, key, unchecked, propose, pending, rule };
}

test('a proposed check shows what it would have flagged, and counts nowhere until it is applied', async () => {
  const { repo, workspace, agent, unchecked, propose, pending, rule } = await shop();
  expect((await unchecked()).map(({ text }) => text)).toEqual([
    'Never cut a release yourself.',
    'The cart is in euros.',
  ]);
  const { id, ...proposed } = await propose(PUBLISH);
  expect(proposed).toMatchObject({
    status: 'pending',
    author: 'claude',
    past: { broken: 1, breaks: [{ action: 'npm publish' }] },
  });
  expect(await unchecked()).toHaveLength(1);
  expect(await agent.run('npm publish --tag next')).toBe('');
  expect((await pending())[0].past.breaks).toHaveLength(2);
  expect((await listProposedChecks(workspace, { status: 'pending', id, breaks: 1, ...PAGE })).proposals).toMatchObject([
    { past: { broken: 2, breaks: [{ action: 'npm publish --tag next' }] } },
  ]);
  expect(await rule()).toMatchObject({ check: null, broken: 0 });
  expect(existsSync(repo.path('.ctxl/checks.yaml'))).toBe(false);

  await decideCheck(workspace, id, 'apply');
  expect(await rule()).toMatchObject({ check: { origin: 'written', on_break: null }, broken: 2 });
  await expect(decideCheck(workspace, id, 'reject')).rejects.toThrow('is applied');
  expect((await decideCheck(workspace, id, 'undo')).status).toBe('pending');
  expect(await rule()).toMatchObject({ check: null, broken: 0 });
});

test('an undo puts back the entry that was replaced, and never a later change', async () => {
  const { repo, workspace, key, propose, rule } = await shop();
  await setCheck(workspace, { key, check: { never_run: 'git tag', on_break: 'block' } });
  const before = repo.read('.ctxl/checks.yaml');
  const { id, replaces, on_break } = await propose(PUBLISH);
  expect([replaces, on_break]).toEqual([expect.stringContaining('git tag'), 'block']);
  await decideCheck(workspace, id, 'apply');
  expect((await rule()).check).toMatchObject({ definition: PUBLISH, on_break: 'block' });
  await decideCheck(workspace, id, 'undo');
  expect(repo.read('.ctxl/checks.yaml')).toBe(before);
  await decideCheck(workspace, id, 'apply');
  await setCheck(workspace, { key, check: 'off' });
  await expect(decideCheck(workspace, id, 'undo')).rejects.toThrow('has been changed since');
});

test('a second try replaces the first, and one that was rejected stays so', async () => {
  const { workspace, propose, pending } = await shop();
  await propose({ never_run: 'npm' });
  const { id } = await propose(PUBLISH);
  expect((await propose(PUBLISH)).id).toBe(id);
  expect(await pending()).toMatchObject([{ id }]);
  await decideCheck(workspace, id, 'reject');
  expect(await propose(PUBLISH)).toMatchObject({ id, status: 'rejected' });
});

test('one bad check is named, and none of its list is queued', async () => {
  const { repo, key, pending } = await shop();
  const refusal = async (other) => {
    const { status, body } = await repo.api()('POST', '/checks/proposals', {
      checks: [{ key, check: PUBLISH }, other],
    });
    return `${status} ${JSON.stringify(body)}`;
  };
  expect(await refusal({ key, check: { ...PUBLISH, on_break: 'block' } })).toMatch(/^400 .*on_break/);
  expect(await refusal({ key: 'CLAUDE.md#rules/0', check: PUBLISH })).toMatch(/^404 .*CLAUDE.md#rules\/0/);
  expect(await refusal({ key, check: { never_run: 'git tag' } })).toMatch(/^400 .*named twice/);
  expect(await pending()).toEqual([]);
});

test('the guide names every key of a check', () => {
  expect(Object.keys(checkSchema.shape).filter((key) => !CHECK_GUIDE.includes(key))).toEqual([]);
});

test('one that nobody reviews expires, frees its rule for another draft, and can be reopened', async () => {
  const { workspace, unchecked, propose, pending } = await shop();
  const { id } = await propose(PUBLISH);
  workspace.ledger.run('UPDATE check_proposals SET changed_at = ?', daysAgo(8));
  expect([await pending(), (await countWaiting(workspace)).proposals]).toEqual([[], 0]);
  expect(await listProposedChecks(workspace, { status: 'expired', ...PAGE })).toMatchObject({
    counts: { pending: 0, expired: 1 },
    proposals: [{ id, status: 'expired' }],
  });
  expect(await unchecked()).toHaveLength(2);
  await expect(decideCheck(workspace, id, 'apply')).rejects.toThrow('is expired');
  await decideCheck(workspace, id, 'undo');
  expect((await decideCheck(workspace, id, 'apply')).status).toBe('applied');
});
