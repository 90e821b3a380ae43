import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { listAudit } from '#features/review/changes/history/audit';
import { LIMITS } from '#shared/limits';
import { TestAgent } from '#testing/agent';
import { addGotcha, BILLING, billingRepo, ChangeRepo, RETRIES, setRetries } from '#testing/changes';
import { BUILT_CLI, Checkout } from '#testing/checkout';
import { scratchFolder } from '#testing/sandbox';

test('propose, apply, conflict, resolve, revert and undo, with their exit codes', () => {
  const repo = billingRepo();
  const propose = (value: string, session: string) =>
    JSON.parse(
      repo.run(['propose', '.ctx', '--ops', '-', '--session', session, '--json'], {
        input: JSON.stringify([setRetries(value)]),
      }).stdout,
    );
  expect(propose('Retry once.', 'a')).toMatchObject({
    status: 'proposed',
    diff: expect.stringContaining('+    content: Retry once.'),
  });
  const { id, conflicts } = propose('Retry twice.', 'b');
  expect(repo.run(['apply', id])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(`conflicts resolve ${conflicts[0]}`),
  });
  expect(repo.json('conflicts', 'list').conflicts).toMatchObject([
    { section: 'contracts', key: 'retries', base: { content: RETRIES } },
  ]);
  expect(repo.run(['conflicts', 'resolve', conflicts[0]])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('overlap'),
  });
  repo.json('conflicts', 'resolve', conflicts[0], '--accept', 'b');
  expect(repo.run(['history', '--diff', '1']).stdout).toContain('+    content: Retry twice.');
  repo.json('apply', repo.json('revert', '.ctx', '0').id);
  expect(repo.body()).toBe(BILLING);
  repo.json('undo');
  expect(repo.json('audit').entries.map(({ change_type }) => change_type)).toEqual(['undo', 'update', 'resolve']);
  expect(repo.run(['propose', '.ctx', '--ops', '-'], { input: '[{' })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not valid JSON'),
  });
  expect(repo.run(['apply', 'prop_none']).status).toBe(2);
});

/** Loaded into the CLI. It strikes before or after the nth call that syncs or renames a file, or with ENOSPC. */
const FAULT = `
  const fs = require('node:fs');
  let step = 0;
  const strike = () => {
    if (++step !== Number(process.env.STEP)) return;
    if (process.env.FAULT === 'kill') process.kill(process.pid, 'SIGKILL');
    throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
  };
  for (const name of ['openSync', 'renameSync']) {
    const original = fs[name];
    fs[name] = (path, ...rest) => {
      const isStaged = String(path).startsWith(process.cwd()) && String(path).endsWith('.tmp');
      if (isStaged) strike();
      const result = original(path, ...rest);
      if (isStaged) strike();
      return result;
    };
  }`;

async function applyWithFault(fault: string, step: number) {
  // The history goes to a second file, so the write has two renames to be caught between.
  const repo = billingRepo();
  const preload = new Checkout(scratchFolder()).write({ 'fault.cjs': FAULT }).path('fault.cjs');
  const { id } = await repo.propose(addGotcha('New.'));
  const run = repo.run(['apply', id], {
    env: { NODE_OPTIONS: `--require ${preload}`, FAULT: fault, STEP: String(step) },
  });
  const text = repo.read('.ctx');
  const { status } = await repo.proposal(id);
  const { total } = await listAudit(repo.workspace, { limit: 50, offset: 0 });
  const untracked = repo.git('ls-files', '--others').replace(/-\w+\.yaml$/, '');
  await repo.apply(id);
  expect([repo.read('.ctx'), readdirSync(repo.path('.ctxl/history')).length]).toEqual([`${BILLING}  - New.\n`, 1]);
  return { run, state: [text, status, total, untracked] };
}

const OLD = [BILLING, 'proposed', 0, ''];
const NEW = [`${BILLING}  - New.\n`, 'applied', 1, '.ctxl/history/revision-1'];

test.each([1, 2, 3, 4, 5, 6, 7, 8])(
  'a writer killed at step %i leaves a file and a ledger that agree',
  async (step) => {
    const { run, state } = await applyWithFault('kill', step);
    expect([run.signal, state]).toEqual(['SIGKILL', step <= 5 ? OLD : NEW]);
  },
);

test('a full disk is named, and leaves the file and the proposal', async () => {
  const { run, state } = await applyWithFault('full', 4);
  expect([run.status, run.stderr, state]).toEqual([1, expect.stringContaining('The disk is full'), OLD]);
});

async function branches(ours, theirs, withDriver: boolean) {
  const repo = billingRepo({ '.gitattributes': '.ctx merge=ctxkit\n' });
  if (withDriver)
    repo.git('config', 'merge.ctxkit.driver', `"${process.execPath}" "${BUILT_CLI}" merge-driver %O %A %B`);
  const other = new ChangeRepo(repo.addWorktree('other'));
  await repo.change(ours);
  other.commit('Theirs', { '.ctx': theirs });
  return [repo.commit('Ours'), other];
}

const SWAP = [{ op: 'remove', section: 'gotchas', key: 'Webhooks arrive out of order.' }, addGotcha('Y.')];

test('with the driver, appends merge and a deletion stays deleted, the same both ways', async () => {
  const [repo, other] = await branches(SWAP, BILLING, true);
  await other.change(addGotcha('Z.'));
  other.commit('Z');
  const ours = repo.git('rev-parse', 'HEAD');
  repo.git('merge', 'other');
  other.git('merge', ours);
  expect(other.read('.ctx')).toBe(repo.read('.ctx'));
  expect(repo.data().gotchas.sort()).toEqual(['Invoices round half to even.', 'Y.', 'Z.']);
  expect(new Set(repo.records().map(({ id }) => id)).size).toBe(2);
  expect(repo.run(['history', '--show', '1']).stderr).toContain('Several branches wrote a revision 1');
});

test('without the driver, git stops and `conflicts resolve` reaches the same entries', async () => {
  const [repo] = await branches(SWAP, `${BILLING}  - Z.\n`, false);
  expect(() => repo.git('merge', 'other')).toThrow();
  repo.json('conflicts', 'resolve', repo.json('conflicts').conflicts[0].id);
  repo.git('commit', '--no-edit');
  expect(repo.data().gotchas.sort()).toEqual(['Invoices round half to even.', 'Y.', 'Z.']);
});

test.each([
  ['a true clash', BILLING.replace('3 times', '9 times')],
  ['a side that is not valid YAML', BILLING.replace('3 times', '9: times')],
])('%s fails the merge with both sides in the file', async (_, theirs) => {
  const [repo] = await branches(setRetries('Retry once.'), theirs, true);
  expect(() => repo.git('merge', 'other')).toThrow();
  expect(repo.read('.ctx')).toMatch(/<{7} ours\n.*Retry once\.\n={7}\n.*9/);
  await repo.resolve({ accept: 'ours' });
  expect([repo.data().contracts[0].content, repo.git('ls-files', '--unmerged')]).toEqual(['Retry once.', '']);
});

test('an apply from another checkout says where it wrote, and names the undo that takes back that write', async () => {
  const repo = billingRepo();
  const side = new ChangeRepo(repo.addWorktree('side'), repo.home);
  await repo.change(addGotcha('Written in main.'));
  const { id } = await side.propose(addGotcha('Written on the side.'));
  const { stdout } = repo.run(['apply', id]);
  expect(stdout).toContain(`.ctx in the worktree ${side.root}`);
  repo.json(...(/`ctxkit (undo.*?)`/.exec(stdout)?.[1].split(' ') ?? []));
  expect(side.body()).toBe(BILLING);
  expect(repo.body()).toContain('Written in main.');
});

test('a command in Claude Code’s shell joins its session, so a stale wording is a conflict', async () => {
  const repo = billingRepo();
  const agent = new TestAgent(repo);
  await agent.prompt('Hello');
  const inShell = (session: string, args: string[], input?: string) =>
    JSON.parse(repo.run([...args, '--json'], { input, env: { CLAUDE_CODE_SESSION_ID: session } }).stdout);
  const { context_receipt: receipt, text } = inShell(agent.session, ['inject', '--request', 'retry failed charges']);
  expect([receipt.session, text]).toEqual([agent.session, expect.stringContaining(RETRIES)]);
  await repo.change(setRetries('Retry once.'));

  const late = inShell(agent.session, ['propose', '.ctx', '--ops', '-'], JSON.stringify([setRetries('Retry twice.')]));
  expect(await repo.proposal(late.id)).toMatchObject({ status: 'conflicted', author: 'claude' });
  expect(repo.run(['conflicts', 'show', late.conflicts[0]]).stdout).toContain(`2. claude · ${agent.session} ·`);
  repo.json('conflicts', 'resolve', late.conflicts[0], '--accept', '2');
  expect(repo.body()).toContain('Retry twice.');

  const { id } = inShell('no-hook-saw-this', ['remember', 'Refunds take days.']);
  expect(await repo.proposal(id)).toMatchObject({ author: 'user', session_id: null });
});

test('a proposal from the shell of Codex or Gemini CLI is that agent’s, unless it could be either of two', async () => {
  const repo = billingRepo();
  const authorOf = async (text: string, env: Record<string, string>) => {
    const { id } = JSON.parse(repo.run(['remember', text, '--json'], { env }).stdout);
    const { author, session_id } = await repo.proposal(id);
    return [author, session_id];
  };
  for (const host of ['claude', 'gemini', 'codex']) await new TestAgent(repo, host).prompt('Hello');
  const nested = { CLAUDE_CODE_SESSION_ID: 'claude-1', CODEX_THREAD_ID: 'codex-1' };
  expect(await authorOf('One.', nested)).toEqual(['codex', 'codex-1']);
  expect(await authorOf('Two.', { GEMINI_CLI: '1' })).toEqual(['gemini', 'gemini-1']);
  expect(await authorOf('Three.', {})).toEqual(['user', null]);
  await new TestAgent(repo, 'gemini', 'gemini-2').prompt('Hello');
  expect(await authorOf('Four.', { GEMINI_CLI: '1' })).toEqual(['user', null]);
});

test('a reviewer can follow each message from a conflict between worktrees to its commit, with short ids', async () => {
  const repo = billingRepo();
  const [one, two] = ['one', 'two'].map((branch) => new ChangeRepo(repo.addWorktree(branch)));
  const digits = (id: string) => id.split('_')[1].slice(0, 8);
  const { id } = await one.propose(setRetries('Retry once.'), { session: 'a' });
  expect(repo.run(['proposals', 'show', digits(id)]).stdout).toMatch(new RegExp(`on one[^]*\`ctxkit apply ${id}\``));
  const [conflict] = (await two.propose(setRetries('Retry twice.'), { session: 'b' })).conflicts;
  expect(repo.run(['conflicts', 'show', digits(conflict)]).stdout).toContain(
    `\`ctxkit conflicts resolve ${conflict}\``,
  );
  const resolve = (side: string) => repo.run(['conflicts', 'resolve', digits(conflict), '--accept', side]);
  expect(resolve('three').stderr).toMatch(/Its sides are 1 \(\w+, one, prop_\w+\) and 2 \(\w+, two, /);
  expect(resolve('two').stdout).toContain(`Commit the file in ${one.root} and ${two.root}.`);
  expect(one.body()).toContain('Retry twice.');
  expect(repo.run(['conflicts', 'show', conflict]).stdout).not.toContain('conflicts resolve');

  const added = await repo.propose(addGotcha('New.'));
  expect(repo.json('apply', digits(added.id))).toMatchObject({ id: added.id, status: 'applied' });
  repo.json('undo', digits(added.id));
  expect(repo.body()).toBe(BILLING);
});

test('a side of a git merge can be named by its branch', async () => {
  const [repo] = await branches(setRetries('Retry once.'), BILLING.replace(RETRIES, 'Retry twice.'), true);
  expect(() => repo.git('merge', 'other')).toThrow();
  const [{ id }] = await repo.conflicts();
  expect(repo.run(['conflicts', 'resolve', id, '--accept', 'other']).stdout).toContain('The file is staged, so git');
  repo.git('commit', '--no-edit');
  expect(repo.body()).toContain('Retry twice.');
});

test('in a rebase, the side that git calls theirs is shown as the branch being rebased', async () => {
  const [repo] = await branches(setRetries('Retry once.'), BILLING.replace(RETRIES, 'Retry twice.'), true);
  expect(() => repo.git('rebase', 'other')).toThrow();
  const [{ id }] = await repo.conflicts();
  expect(repo.run(['conflicts', 'show', id]).stdout).toContain('2. theirs · main');
  repo.json('conflicts', 'resolve', id, '--accept', 'main');
  repo.git('-c', 'core.editor=true', 'rebase', '--continue');
  expect(repo.body()).toContain('Retry once.');
});

test('a proposal that fails a check is not offered for applying', async () => {
  const repo = billingRepo();
  const { id } = await repo.propose(addGotcha('New.'));
  repo.write({ '.ctx': 'gotchas: [' });
  const { stdout } = repo.run(['proposals', 'show', id]);
  expect([stdout.includes('\nNO  '), stdout.includes('ctxkit apply')]).toEqual([true, false]);
});

test('operations from standard input have the size limit of a file', () => {
  const repo = billingRepo();
  const input = JSON.stringify([addGotcha('Late.')]).padEnd(LIMITS.httpBodyBytes + 1);
  expect(repo.run(['propose', '.ctx', '--ops', '-'], { input })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Standard input is over the limit of 10 MiB'),
  });
  expect(repo.run(['propose', '.ctx', '--ops', '-'], { input: input.slice(0, -1) }).status).toBe(0);
});
