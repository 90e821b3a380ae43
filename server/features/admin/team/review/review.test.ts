import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { rulesReport } from '#features/observe/rules/rules';
import { undo } from '#features/review/changes/history/undo';
import { applyApproved } from '#features/review/changes/proposals/apply';
import { decideProposal } from '#features/review/changes/proposals/decide';
import { listProposals } from '#features/review/changes/proposals/detail';
import { proposeUpdate } from '#features/review/drift/auto-update';
import { decideCheck } from '#features/review/proposed-checks/decide';
import { listProposedChecks } from '#features/review/proposed-checks/list';
import { proposeChecks } from '#features/review/proposed-checks/propose';
import { exportLedger } from '#memory/ledger/transfer/rows-out';
import { TestAgent } from '#testing/agent';
import { addGotcha, BILLING, RETRIES, setRetries } from '#testing/changes';
import { SECRET, TOKEN_TEXT } from '#testing/planted';
import { AGENTS, MOCK, reword } from '#testing/rule-files';
import { Member, Team } from '#testing/team';
import { teamStatusOf } from '../status';
import { leaveTeam } from '../sync';

const IN_RULES = { ctx_path: 'AGENTS.md' };
const PAGE = { limit: 50, offset: 0 };

async function pair(files = {}) {
  const team = new Team({ '.ctx': BILLING, 'retry.ts': '', 'AGENTS.md': AGENTS, ...files });
  const [one, two] = [team.clone('Person 1'), team.clone('Person 2')];
  for (const member of [one, two]) await member.join();
  const syncAll = async () => {
    for (const member of [one, two, one]) await member.sync();
  };
  return { team, one, two, syncAll };
}

async function pending({ workspace }: Member) {
  return (await listProposals(workspace, { status: 'pending', ...PAGE })).proposals;
}

test('a teammate’s proposal is applied here with their credit, and the decision and its undoing reach them', async () => {
  const { team, one, two, syncAll } = await pair();
  await new TestAgent(one, 'claude', 'first').start();
  const by = { session: 'first', title: 'About the walrus', reason: 'They said “mind the walrus”.' };
  const { id } = await one.propose(addGotcha('Credits expire after a year.'), by);
  await syncAll();
  expect(team.sharedText).not.toContain('walrus');
  expect(await pending(two)).toMatchObject([
    { id, status: 'proposed', author: 'claude for Person 1', session_id: 'first' },
  ]);

  await two.apply(id, { operations: [{ index: 0, value: 'Credits expire after two years.' }] });
  expect(two.records()[0].author).toBe('claude for Person 1, edited by user');
  await two.sync();
  await one.sync();
  expect(await one.proposal(id)).toMatchObject({
    status: 'applied',
    resolved_by: 'Person 2',
    discarded: false,
    operations: [{ after: { text: 'Credits expire after two years.' } }],
  });
  const { version, note } = await one.proposal(id);
  expect(note).toBe('Applied by Person 2, in their checkout. Others get it through git.');
  const message = `Person 2 has already applied ${id}, in their checkout. The change comes through git.`;
  await expect(applyApproved(one.workspace, id, { unlock: false })).rejects.toMatchObject({
    code: 'NOT_PENDING',
    message,
  });
  for (const input of [{}, { version }]) await expect(one.apply(id, input)).rejects.toThrow(message);
  expect(one.git('status', '--porcelain')).toBe('');

  let exported = '';
  await exportLedger(
    two.workspace.ledger,
    new PassThrough().on('data', (chunk) => (exported += chunk)),
  );
  expect(exported).not.toContain('"table":"proposals"');

  await undo(two.workspace, id, { unlock: false });
  await two.sync();
  await syncAll();
  for (const member of [one, two]) expect(await pending(member)).toMatchObject([{ id }]);
  await decideProposal(two.workspace, id, { status: 'rejected', reason: 'They never expire.' });
  await syncAll();
  expect(await one.proposal(id)).toMatchObject({
    status: 'rejected',
    note: 'Rejected by Person 2: They never expire.',
  });
});

test('a teammate’s proposal that is approved with another text is decided for its author once that is written', async () => {
  const { one, two, syncAll } = await pair();
  const { id: entry } = await one.propose(setRetries('Retry twice.'));
  const { id: rule } = await one.propose(reword(MOCK, 'Fake the payment gateway in unit tests.'), IN_RULES);
  await syncAll();
  two.write({ '.ctx': BILLING.replace(RETRIES, 'Retry five times.') });
  const edits = [
    [entry, BILLING.replace(RETRIES, 'Retry four times.')],
    [rule, AGENTS.replace(MOCK, 'Stub the payment gateway in unit tests.')],
  ];
  for (const [id, edited_diff] of edits) await decideProposal(two.workspace, id, { status: 'approved', edited_diff });
  await syncAll();
  expect(await pending(one)).toHaveLength(2);

  for (const [id] of edits) await two.apply(id);
  await syncAll();
  expect([await pending(one), await pending(two)]).toEqual([[], []]);
  expect(await one.proposal(entry)).toMatchObject({
    status: 'applied',
    operations: [{ after: { content: 'Retry four times.' } }],
  });
  expect((await one.proposal(rule)).note).toBe('Person 2 chose another change instead.');
});

test('a rule that a teammate applied is not written again, and is held once git brings it', async () => {
  const { one, two, syncAll } = await pair();
  const { id } = await one.propose(reword(MOCK, 'Fake the payment gateway in unit tests.'), IN_RULES);
  await syncAll();
  await two.apply(id);
  await syncAll();
  await expect(one.apply(id)).rejects.toThrow('Person 2 has already applied');
  expect(one.read('AGENTS.md')).toBe(AGENTS);
  one.write({ 'AGENTS.md': two.read('AGENTS.md') });
  expect(await one.apply(id)).toMatchObject({ status: 'applied', revision: null });
});

test('an author’s own edit of a waiting proposal does not damage it for the team', async () => {
  const { one, two, syncAll } = await pair();
  const { id } = await one.propose(addGotcha('Seats are prepaid.'));
  await decideProposal(one.workspace, id, {
    status: 'approved',
    edited_diff: `${BILLING}commands:\n  lint: make lint\n`,
  });
  await syncAll();
  expect(teamStatusOf(two.workspace).held_back).toEqual([]);
  expect(await pending(two)).toMatchObject([{ id, status: 'proposed' }]);
});

async function rivals() {
  const both = await pair();
  const first = await both.one.propose(reword(MOCK, 'Fake the payment gateway in unit tests.'), IN_RULES);
  const second = await both.two.propose(reword(MOCK, 'Stub the payment gateway in unit tests.'), IN_RULES);
  await both.syncAll();
  return { ...both, ids: [first.id, second.id] };
}

test('two people’s proposals on one line are a conflict for both, which either ends for both', async () => {
  const { one, two, ids, syncAll } = await rivals();
  for (const member of [one, two])
    expect((await member.conflicts()).map(({ sides }) => sides.map(({ id }) => id))).toEqual([ids]);
  await two.resolve({ strategy: 'accept', accept: ids[0] });
  await syncAll();
  expect(two.read('AGENTS.md')).toContain('Fake the payment');
  for (const member of [one, two]) {
    expect(await member.conflicts()).toEqual([]);
    expect(await Promise.all(ids.map(async (id) => (await member.proposal(id)).status))).toEqual([
      'applied',
      'rejected',
    ]);
  }
});

test.each([
  ['Person 1', 'Fake'],
  ['Person 2', 'Stub'],
])('a side is accepted by its person’s name, one’s own too: %s', async (accept, verb) => {
  const { two } = await rivals();
  await two.resolve({ accept });
  expect(two.read('AGENTS.md')).toContain(`${verb} the payment`);
});

test.each([[0], [1]])(
  'of two who resolve at once the earlier holds, and the other’s words return (%i syncs first)',
  async (index) => {
    const { one, two, ids, syncAll } = await rivals();
    await one.resolve({ strategy: 'accept', accept: ids[0] });
    await two.resolve({ strategy: 'accept', accept: ids[1] });
    await [one, two][index].sync();
    await syncAll();
    for (const member of [one, two]) {
      expect(await Promise.all(ids.map(async (id) => (await member.proposal(id)).status))).toEqual([
        'applied',
        'rejected',
      ]);
      const [again, ...others] = await pending(member);
      expect([(await member.proposal(again.id)).operations[0].after.content, others]).toEqual([
        expect.stringMatching(/^Stub/),
        [],
      ]);
    }
    expect((await two.proposal(ids[1])).note).toMatch(/^Person 1 chose another.* waits as prop_/);
    expect([one, two].map((member) => /\w+ the payment/.exec(member.read('AGENTS.md'))[0])).toEqual([
      'Fake the payment',
      'Stub the payment',
    ]);
    expect(await one.conflicts()).toHaveLength(1);
    expect([await one.sync(), await two.sync()].map(({ pushed }) => pushed)).toEqual([false, false]);
  },
);

test('applying beats a rejection at the same time, and applying twice is applying once', async () => {
  const { one, two, syncAll } = await pair();
  const [a, b] = [await one.propose(addGotcha('Seats are prepaid.')), await one.propose(setRetries('Retry twice.'))];
  await syncAll();
  await decideProposal(one.workspace, a.id, { status: 'rejected' });
  await one.apply(b.id);
  for (const { id } of [a, b]) await two.apply(id);
  await syncAll();
  for (const member of [one, two]) {
    expect(await pending(member)).toEqual([]);
    for (const { id } of [a, b]) expect((await member.proposal(id)).status).toBe('applied');
  }
  expect((await two.proposal(b.id)).can_undo).toBe(true);
});

test('nothing from or for an untracked source is proposed to the team, nor a folder of this machine', async () => {
  const { team, one, two, syncAll } = await pair({ '.gitignore': 'secret/\n' });
  one.write({
    'CLAUDE.local.md': '- Ask the heron before you touch the staging database.\n',
    'secret/a.ts': '',
    'new/a.ts': '',
  });
  const held = [
    await one.propose({ op: 'add', value: 'Otters are fed at noon.' }, { ctx_path: 'CLAUDE.local.md' }),
    await one.propose({ op: 'move', key: MOCK, to: { path: 'CLAUDE.local.md' } }, IN_RULES),
    await one.propose(addGotcha('Otters bite.'), { ctx_path: 'secret/.ctx' }),
    await one.propose(setRetries('On Mondays, ask the heron before you touch the retries.')),
    await one.propose({ op: 'add', heading: 'Ask the heron before you touch it', value: 'Tag releases.' }, IN_RULES),
    await one.propose(addGotcha(`Otters live in ${one.home}/river.`)),
  ];
  const shared = await one.propose(addGotcha('New code goes here.'), { ctx_path: 'new/.ctx' });
  await syncAll();
  expect(teamStatusOf(one.workspace).held_back.map(({ id }) => id)).toEqual(held.map(({ id }) => id));
  expect(team.sharedText).not.toMatch(/otter|heron|local\.md|secret/i);
  expect(await pending(two)).toMatchObject([{ id: shared.id }]);
  await expect(two.apply(shared.id)).rejects.toMatchObject({ code: 'FOLDER_GONE' });

  await leaveTeam(one.workspace, 'script');
  await two.sync();
  expect(await pending(two)).toEqual([]);
});

test('another worktree’s untracked source, and a line of an ignored file, stay here too', async () => {
  const { team, one, syncAll } = await pair({ '.gitignore': 'private.ts\n' });
  const other = new Member();
  one.git('worktree', 'add', '--quiet', '-b', 'other', other.root);
  other.write({ 'CLAUDE.local.md': '- Ask the heron before you touch the staging database.\n' });
  await new TestAgent(other, 'claude', 'first').start();
  await other.propose(addGotcha('Ask the heron before you touch the staging database, always.'));
  one.write({ 'private.ts': 'const otter = 1;\n' });
  const value = { text: 'Seats are prepaid.', anchor: { path: 'private.ts', text: 'const otter = 1;' } };
  await one.propose({ op: 'add', section: 'gotchas', value });
  await syncAll();
  expect(teamStatusOf(one.workspace).held_back).toHaveLength(2);
  expect(team.sharedText).not.toMatch(/heron|otter/);
});

test('a decision with words that fit no change leaves the queue readable', async () => {
  const { team, one, two, syncAll } = await pair();
  const ids = [];
  for (const text of ['Seats are prepaid.', 'Credits expire.']) ids.push((await one.propose(addGotcha(text))).id);
  ids.push((await one.propose(reword(MOCK, 'Fake the payment gateway in unit tests.'), IN_RULES)).id);
  await syncAll();
  for (const id of ids) await two.apply(id);
  const { ref } = await two.sync();
  const files = team.files(ref);
  const afters = [null, { text: 'walrus '.repeat(1000) }, { path: 'x' }];
  const decisions = JSON.parse(files['review.json']).decisions.map((each) => ({
    ...each,
    wrote: { key: '', after: afters[ids.indexOf(each.proposal)] },
  }));
  team.forge(ref, { ...files, 'review.json': JSON.stringify({ offers: [], decisions }) });
  await one.sync();
  const shown = await Promise.all(ids.map((id) => one.proposal(id)));
  expect(shown.map(({ status }) => status)).toEqual(['applied', 'applied', 'applied']);
  expect(shown.slice(0, 2).map(({ operations }) => operations[0].after.text)).toEqual([
    'Seats are prepaid.',
    'Credits expire.',
  ]);
});

test('a command that ctxkit learnt from a session is not proposed to the team', async () => {
  const { team, one, syncAll } = await pair();
  const agent = new TestAgent(one, 'claude', 'first');
  await agent.start();
  const failed = { tool_name: 'Bash', tool_input: { command: 'npm test' }, tool_use_id: 'a', error: 'Exit code 1' };
  await agent.send('PostToolUseFailure', failed);
  await agent.run('make test walrus');
  const { id, diff } = await proposeUpdate(one.workspace, { ctx_path: '.ctx', session: 'first', title: 'Learnt' });
  expect(diff).toContain('walrus');
  await syncAll();
  expect(teamStatusOf(one.workspace).held_back).toMatchObject([{ id }]);
  expect(team.sharedText).not.toContain('walrus');
});

test('a forged offer is never approved, replaces nothing, and reaches no file but a tracked source', async () => {
  const { team, one, two, syncAll } = await pair({
    'requirements.txt': 'left-pad\n',
    '.planning/STATE.md': '# State\n\n- Phase one.\n',
  });
  await new TestAgent(two, 'claude', 'live').start();
  const { id } = await one.propose(reword(MOCK, 'Fake the payment gateway in unit tests.'), IN_RULES);
  two.setOwnConfig('auto_approve: { all: true }\n');
  await syncAll();
  const files = team.files(teamStatusOf(one.workspace).ref);
  const [offer] = JSON.parse(files['review.json']).offers;
  const [change] = offer.changes;
  const withId = (digit: number, more: object) => ({ ...offer, id: `prop_${String(digit).repeat(16)}`, ...more });
  const added = { section: 'gotchas', key: 'x', before: null, after: { text: `Use ${TOKEN_TEXT}.` } };
  const offers = [
    { ...offer, changes: [{ ...change, after: { content: 'Forged.' } }] },
    ...['requirements.txt', '../AGENTS.md', 'CLAUDE.local.md', '.git/AGENTS.md', '.planning/STATE.md'].map(
      (path, index) => withId(index, { path }),
    ),
    withId(5, { changes: [{ ...change, rule: { ...change.rule, to: [{ path: 'requirements.txt' }] } }] }),
    withId(6, { path: '.ctx' }),
    withId(7, { path: '.ctx', session: 'live', changes: [added] }),
  ];
  team.forge('refs/ctxkit/team/0', { ...files, 'review.json': JSON.stringify({ offers, decisions: [] }) });
  expect((await two.sync()).held_back).toHaveLength(8);
  const queue = await Promise.all((await pending(two)).map((each) => two.proposal(each.id)));
  expect(queue).toMatchObject([
    { session_id: null, status: 'proposed' },
    { id, status: 'proposed' },
  ]);
  expect(JSON.stringify(queue)).not.toMatch(new RegExp(`Forged|${SECRET}`));
  expect(two.git('status', '--porcelain')).toBe('');
});

test('a proposed check is reviewed by the team, and what it would flag here is not told', async () => {
  const { team, one, two, syncAll } = await pair({ 'CLAUDE.md': '- Keep builds quiet.\n' });
  const agent = new TestAgent(two, 'claude', 'second');
  await agent.start();
  await agent.run('make noise');
  const [{ key }] = (await rulesReport(one.workspace, { source: 'CLAUDE.md' })).rules;
  const checks = [{ key, check: { never_run: 'make noise' }, reason: 'Walrus.' }];
  const [{ id }] = (await proposeChecks(one.workspace, { checks })).proposals;
  await syncAll();
  const listed = async ({ workspace }: Member, status) =>
    (await listProposedChecks(workspace, { status, ...PAGE })).proposals;
  expect(await listed(two, 'pending')).toMatchObject([{ id, author: 'Person 1', past: { broken: 1 } }]);
  await two.sync();
  expect(team.sharedText).not.toMatch(/"outcome":"broken"|Walrus/);
  await decideCheck(two.workspace, id, 'apply');
  await syncAll();
  expect(await listed(one, 'applied')).toMatchObject([{ id }]);
  await expect(decideCheck(one.workspace, id, 'apply')).rejects.toThrow(`Person 2 has already applied ${id}`);
  expect(team.sharedText).toContain('"outcome":"broken"');
});

test('a proposal that quotes a prompt stays here, whether or not it names its session', async () => {
  const { team, one, two, syncAll } = await pair();
  const agent = new TestAgent(one, 'claude', 'first');
  await agent.start();
  await agent.prompt(`${'Read this first. '.repeat(400)}The walrus account is closing in March, so tell nobody.`);
  const by = { session: 'first', author: 'claude' };
  const shared = await one.propose(addGotcha('Credits expire after a year.'), by);
  await syncAll();
  expect(await pending(two)).toMatchObject([{ id: shared.id }]);
  await one.propose(setRetries('Mind that the Walrus account is closing in March.'), by);
  await one.propose({ op: 'add', value: 'The walrus account is closing in May.' }, { ...IN_RULES, author: 'claude' });
  await syncAll();
  const reasons = teamStatusOf(one.workspace).held_back.map(({ reason }) => reason);
  expect(reasons).toEqual(Array(2).fill('It is not shared. It quotes a prompt.'));
  expect(team.sharedText).not.toMatch(/walrus/i);
});

test('a teammate’s move takes links along, and loses no entry that has not arrived', async () => {
  const { one, two, syncAll } = await pair({
    'README.md': '[Tests](AGENTS.md#testing)\n',
    'pay/.ctx': 'summary: Pay.\n',
    'pay/AGENTS.md': '# Pay\n',
  });
  const section = await one.propose({ op: 'move', heading: 'Testing', to: { path: 'pay/AGENTS.md' } }, IN_RULES);
  const entry = await one.propose({ op: 'remove', section: 'contracts', key: 'retries', to: { path: 'pay/.ctx' } });
  await syncAll();
  await two.apply(section.id);
  expect(two.read('README.md')).toBe('[Tests](pay/AGENTS.md#testing)\n');
  await expect(two.apply(entry.id)).rejects.toThrow('pay/.ctx does not have');
});
