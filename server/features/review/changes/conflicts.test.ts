import fc from 'fast-check';
import { expect, test } from 'vitest';
import { conflictDetail } from '#shared/conflicts';
import { addGotcha, BILLING, billingRepo, ChangeRepo, RETRIES, setRetries } from '#testing/changes';
import { mergeContests } from './conflicts/merge';
import { proposeResolution } from './conflicts/propose-resolution';
import { undo } from './history/undo';

const FIVE = RETRIES.replace('3', '5').replace('backoff', 'backoff and jitter');
const FOUR = `${RETRIES.replace('3', '4')} Then dunning starts.`;
const MERGED = `${FIVE} Then dunning starts.`;

async function rivals(repo = billingRepo(), other = repo) {
  const first = await repo.propose(setRetries(FIVE), { session: 's1', author: 'claude' });
  const second = await other.propose(setRetries(FOUR), { session: 's2', author: 'codex' });
  return { repo, first, second };
}

test('the second proposal opens a conflict, which is resolved word by word', async () => {
  const { repo, first, second } = await rivals();
  const api = repo.api();
  expect([first.status, second.status]).toEqual(['proposed', 'conflicted']);
  expect(await repo.apply(first.id)).toMatchObject({
    status: 'conflicted',
    conflicts: second.conflicts,
    revision: null,
  });
  const path = `/conflicts/${second.conflicts[0]}`;
  const conflict = conflictDetail.parse((await api('GET', path)).body);
  expect(conflict).toMatchObject({ field: 'content', base: { content: RETRIES }, overlaps: 1, merged: 2 });
  expect(conflict.fields[0].merge[1]).toEqual({
    kind: 'overlap',
    index: 0,
    was: '3',
    options: [
      { side: first.id, text: '5' },
      { side: second.id, text: '4' },
    ],
  });
  expect((await api('POST', `${path}/resolve`, { strategy: 'three-way-merge' })).body.error.code).toBe('OVERLAP');
  expect((await api('POST', `${path}/resolve`, { picks: [first.id], version: 'old' })).body.error.code).toBe(
    'STALE_VERSION',
  );
  expect(repo.read('.ctx')).toBe(BILLING);

  await api('POST', `${path}/resolve`, {
    strategy: 'three-way-merge',
    accepted_session: 's1',
    version: conflict.version,
  });
  expect(repo.body()).toBe(BILLING.replace(RETRIES, MERGED));
  expect(repo.records('conflict')).toMatchObject([
    {
      id: conflict.id,
      status: 'resolved',
      field: 'contracts',
      agents: [
        { session_id: 's1', proposed: FIVE },
        { session_id: 's2', proposed: FOUR },
      ],
      resolution: { strategy: 'three-way-merge' },
    },
  ]);
  expect((await api('GET', '/review/counts')).body).toEqual({ proposals: 0, expired: 0, conflicts: 0 });
  await api('POST', `${path}/undo`);
  expect([repo.body(), (await api('GET', '/review/counts')).body]).toEqual([
    BILLING,
    { proposals: 2, expired: 0, conflicts: 1 },
  ]);
});

test.each([
  [{ accept: 's2' }, [FOUR], ['rejected', 'applied']],
  [{ strategy: 'last-write-wins' }, [FOUR], ['rejected', 'applied']],
  [{ strategy: 'reject' }, [RETRIES], ['rejected', 'rejected']],
  [{ strategy: 'keep-both' }, [FIVE, FOUR], ['applied', 'applied']],
  [{ text: 'retry: never' }, ['retry: never'], ['rejected', 'rejected']],
])('%j resolves it', async (input, texts, statuses) => {
  const { repo, first, second } = await rivals();
  await repo.resolve(input);
  expect(
    repo
      .data()
      .contracts.filter(({ locked }) => !locked)
      .map(({ content }) => content),
  ).toEqual(texts);
  expect([(await repo.proposal(first.id)).status, (await repo.proposal(second.id)).status]).toEqual(statuses);
});

test('an agent that was served an older wording gets a conflict, not an overwrite', async () => {
  const repo = billingRepo();
  await repo.inject('how do failed charges retry?', { session: 'slow' });
  await repo.change(setRetries(FIVE), { author: 'claude' });
  const late = await repo.propose(setRetries(FOUR), { session: 'slow' });
  expect((await repo.apply(late.id)).status).toBe('conflicted');
  expect(await repo.conflicts()).toMatchObject([
    { base: { content: RETRIES }, sides: [{ id: 'file:main', author: 'claude' }, { id: late.id }] },
  ]);
  expect(repo.data().contracts[0].content).toBe(FIVE);
  await repo.resolve({ picks: ['file:main'] });
  expect(repo.data().contracts[0].content).toBe(MERGED);
});

test("a session's own applied change is not a conflict for its next one", async () => {
  const repo = billingRepo();
  await repo.inject('how do failed charges retry?', { session: 's1' });
  await repo.change(setRetries(FIVE), { session: 's1' });
  expect((await repo.propose(setRetries(FOUR), { session: 's1' })).status).toBe('proposed');
});

test('a hand edit opens a conflict, and taking it back ends it', async () => {
  const repo = billingRepo();
  const { id } = await repo.propose(setRetries(FIVE));
  repo.write({ '.ctx': BILLING.replace('3 times', '9 times') });
  expect((await repo.apply(id)).conflicts).toHaveLength(1);
  repo.write({ '.ctx': BILLING });
  expect([await repo.conflicts(), (await repo.proposal(id)).status]).toEqual([[], 'proposed']);
});

test.each([
  ['remover', ['cents']],
  ['codex', ['retries', 'cents']],
])('update against remove, with three sides: accepting %s', async (accept, names) => {
  const { repo } = await rivals();
  const third = await repo.propose([{ op: 'remove', section: 'contracts', key: 'retries' }, addGotcha('Unrelated.')], {
    author: 'remover',
  });
  const [conflict] = await repo.conflicts();
  expect(conflict.sides.map(({ removed }) => removed)).toEqual([false, false, true]);
  await repo.resolve({ picks: [accept] });
  expect(repo.data().contracts.map(({ name }) => name)).toEqual(names);
  expect((await repo.apply(third.id)).status).toBe('applied');
  expect(repo.data().gotchas).toContain('Unrelated.');
});

test('two additions under one name are a conflict', async () => {
  const repo = billingRepo();
  for (const value of ['npm test', 'pnpm test'])
    await repo.propose({ op: 'add', section: 'commands', key: 'test', value }, { author: value });
  await repo.resolve({ accept: 'pnpm test' });
  expect(repo.data().commands).toEqual({ test: 'pnpm test' });
});

test('the configured strategy decides what happens with no choice given', async () => {
  const config = (strategy: string) => ({ '.ctxl/config.yaml': `conflict_resolution:\n  strategy: ${strategy}\n` });
  const manual = await rivals(billingRepo(config('manual')));
  await expect(manual.repo.resolve({})).rejects.toThrow('needs a decision');
  const { repo, first, second } = await rivals(billingRepo(config('last-write-wins')));
  await repo.apply(first.id);
  await repo.apply(second.id);
  expect(repo.data().contracts[0].content).toBe(FOUR);
  expect(repo.records('conflict')[0]).toMatchObject({
    agents: [{ proposed: FIVE }, { proposed: FOUR }],
    resolution: { strategy: 'last-write-wins' },
  });
});

test("an agent's resolution is only a proposal", async () => {
  const { repo, second } = await rivals();
  const { id, status } = await proposeResolution(repo.workspace, second.conflicts[0], {
    picks: ['claude'],
    session: 's1',
  });
  expect([status, repo.read('.ctx')]).toEqual(['proposed', BILLING]);
  expect((await repo.apply(id)).status).toBe('applied');
  expect([repo.data().contracts[0].content, await repo.conflicts()]).toEqual([MERGED, []]);
});

test.each([false, true])(
  'a resolution lets two worktrees merge without a driver (first side applied: %s)',
  async (isApplied) => {
    const repo = billingRepo();
    const other = new ChangeRepo(repo.addWorktree('other'));
    const { id } = await repo.propose(setRetries(FIVE), { author: 'claude' });
    if (isApplied) await repo.apply(id);
    await other.propose(setRetries(FOUR));
    await repo.resolve({ picks: ['claude'] });
    expect(other.read('.ctx')).toBe(repo.read('.ctx'));
    other.commit('Theirs');
    repo.commit('Ours').git('merge', 'other');
    expect(repo.data().contracts[0].content).toBe(MERGED);
  },
);

test('a file that git left unmerged is listed, and resolved and staged through the same route', async () => {
  const repo = billingRepo();
  const other = new ChangeRepo(repo.addWorktree('other'));
  other.commit('Theirs', { '.ctx': `${BILLING.replace(RETRIES, FOUR)}  - Theirs.\n` });
  repo.commit('Ours', { '.ctx': `${BILLING.replace(RETRIES, FIVE)}  - Ours.\n` });
  expect(() => repo.git('merge', 'other')).toThrow();
  const marked = repo.read('.ctx');
  expect(await repo.write({ '.ctx': `${BILLING}  - By hand.\n` }).conflicts()).toEqual([]);
  expect(await repo.write({ '.ctx': marked }).conflicts()).toMatchObject([
    { kind: 'git', key: 'retries', overlaps: 1, sides: [{ branch: 'main' }, { branch: 'other' }] },
  ]);
  const { id } = await repo.resolve({ picks: ['ours'] });
  expect(repo.data().contracts[0].content).toBe(MERGED);
  expect(repo.data().gotchas.slice(2).sort()).toEqual(['Ours.', 'Theirs.']);
  expect([repo.git('status', '--porcelain'), await repo.conflicts()]).toEqual([
    expect.stringMatching(/^M {2}\.ctx\nA {2}\S+\/conflict-\S+\nA {2}\S+\/revision-\S+$/),
    [],
  ]);
  await expect(undo(repo.workspace, id, { unlock: false })).rejects.toThrow('undone with git');
});

test('hand edits to a file that still has markers are never replaced', async () => {
  const repo = billingRepo();
  new ChangeRepo(repo.addWorktree('other')).commit('Theirs', { '.ctx': BILLING.replace(RETRIES, FOUR) });
  repo.commit('Ours', { '.ctx': BILLING.replace(RETRIES, FIVE) });
  expect(() => repo.git('merge', 'other')).toThrow();
  const marked = repo.read('.ctx');
  for (const edited of [`${marked}  - By hand.\n`, marked.replace('jitter', 'luck'), marked.replace(/.*\n$/, '')]) {
    await expect(repo.write({ '.ctx': edited }).resolve({ picks: ['ours'] })).rejects.toMatchObject({
      code: 'EDITED_BY_HAND',
    });
    expect(repo.read('.ctx')).toBe(edited);
  }
  repo.git('update-ref', '-d', 'AUTO_MERGE');
  repo.git('checkout', '--conflict=diff3', '.ctx');
  await repo.resolve({ picks: ['ours'] });
  expect(repo.data().contracts[0].content).toBe(MERGED);
});

test('a word merge loses no side, and does not depend on their order', () => {
  const edits = fc.array(fc.constantFrom('keep', 'keep', 'keep', 'drop', 'swap', 'add'), {
    minLength: 6,
    maxLength: 6,
  });
  const property = fc.property(fc.array(edits, { minLength: 2, maxLength: 4 }), (plans) => {
    const words = plans[0].map((_, index) => `w${index}`);
    const sides = plans.map((plan, side) => ({
      id: `s${side}`,
      text: words
        .flatMap(
          (word, index) =>
            ({ keep: [word], drop: [], swap: [`s${side}x${index}`], add: [word, `s${side}x${index}`] })[plan[index]],
        )
        .join(' '),
    }));
    const merge = (order) =>
      mergeContests({
        sides: order,
        contests: [{ field: 'text', base: words.join(' '), values: order.map(({ text }) => text) }],
      })[0];
    const asSeenBy = (segments, id: string) =>
      segments.map((segment) =>
        segment.kind === 'overlap'
          ? segment.options.find(({ side }) => side === id).text
          : segment.kind === 'same' || segment.sides.includes(id)
            ? segment.text
            : segment.was,
      );
    const [forward, backward] = [merge(sides), merge(sides.toReversed())];
    for (const { id, text } of sides) {
      expect(asSeenBy(forward, id).join('')).toBe(text);
      expect(asSeenBy(backward, id)).toEqual(asSeenBy(forward, id));
    }
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});
