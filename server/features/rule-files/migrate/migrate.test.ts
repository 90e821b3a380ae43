import { mkdirSync, readFileSync, renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { revisionsOf } from '#memory/writer/archive';
import { makeRepo, TestRepo } from '#testing/repo';
import { migrate } from './migrate';

const FIRST = `# Above the version
version: 1 # beside it
summary: |
  Billing. Its purpose: invoices.
key_files:
  # Above an entry
  - path: invoice.ts
    purpose: Adds up lines. # beside a purpose
    locked: true
    x-team: money
  - { path: tax.ts, "purpose": Rates. }
decisions:
  - id: d1
    title: Cents
    alternatives:
      - name: Floats
        reason_rejected: They round.
gotchas:
  - text: Totals are cents.
    tags: [money]
refs:
  - target: docs/.ctx
    sections: [contracts]
    reason: Shared rules.
unknown: { purpose: kept }
`;
const COUNTED = `version: 7
key_files:
  - path: a.ts
    purpose: Ours.
    _conflict: { section: key_files, key: a.ts, ours: Ours., theirs: Theirs. }
_history:
  - version: 7
    timestamp: "2026-01-02T00:00:00Z"
    author: agent:model
    reason: Describe a.ts
    checksum: sha256:abc
    diff_summary: +1 key_files
`;
const CURRENT = 'version: "2"\ngotchas:\n  - Nothing to do here.\n';
const INDEX = `# Generated
version: 1
defaults:
  budget: { total: 3000 }
  scoring: { locality_weight: lots }
policies: { staleness_threshold_days: 45 }
entries:
  - { path: .ctx, weight: 2 }
`;

const run = (repo: TestRepo, input = {}) => migrate(repo.workspace, { path: '.', dry_run: false, ...input });
const said = async (repo: TestRepo) => (await repo.facts()).map(({ key, content }) => [key, content]);

async function expectSettled(repo: TestRepo) {
  const again = await run(repo.commit('Migrate'));
  expect(again.files.filter(({ status }) => status !== 'current')).toEqual([]);
  expect(again.index).toBeNull();
  expect(repo.git('status', '--porcelain')).toBe('');
}

test('the first dialect keeps every comment, field and fact, and twice is the same as once', async () => {
  const repo = makeRepo({ '.ctx': FIRST, 'docs/.ctx': CURRENT });
  const before = await said(repo);
  expect((await run(repo)).files).toMatchObject([{ status: 'migrated' }, { status: 'current' }]);
  const expected = FIRST.replace('version: 1', 'version: "2"')
    .replace('purpose: Adds', 'why: Adds')
    .replace('"purpose"', '"why"');
  expect(repo.read('.ctx').slice(0, expected.length)).toBe(expected);
  expect(parse(repo.read('.ctx'))).toMatchObject({
    _conflicts: [],
    _history: [],
  });
  expect(repo.read('docs/.ctx')).toBe(CURRENT);
  expect(await said(repo)).toEqual(before);
  await expectSettled(repo);
});

test('a revision counter goes on in the history, or keeps a key of its own', async () => {
  const repo = makeRepo({ '.ctx': COUNTED, 'a/.ctx': 'version: 9\nsummary: No history.\n' });
  const { notes } = await run(repo);
  const { version, key_files, _history } = parse(repo.read('.ctx'));
  const old = parse(COUNTED);
  expect(version).toBe('2');
  expect(key_files).toEqual([{ path: 'a.ts', why: 'Ours.', _conflict: old.key_files[0]._conflict }]);
  expect(_history).toEqual(old._history);
  expect(revisionsOf(repo.workspace.repository, '.ctx').map((each) => each.version)).toEqual([8, 7]);
  expect(notes).toEqual([expect.stringContaining('open ctxl conflict')]);
  expect(parse(repo.read('a/.ctx'))).toMatchObject({ version: '2', 'x-ctxl-version': 9 });
  await expectSettled(repo);
});

test('a missing or empty version is set, and line ends and a byte order mark stay', async () => {
  const repo = makeRepo({
    'a/.ctx': '# Only a comment on top\nsummary: Unversioned.\n',
    'b/.ctx': 'version:\nsummary: Empty.\n',
    'c/.ctx': '\uFEFFversion: 1\r\nsummary: From Windows.\r\n',
    'd/.ctx': 'version: ""\nsummary: Blank.\n',
    'e/.ctx': '# Old line ends\rversion: 1\rsummary: From a Mac.\r',
  });
  await run(repo);
  expect(repo.read('e/.ctx')).toMatch(/^# Old line ends\sversion: "2"\ssummary: From a Mac/);
  for (const folder of 'abcd') expect(parse(repo.read(`${folder}/.ctx`)).version).toBe('2');
  expect(repo.read('a/.ctx')).toContain('# Only a comment on top\n');
  expect(readFileSync(repo.path('c/.ctx')).subarray(0, 3)).toEqual(Buffer.from('\uFEFF'));
  expect(repo.read('c/.ctx')).not.toMatch(/[^\r]\n/);
  await expectSettled(repo);
});

test('an index file is kept whole inside the folder, and its valid settings take effect', async () => {
  const repo = makeRepo({ '.ctxl': INDEX, '.ctx': COUNTED });
  const { index, notes } = await run(repo);
  expect(index).toEqual({ kept_as: '.ctxl/ctxl-index.yaml', config: '.ctxl/config.yaml' });
  expect(repo.read('.ctxl/ctxl-index.yaml')).toBe(INDEX);
  expect(notes.join()).toContain('defaults.scoring.locality_weight is not a valid');
  expect((await repo.preview('anything')).pack.budget_tokens).toBe(3000);
  expect(parse(repo.read('.ctxl/config.yaml')).auto_update).toEqual({ staleness_threshold: 45 });
  await expectSettled(repo);
});

test('a move of the index that was cut short is finished', async () => {
  const repo = makeRepo({ '.ctxl': INDEX });
  mkdirSync(repo.path('.ctxl.migrating'));
  renameSync(repo.path('.ctxl'), repo.path('.ctxl.migrating/ctxl-index.yaml'));
  await run(repo);
  expect(repo.read('.ctxl/ctxl-index.yaml')).toBe(INDEX);
});

test('without git, where ctxkit’s own state also lives in .ctxl, an index file is migrated', async () => {
  const repo = new TestRepo().write({ '.ctxl': INDEX, '.ctx': FIRST });
  expect((await run(repo, { dry_run: true })).files).toMatchObject([{ status: 'migrated' }]);
  expect((await run(repo)).files).toMatchObject([{ status: 'migrated' }]);
  expect(repo.read('.ctxl/ctxl-index.yaml')).toBe(INDEX);
});

test('a dry run shows the change and writes nothing, over HTTP too', async () => {
  const repo = makeRepo({ '.ctxl': INDEX, '.ctx': FIRST });
  const { body } = await repo.api()('POST', '/migrate', { dry_run: true });
  expect(body.files[0].diff).toContain('+    why: Adds up lines. # beside a purpose');
  expect(body.index.config).toBe('.ctxl/config.yaml');
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('a path limits it, and a broken file is named and left while the rest are migrated', async () => {
  const repo = makeRepo({ '.ctx': FIRST, 'a/.ctx': 'version: 1\nsummary: [', 'a/b/.ctx': FIRST });
  expect((await run(repo, { path: 'a' })).files).toMatchObject([
    { path: 'a/.ctx', status: 'failed', error: expect.stringContaining('a/.ctx:2') },
    { path: 'a/b/.ctx', status: 'migrated' },
  ]);
  expect(repo.git('status', '--porcelain')).toBe(' M a/b/.ctx\n?? .ctxl/');
  await expect(run(repo, { path: 'missing/.ctx' })).rejects.toThrow('does not exist');
});
