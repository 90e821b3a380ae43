import { expect, test } from 'vitest';
import { BILLING, billingRepo, RETRIES, setRetries } from '#testing/changes';
import { showConflict } from './conflicts/conflicts';
import { revert } from './history/contents';
import { undo } from './history/undo';
import { decideProposal } from './proposals/decide';

const [FIVE, FOUR] = ['5', '4'].map((count) => RETRIES.replace('3', count));
const LOCKED = { unlock: false };

async function rivals(first: object, second: object) {
  const repo = billingRepo();
  const a = await repo.propose(setRetries(first), {
    author: 'claude',
    title: 'Five',
    reason: 'The gateway allows five.',
  });
  const b = await repo.propose(setRetries(second), { author: 'codex' });
  return { repo, a: a.id, b: b.id, conflict: b.conflicts[0] };
}

test.each([
  ['a side that lost every overlap', FOUR, (a) => ({ picks: [a] }), ['all', 'none']],
  ['typed text', FOUR, () => ({ text: RETRIES.replace('3', '9') }), ['none', 'none']],
  ['typed text that is one side’s', FOUR, () => ({ text: FOUR }), ['none', 'all']],
  ['a merge of both', `${FOUR} Then dunning starts.`, (a) => ({ picks: [a] }), ['part', 'part']],
])('after %s, a proposal shows as applied only what was written', async (_name, other, choose, shares) => {
  const { repo, a, b } = await rivals({ content: FIVE }, { content: other });
  const { sides } = await repo.resolve(choose(a));
  expect(sides.map(({ taken }) => taken)).toEqual(shares);
  for (const [index, id] of [a, b].entries()) {
    const { status, operations, discarded } = await repo.proposal(id);
    expect([status, discarded]).toEqual([shares[index] === 'none' ? 'rejected' : 'applied', false]);
    expect(operations[0].after.content === repo.data().contracts[0].content).toBe(status === 'applied');
    expect(operations[0].proposed?.[0].after).toBe(shares[index] === 'part' ? [FIVE, other][index] : undefined);
  }
});

test('an undone conflict says so, and leads to the same sides with their reasons', async () => {
  const { repo, a, conflict } = await rivals({ content: FIVE }, { content: `${FOUR} Then dunning starts.` });
  const [before] = await repo.conflicts();
  expect(before.sides.map(({ reason }) => reason)).toEqual(['The gateway allows five.', null]);
  await repo.resolve({ picks: [a] });
  await undo(repo.workspace, conflict, LOCKED);
  const [again] = await repo.conflicts();
  expect(await showConflict(repo.workspace, conflict)).toMatchObject({ status: 'undone', reopened_as: again.id });
  expect(again.fields).toEqual(before.fields);
});

test('each of two clashing fields is typed', async () => {
  const { repo } = await rivals({ content: FIVE, owner: 'a' }, { content: FOUR, owner: 'b' });
  await expect(repo.resolve({ texts: { why: 'x' } })).rejects.toThrow('"why" is not in dispute');
  await repo.resolve({ texts: { content: 'Retry once.', owner: 'payments' } });
  expect(repo.data().contracts[0]).toEqual({ name: 'retries', content: 'Retry once.', owner: 'payments' });
});

test.each(['a value', 'a whole file'])(
  'a reviewer’s edit of %s is theirs, and undo brings back the agent’s',
  async (how) => {
    const repo = billingRepo();
    const { id } = await repo.propose(setRetries(FIVE), { author: 'claude' });
    if (how === 'a value') await repo.apply(id, { operations: [{ index: 0, value: FOUR }] });
    else {
      await decideProposal(repo.workspace, id, { status: 'approved', edited_diff: BILLING.replace(RETRIES, FOUR) });
      await repo.apply(id);
    }
    expect(repo.records()[0].author).toBe('claude, edited by user');
    expect((await repo.proposal(id)).operations).toMatchObject([
      { after: { content: FOUR }, proposed: [{ after: FIVE }] },
    ]);
    await undo(repo.workspace, id, LOCKED);
    await repo.apply(id);
    expect([repo.data().contracts[0].content, repo.records()[0].author]).toEqual([FIVE, 'claude']);
  },
);

test('the first revision can be reverted, and is found from any page of the timeline', async () => {
  const repo = billingRepo();
  const { id } = await repo.change(setRetries(FIVE));
  await repo.change(setRetries(FOUR));
  const { revision_id } = await repo.proposal(id);
  const { body } = await repo.api()('GET', `/timeline?limit=1&revision=.ctx@${revision_id}`);
  expect([body.history[0].version, body.selected.version]).toEqual([2, 1]);
  await repo.apply((await revert(repo.workspace, { path: '.ctx', revision: '1', before: true })).id);
  expect(repo.body()).toBe(BILLING);
});

test('a long reason is kept whole, for a proposal and for its rejection', async () => {
  const repo = billingRepo();
  const reason = 'The gateway changed. '.repeat(200).trim();
  const { id } = await repo.propose(setRetries(FIVE), { reason });
  expect(await decideProposal(repo.workspace, id, { status: 'rejected', reason })).toMatchObject({
    reason,
    note: reason,
  });
});
