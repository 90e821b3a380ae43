import { expect, test } from 'vitest';
import { history } from '#shared/history';
import { addGotcha, BILLING, billingRepo, ChangeRepo, setRetries } from '#testing/changes';
import { scratchFolder } from '#testing/sandbox';
import { SECRETS } from '#testing/secrets';
import { revert, showRevision } from './history/contents';
import { listHistory } from './history/timeline';
import { undo } from './history/undo';
import { decideProposal } from './proposals/decide';

const REMOVE_FILE = { op: 'remove', section: 'key_files', key: 'retry.ts' } as const;

test('revisions are listed, shown and compared, by either spelling of the path', async () => {
  const repo = billingRepo({ 'src/pay/.ctx': BILLING });
  const api = repo.api();
  for (const text of ['One.', 'Two.']) await repo.change(addGotcha(text), { ctx_path: 'src/pay/.ctx' });
  await repo.change(setRetries('Retry once.'));
  expect(history.parse((await api('GET', '/timeline?limit=1')).body)).toMatchObject({
    total: 3,
    paths: ['.ctx', 'src/pay/.ctx'],
    history: [{ ctx_path: '.ctx' }],
  });
  for (const path of ['src/pay/.ctx', 'src%2Fpay%2F.ctx']) {
    expect((await api('GET', `/history/${path}`)).body.history.map(({ version }) => version)).toEqual([2, 1]);
    expect((await api('GET', `/history/${path}/1`)).body).toMatchObject({
      source: 'ledger',
      content: expect.stringMatching(/- One\.\n$/),
    });
  }
  const added = async (range: string) =>
    (await api('GET', `/timeline/diff?path=src/pay/.ctx&${range}`)).body.diff.match(/^\+ .*/gm);
  expect([await added('to=2'), await added('from=0'), await added('from=HEAD&to=1')]).toEqual([
    ['+  - Two.'],
    ['+  - One.', '+  - Two.'],
    ['+  - One.'],
  ]);
  expect((await api('GET', '/history/.ctx/9')).status).toBe(404);
});

test("a clone reads a teammate's revisions from git, and reverts to one with its unknown keys", async () => {
  const origin = billingRepo();
  await origin.change(addGotcha('One.'));
  await origin.commit('One').change([REMOVE_FILE, setRetries('Retry once.')]);
  const root = scratchFolder();
  origin.commit('Two').git('clone', '--quiet', '.', root);
  const repo = new ChangeRepo(root);
  expect(await showRevision(repo.workspace, { path: '.ctx', revision: '1' })).toMatchObject({
    source: 'git',
    content: expect.stringContaining('3 times'),
  });
  const before = repo.read('.ctx');
  const { id } = await revert(repo.workspace, { path: '.ctx', revision: '1' });
  expect(repo.read('.ctx')).toBe(before);
  await repo.apply(id);
  expect(repo.body()).toBe(`${BILLING.replace('   # the schedule', '')}  - One.\n`);
});

const REJECT = { status: 'rejected' } as const;
const OBSTACLES: Record<string, (repo: ChangeRepo) => Promise<unknown>> = {
  'its text is pending': (repo) => repo.propose(setRetries('Retry once.')),
  'another text is pending': (repo) => repo.propose(setRetries('Retry forever.')),
  'its text was rejected': async (repo) =>
    decideProposal(repo.workspace, (await repo.propose(setRetries('Retry once.'))).id, REJECT),
  'the same revert was rejected': async (repo) =>
    decideProposal(repo.workspace, (await revert(repo.workspace, { path: '.ctx', revision: '1' })).id, REJECT),
  'another file says the same': async (repo) => repo.write({ 'AGENTS.md': '- Refunds take days.\n' }),
};

test.each(Object.keys(OBSTACLES))('a revert restores the whole revision when %s', async (name) => {
  const repo = billingRepo();
  await repo.change([setRetries('Retry once.'), addGotcha('Refunds take days.')]);
  const first = repo.body();
  await repo.change([setRetries('Retry twice.'), { op: 'remove', section: 'gotchas', key: 'Refunds take days.' }]);
  await OBSTACLES[name](repo);
  const { id, notes } = await revert(repo.workspace, { path: '.ctx', revision: '1' });
  expect([notes, (await repo.proposal(id)).checks.filter(({ ok }) => !ok)]).toEqual([[], []]);
  await repo.apply(id);
  expect(repo.body()).toBe(first);
});

test('a revision that shares its commit with a later one is refused in a clone, not given the later text', async () => {
  const origin = billingRepo();
  for (const text of ['One.', 'Two.']) await origin.change(addGotcha(text));
  const root = scratchFolder();
  origin.commit('Both').git('clone', '--quiet', '.', root);
  const { workspace } = new ChangeRepo(root);
  await expect(revert(workspace, { path: '.ctx', revision: '1' })).rejects.toMatchObject({
    code: 'REVISION_NOT_KEPT',
    hint: expect.stringContaining(origin.git('rev-parse', '--short=12', 'HEAD')),
  });
  expect((await showRevision(workspace, { path: '.ctx', revision: '2' })).content).toContain('- Two.');
  expect((await showRevision(workspace, { path: '.ctx', revision: '0' })).content).toBe(BILLING);
  expect((await showRevision(origin.workspace, { path: '.ctx', revision: '1' })).content).not.toContain('- Two.');
});

test('undo restores the bytes of a removed entry, keeps later edits, and walks backwards', async () => {
  const repo = billingRepo();
  const removal = await repo.change(REMOVE_FILE);
  await repo.change(addGotcha('Later.'));
  await undo(repo.workspace, removal.id, { unlock: false });
  expect(repo.body()).toBe(`${BILLING}  - Later.\n`);
  await undo(repo.workspace, undefined, { unlock: false });
  expect([repo.body(), repo.records().length]).toEqual([BILLING, 4]);
  await expect(undo(repo.workspace, undefined, { unlock: false })).rejects.toThrow('nothing to undo');
});

test('undo never overwrites a later change to the same field', async () => {
  const repo = billingRepo();
  const { id } = await repo.change(setRetries('Retry once.'));
  await repo.change(setRetries('Retry twice.'));
  await expect(undo(repo.workspace, id, { unlock: false })).rejects.toMatchObject({ code: 'CHANGED_SINCE' });
  expect(repo.data().contracts[0].content).toBe('Retry twice.');
});

test('a secret in the file does not stop an undo, and is not redacted by it', async () => {
  const text = `${BILLING}  - ${SECRETS[2][1]} is the sandbox key.\n`;
  const repo = billingRepo({ '.ctx': text });
  await undo(repo.workspace, (await repo.change(setRetries('Retry once.'))).id, { unlock: false });
  expect(repo.body()).toBe(text);
});

test('undoing the write that made a file leaves it without entries', async () => {
  const repo = billingRepo({ 'src/a.ts': '' });
  const { id } = await repo.change(addGotcha('Only.'), { ctx_path: 'src' });
  await undo(repo.workspace, id, { unlock: false });
  expect(Object.keys(repo.data('src/.ctx'))).toEqual(['version']);
});

test('a renamed folder keeps its revisions, here and in a clone', async () => {
  const repo = billingRepo({ 'pay/.ctx': BILLING });
  await repo.change(addGotcha('One.'), { ctx_path: 'pay/.ctx' });
  repo.commit('One').git('mv', 'pay', 'bill');
  expect(await repo.change(addGotcha('Two.'), { ctx_path: 'bill/.ctx' })).toMatchObject({ revision: 2 });
  repo.commit('Two').git('mv', 'bill', 'money');
  const clone = new ChangeRepo(scratchFolder());
  repo.commit('Rename').git('clone', '--quiet', '.', clone.root);
  for (const { workspace } of [repo, clone]) {
    const listed = await listHistory(workspace, { limit: 10, offset: 0 });
    expect(listed.history.map(({ ctx_path, version }) => `${ctx_path} ${version}`)).toEqual([
      'money/.ctx 2',
      'money/.ctx 1',
    ]);
    expect((await showRevision(workspace, { path: 'money', revision: '1' })).content).toBe(`${BILLING}  - One.\n`);
  }
});
