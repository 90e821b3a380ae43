import { expect, test } from 'vitest';
import { addGotcha, BILLING, billingRepo, ChangeRepo, setRetries } from '#testing/changes';
import { scratchFolder } from '#testing/sandbox';
import { undo } from './history/undo';
import { decideProposal } from './proposals/decide';

const REMOVE = { op: 'remove', section: 'gotchas', key: 'Webhooks arrive out of order.' } as const;

test.each([
  ['checkout -- .', '/apply'],
  ['stash', '/apply'],
  ['reset --hard', '/review'],
])('after git %s, %s writes the change again, and only once', async (command, route) => {
  const repo = billingRepo();
  const api = repo.api();
  const { id } = await repo.change([addGotcha('New.'), setRetries('Retry once.'), REMOVE]);
  const written = repo.body();
  repo.git(...command.split(' '));
  const { version, ...detail } = await repo.proposal(id);
  expect(detail).toMatchObject({ discarded: true, can_undo: false });
  expect((await api('POST', `/proposals/${id}${route}`, { version })).body).toMatchObject({ revision: 2 });
  expect(repo.body()).toBe(written);
  expect(await repo.proposal(id)).toMatchObject({ status: 'applied', discarded: false, can_undo: true });
  expect(await repo.apply(id)).toMatchObject({ status: 'applied', revision: null });
  await undo(repo.workspace, id, { unlock: false });
  expect(repo.body()).toBe(BILLING);
});

test('applying again leaves out what the reviewer left out, and keeps their edit', async () => {
  const repo = billingRepo({ 'src/a.ts': '' });
  const { id } = await repo.propose([addGotcha('Draft.'), addGotcha('Unwanted.')], { ctx_path: 'src' });
  await repo.apply(id, { operations: [{ index: 0, value: 'Edited.' }] });
  repo.git('clean', '-fd');
  await repo.apply(id);
  expect(repo.data('src/.ctx').gotchas).toEqual(['Edited.']);
});

test('an entry that has another value by now is not overwritten, and reopening makes that a conflict', async () => {
  const repo = billingRepo();
  const { id } = await repo.change(setRetries('Retry once.'));
  repo.write({ '.ctx': BILLING.replace('3 times', '4 times') });
  await expect(repo.apply(id)).rejects.toMatchObject({ code: 'CHANGED_SINCE' });
  expect((await decideProposal(repo.workspace, id, { status: 'proposed' })).status).toBe('conflicted');
  await repo.resolve({ accept: id });
  expect(repo.data().contracts[0].content).toBe('Retry once.');
});

test('an old approval does not bring back what a person has since removed', async () => {
  const repo = billingRepo();
  const { id } = await repo.change(addGotcha('New.'));
  await repo.change({ ...REMOVE, key: 'New.' });
  expect((await repo.api()('POST', `/proposals/${id}/apply`)).body.error.code).toBe('NOT_APPROVED');
  expect([repo.body(), (await repo.proposal(id)).discarded]).toEqual([BILLING, false]);
  expect((await repo.apply(id)).revision).toBe(3);
});

test('nor what a person took out by hand once it was committed', async () => {
  const repo = billingRepo();
  const { id } = await repo.change(addGotcha('New.'));
  repo.commit('Learn').write({ '.ctx': BILLING });
  expect((await repo.api()('POST', `/proposals/${id}/apply`)).body.error.code).toBe('NOT_APPROVED');
});

test('another branch is named before and after the write, and a review of the first branch is stale', async () => {
  const repo = billingRepo();
  await repo.inject('invoices', { session: 's1' });
  repo.git('checkout', '-qb', 'feat');
  const { id } = await repo.propose(addGotcha('New.'), { session: 's1' });
  const { version, origin } = await repo.proposal(id);
  expect(origin).toMatchObject({ branch: 'feat', branch_note: null });
  repo.git('checkout', '-q', 'main');
  const note = 'It was proposed on the branch feat, but goes to main.';
  await expect(repo.apply(id, { version })).rejects.toMatchObject({ code: 'STALE_VERSION' });
  expect(repo.run(['proposals', 'show', id]).stdout).toContain(note);
  expect(repo.run(['apply', id]).stdout).toContain(note);
  repo.git('checkout', '--', '.');
  expect((await repo.api()('POST', `/proposals/${id}/apply`)).body).toMatchObject({ revision: 2, branch_note: note });
});

test('once its worktree is removed, a proposal goes to the checkout that has its branch', async () => {
  const repo = billingRepo();
  const first = new ChangeRepo(repo.addWorktree('feat'));
  const { id } = await first.propose(addGotcha('New.'));
  repo.git('worktree', 'remove', first.root);
  const second = new ChangeRepo(scratchFolder());
  repo.git('worktree', 'add', '--quiet', second.root, 'feat');
  expect(await repo.apply(id)).not.toHaveProperty('branch_note');
  expect([repo.body(), second.body()]).toEqual([BILLING, `${BILLING}  - New.\n`]);
});
