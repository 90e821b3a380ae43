import { rmSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { pmFiles } from '#features/admin/demo/pm-files';
import { makeRepo, TestRepo } from '#testing/repo';
import { at, beads, idsOf, linking, pmItem, waitsFor } from '#testing/tracker';
import { WorkGraph } from './graph';
import { loadTracker } from './tracker';

const load = (repo: TestRepo, root?: string) => loadTracker(repo.workspace, root);
const TASK = '.agents/pm/tasks/p-1.toon';

test('TOON and legacy items become one model, and TOON wins over the file that it replaced', async () => {
  const legacy = (id: string) =>
    `${JSON.stringify({ id, title: 'Old', status: 'open', updated_at: at(0) }, null, 2)}\n\n# Plan\n}\n`;
  const repo = makeRepo({
    ...pmItem('p-1', {
      title: 'Round: totals, "once"',
      tags: ['money'],
      acceptance_criteria: 'Run `a; b`; It adds up',
      ...linking('./src/a.ts', 'https://example.com/a'),
    }),
    '.agents/pm/tasks/p-1.md': legacy('p-1'),
    '.agents/pm/tasks/p-2.md': legacy('p-2'),
    '.agents/pm/extensions/notes.md': 'Not an item.',
  });
  const tracker = await load(repo);
  const [first, second] = [tracker.require('P-1'), tracker.require('p-2')];
  expect(first).toMatchObject({
    title: 'Round: totals, "once"',
    tags: ['money'],
    files: ['src/a.ts', 'https://example.com/a'],
    source: TASK,
  });
  expect(tracker.textOf(first).acceptance_criteria).toEqual(['Run `a; b`', 'It adds up']);
  expect(tracker.textOf(second).body).toBe('# Plan\n}');
  expect(tracker.problems).toMatchObject([{ code: 'DUPLICATE_ITEM', path: '.agents/pm/tasks/p-1.md' }]);
});

test('a brief reading has the same description, criteria and body as a whole one', async () => {
  const set = {
    ...waitsFor('p-2'),
    ...linking('a.ts'),
    description: 'a\nnotes[1]: b',
    notes: [{ text: 'x' }, { text: 'y', author: 'z' }],
    acceptance_criteria: 'a; b',
    body: 'c',
  };
  const tracker = await load(makeRepo(pmItem('p-1', set, { comment: 'Said.' })));
  const whole = tracker.textOf(tracker.require('p-1'));
  expect(whole.comments).toHaveLength(3);
  expect(tracker.textOf(tracker.require('p-1'), true)).toEqual({ ...whole, comments: [] });
});

test('custom statuses, types and folders come from the schema', async () => {
  const repo = makeRepo({
    '.agents/pm/schema/statuses.json': JSON.stringify({
      statuses: [
        { id: 'shipped', aliases: ['live'], roles: ['terminal'] },
        { id: 'review', roles: ['active'] },
      ],
    }),
    '.agents/pm/schema/types.json': JSON.stringify({
      definitions: [{ name: 'Spike', folder: 'lab/spikes', aliases: ['probe'] }],
    }),
    '.agents/pm/lab/spikes/p-1.toon': 'id: p-1\ntitle: Try\ntype: Spike\nstatus: live\n',
    ...pmItem('p-2', { status: 'review' }),
  });
  const tracker = await load(repo);
  expect(tracker.require('p-1')).toMatchObject({ status: 'shipped', phase: 'closed' });
  expect(tracker.require('p-2').phase).toBe('in_progress');
  expect(tracker.vocabulary.type('Probe')).toBe('spike');
});

test('`blocks` names a dependent in pm and a prerequisite in Beads, and other kinds order nothing', async () => {
  const pm = {
    ...pmItem('x-1', {
      dependencies: [
        { id: 'x-2', kind: 'blocks' },
        { id: 'x-3', kind: 'mitigates' },
      ],
    }),
    ...pmItem('x-2'),
    ...pmItem('x-3'),
  };
  const dependencies = [
    { depends_on_id: 'x-2', type: 'blocks' },
    { depends_on_id: 'x-3', type: 'parent-child' },
  ];
  const issues = beads({ id: 'x-1', title: 'a', dependencies }, { id: 'x-2', title: 'b' }, { id: 'x-3', title: 'c' });
  const waits = async (files: Record<string, string>) => {
    const { items } = await load(makeRepo(files));
    return Object.fromEntries(items.values().map((item) => [item.id, new WorkGraph(items).waitsFor(item)]));
  };
  expect(await waits(pm)).toEqual({ 'x-1': [], 'x-2': ['x-1'], 'x-3': [] });
  expect(await waits(issues)).toEqual({ 'x-1': ['x-2'], 'x-2': [], 'x-3': [] });
});

test('Beads memories and tombstones are not items, and times become UTC', async () => {
  const rows = [
    { _type: 'memory', key: 'k', value: 'v' },
    { id: 'b-1', title: 'a', status: 'tombstone' },
    { id: 'b-2', title: 'b', updated_at: '2025-12-20T10:24:13.044784-08:00' },
  ];
  const tracker = await load(makeRepo(beads(...rows)));
  expect(tracker.items.values()).toMatchObject([{ id: 'b-2', updated_at: '2025-12-20T18:24:13.044Z' }]);
  expect(tracker.problems).toEqual([]);
});

test.each([
  ['CRLF', (text: string) => text.replaceAll('\n', '\r\n')],
  ['a byte order mark', (text: string) => `\uFEFF${text}`],
  ['UTF-16', (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
])('files saved with %s read the same', async (_, save) => {
  for (const files of [pmItem('p-1', { title: 'Café' }), beads({ id: 'p-1', title: 'Café' })]) {
    const tracker = await load(
      makeRepo(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, save(text)]))),
    );
    expect([tracker.require('p-1').title, tracker.problems]).toEqual(['Café', []]);
  }
});

test('a time is read year first and as UTC in any zone, and a kind of link in any letter case', async () => {
  vi.stubEnv('TZ', 'Asia/Tokyo');
  const deadlines = ['2026-04-02', '2026/4/2', '2026-04-02 00:00:00', '2026-04-02T09:00+0900', '02/04/2026', 'week 3'];
  const dependencies = [{ depends_on_id: 'b-9', type: 'BLOCKS' }];
  const rows = deadlines.map((due_at, index) => ({ id: `b-${index}`, title: 'a', due_at, dependencies }));
  const tracker = await load(makeRepo(beads(...rows)));
  expect(rows.map(({ id }) => tracker.require(id).deadline)).toEqual([
    ...Array(4).fill('2026-04-02T00:00:00.000Z'),
    null,
    null,
  ]);
  expect(tracker.require('b-0').relations).toMatchObject([{ role: 'prerequisite' }]);
});

test('a damaged item or line is named and skipped, and settings are never quoted', async () => {
  const repo = makeRepo({
    ...pmItem('p-2'),
    [TASK]: 'id: p-1\ntags[3]: a\n',
    '.agents/pm/tasks/p-3.toon': 'id: p-3\nstatus: open\n',
    '.agents/pm/settings.json': '{"api_key": kept-private}',
    '.beads/issues.jsonl': '{"id":"b-1","title":"a"}\n<<<<<<< HEAD\n{"id":"b-2","title":"b"}\n',
  });
  const [pm, other] = [await load(repo), await load(repo, '.beads')];
  expect([pm.items.keys(), other.items.keys()]).toEqual([['p-2'], ['b-1', 'b-2']]);
  expect(pm.problems.map(({ path }) => path)).toEqual(['.agents/pm/settings.json', TASK, '.agents/pm/tasks/p-3.toon']);
  expect(JSON.stringify(pm.problems)).not.toContain('kept-private');
  expect(other.problems).toMatchObject([{ line: 2, code: 'INVALID_LINE' }]);
  expect(() => pm.require('p-1')).toThrow(
    expect.objectContaining({ code: 'UNKNOWN_ITEM', hint: expect.stringContaining(TASK) }),
  );
});

test('edits, deletions and a damaged cache are all seen, and git status stays clean', async () => {
  const repo = makeRepo({ ...pmItem('p-1'), ...pmItem('p-2') });
  await load(repo);
  expect(repo.git('status', '--porcelain')).toBe('');
  rmSync(repo.path(TASK));
  repo.write(pmItem('p-2', { title: 'Renamed' }));
  expect((await load(repo)).items.values()).toMatchObject([{ id: 'p-2', title: 'Renamed' }]);
  repo.write({ '.git/ctxkit/trackers.db': 'not a database'.repeat(100) });
  expect((await load(repo)).items.keys()).toEqual(['p-2']);
});

test('a custom root is read when it is named, and one outside the repository is refused', async () => {
  const repo = makeRepo({
    ...pmFiles('c-1', [{ ts: at(0), author: 'codex', op: 'create' }], 'ops/board'),
    'ops/board/settings.json': '{}',
  });
  expect((await load(repo, 'ops/board')).items.keys()).toEqual(['c-1']);
  await expect(load(repo)).rejects.toMatchObject({ code: 'NO_TRACKER', hint: expect.stringContaining('--tracker') });
  await expect(load(repo, '../other')).rejects.toMatchObject({ code: 'OUTSIDE_REPOSITORY' });
});

test('an item is not read through a link out of the repository, or against the ignore policy', async () => {
  const outside = new TestRepo().write({ 'p-9.toon': 'id: p-9\ntitle: Elsewhere\nstatus: open\n' });
  const repo = makeRepo({
    ...pmItem('p-1'),
    ...pmItem('p-2'),
    '.ctxl/config.yaml': `ignore:\n  never_read: [${TASK}]\n`,
  });
  const tracker = await load(repo.link('.agents/pm/tasks/p-9.toon', outside.path('p-9.toon')));
  expect(idsOf(tracker.items.values())).toEqual(['p-2']);
  expect(tracker.problems).toMatchObject([{ code: 'OUTSIDE_REPOSITORY' }]);
});

test('an item is not read through a link to a file under never_read', async () => {
  const repo = makeRepo({
    ...pmItem('p-1'),
    'private/p-9.toon': 'id: p-9\ntitle: Unannounced\nstatus: open\n',
    '.ctxl/config.yaml': 'ignore:\n  never_read: [private/]\n',
  });
  const tracker = await load(repo.link('.agents/pm/tasks/p-9.toon', repo.path('private/p-9.toon')));
  expect(idsOf(tracker.items.values())).toEqual(['p-1']);
});
