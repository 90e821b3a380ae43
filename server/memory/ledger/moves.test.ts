import { cpSync, existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { diagnose } from '#features/admin/setup/doctor/doctor';
import { undo } from '#features/review/changes/history/undo';
import { addGotcha, BILLING, billingRepo, ChangeRepo, setRetries } from '#testing/changes';
import { scratchFolder } from '#testing/sandbox';
import { rememberRepository } from '../workspace/known-repositories';
import { stateFolder } from '../workspace/repository';
import { ROOT_FILE } from './moves';

const EARLIER = '.ctxl/state/ledger.db';

const newFolder = () => join(scratchFolder(), 'moved');
const sessionRoots = ({ workspace }: ChangeRepo) =>
  workspace.ledger.column('SELECT repo_path FROM sessions ORDER BY id');

/** Leaves a session, a write and a waiting proposal, whose id it returns. */
async function workIn(repo: ChangeRepo, name = 'a') {
  rememberRepository(repo.workspace.repository);
  await repo.inject('invoices', { session: name });
  await repo.change(addGotcha(`Written ${name}.`));
  const { id } = await repo.propose(addGotcha(`Waiting ${name}.`));
  repo.workspace.close();
  return id;
}

function renamed(repo: ChangeRepo) {
  const root = newFolder();
  repo.workspace.close();
  renameSync(repo.root, root);
  return new ChangeRepo(root);
}

async function expectWorkIn(repo: ChangeRepo, id: string) {
  expect(sessionRoots(repo)).toContain(repo.root);
  expect((await repo.proposal(id)).origin).toMatchObject({ worktree: repo.root, worktree_gone: false });
  await undo(repo.workspace, undefined, { unlock: false });
  await repo.apply(id);
  expect(repo.body()).toBe(`${BILLING}  - Waiting a.\n`);
}

describe.each(['this version', '0.1.0'])('rows that %s wrote', (version) => {
  const age = (...repos: ChangeRepo[]) => {
    for (const { workspace } of version === '0.1.0' ? repos : [])
      rmSync(join(stateFolder(workspace.repository, 'worktree'), ROOT_FILE));
  };

  test.each([
    ['repository', billingRepo],
    ['folder without git', () => new ChangeRepo().write({ '.ctx': BILLING })],
  ])('follow a renamed %s', async (_, make) => {
    const repo = make();
    const id = await workIn(repo);
    age(repo);
    const moved = renamed(repo);
    expect(sessionRoots(moved)).toEqual([moved.root]);
    await expectWorkIn(moved, id);
  });

  test('follow a moved worktree, and those of a removed one stay as they are', async () => {
    const repo = billingRepo();
    const [kept, removed] = ['kept', 'removed'].map((branch) => new ChangeRepo(repo.addWorktree(branch)));
    const id = await workIn(kept);
    await workIn(removed, 'b');
    age(repo, kept, removed);
    const root = newFolder();
    repo.git('worktree', 'move', kept.root, root);
    repo.git('worktree', 'remove', '--force', removed.root);
    expect(sessionRoots(repo)).toEqual([root, removed.root]);
    await expectWorkIn(new ChangeRepo(root), id);
    expect(repo.read('.ctx')).toBe(BILLING);
  });

  test('follow a rename and a later git init', async () => {
    const plain = new ChangeRepo().write({ '.ctx': BILLING });
    const id = await workIn(plain);
    age(plain);
    const repo = renamed(plain).init();
    await expectWorkIn(repo, id);
    expect(existsSync(repo.path(EARLIER))).toBe(false);
  });
});

test('a session that has expired follows a move too', async () => {
  const repo = billingRepo();
  await workIn(repo);
  repo.workspace.ledger.run('DELETE FROM sessions');
  const moved = renamed(repo);
  expect(moved.workspace.ledger.column('SELECT repo_path FROM expired_sessions')).toEqual([moved.root]);
});

test('two worktrees can swap folders under an open ledger', async () => {
  const repo = billingRepo();
  const [one, two] = ['one', 'two'].map((branch) => new ChangeRepo(repo.addWorktree(branch)));
  const id = await workIn(one);
  await workIn(two, 'b');
  expect(sessionRoots(repo)).toEqual([one.root, two.root]);
  const aside = newFolder();
  for (const move of [
    [one.root, aside],
    [two.root, one.root],
    [aside, two.root],
  ])
    repo.git('worktree', 'move', ...move);
  expect((await repo.apply(id)).worktree).toBe(two.root);
  expect(two.body()).toBe(`${BILLING}  - Written a.\n  - Waiting a.\n`);
});

test('a copy of a repository never writes to the original', async () => {
  const repo = billingRepo();
  const id = await workIn(repo);
  const [before, root] = [repo.read('.ctx'), newFolder()];
  cpSync(repo.root, root, { recursive: true });
  await expectWorkIn(new ChangeRepo(root), id);
  expect([repo.read('.ctx'), sessionRoots(repo)]).toEqual([before, [repo.root]]);
});

test('a write that stopped part-way is finished after a move', async () => {
  const repo = billingRepo();
  const { id } = await repo.propose(setRetries('Retry once.'));
  const file = { path: repo.path('.ctxl/late.yaml'), temporary: repo.path('.ctxl/late.tmp'), replaces: null };
  const landed = { path: repo.path('.ctx'), temporary: repo.path('.ctx.tmp'), replaces: null };
  const records = [{ table: 'proposals', id, row: { status: 'applied' } }];
  repo.write({ '.ctxl/late.tmp': 'late\n' }).workspace.ledger.insert('journal', {
    id: 'write',
    staged: 1,
    files: JSON.stringify([landed, file]),
    records: JSON.stringify(records),
  });
  const moved = renamed(repo);
  expect([(await moved.proposal(id)).status, moved.read('.ctxl/late.yaml')]).toEqual(['applied', 'late\n']);
});

test('a running daemon, and a link with the old id, follow a git init and a rename', async () => {
  const plain = new ChangeRepo().write({ '.ctx': BILLING });
  const id = await workIn(plain);
  const [api, link] = [plain.api(), `?repo=${plain.workspace.repository.id}`];
  const listed = async (query = '') => (await api('GET', `/proposals${query}`)).body.proposals.map((each) => each.id);
  expect(await listed()).toContain(id);
  plain.init();
  expect(await listed()).toContain(id);
  const moved = renamed(plain);
  moved.json('proposals');
  expect([await listed(), await listed(link)]).toEqual([expect.arrayContaining([id]), expect.arrayContaining([id])]);
  expect((await api('GET', '/repos')).body.repos).toMatchObject([{ worktrees: [{ path: moved.root }] }]);
});

describe('with a ledger in the git folder and one from before it', () => {
  async function withBoth() {
    const plain = new ChangeRepo().write({ '.ctx': BILLING });
    const first = await workIn(plain);
    const aside = newFolder();
    renameSync(plain.path('.ctxl/state'), aside);
    const repo = new ChangeRepo(plain.root).init();
    const second = await workIn(repo, 'b');
    renameSync(aside, repo.path('.ctxl/state'));
    return { repo, first, second };
  }

  test('the rows of both are kept', async () => {
    const { repo, first, second } = await withBoth();
    expect(sessionRoots(repo)).toEqual([repo.root, repo.root]);
    for (const id of [first, second]) expect((await repo.apply(id)).status).toBe('applied');
    expect(existsSync(repo.path(EARLIER))).toBe(false);
  });

  test('one that is damaged is left, and named by doctor', async () => {
    const { repo } = await withBoth();
    const { checks } = await diagnose(repo.write({ [EARLIER]: 'not a database'.repeat(100) }).workspace);
    expect(checks.find(({ id }) => id === 'state')).toMatchObject({ status: 'warning', details: [repo.path(EARLIER)] });
    expect(sessionRoots(repo)).toHaveLength(1);
  });

  test('one that is tracked by git is left alone', async () => {
    const { repo } = await withBoth();
    repo.git('add', '--force', EARLIER);
    repo.commit('Add a ledger');
    expect([sessionRoots(repo).length, repo.git('status', '--porcelain')]).toEqual([1, '']);
  });
});
