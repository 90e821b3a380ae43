import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HISTORY_CACHE, withCache } from '#memory/trackers/cache';
import type { SincePage } from '#shared/work-changes';
import { makeRepo, TestRepo } from '#testing/repo';
import { appendHistory, at, beads, idsOf, LONG_AGO, pmItem, since, waitsFor } from '#testing/tracker';

const HISTORY = '.agents/pm/history/s-1.jsonl';
const rowsOf = ({ changes }: SincePage) =>
  changes.map(({ id, kinds, superseded }) => `${id} ${kinds.join('+')}${superseded ? ' (undone)' : ''}`);

test('rows rank from blockers to closures, with what a closure frees and with lifted blocks last', async () => {
  const repo = new TestRepo().write({
    ...pmItem('s-1', {}, { op: 'close', set: { status: 'closed', close_reason: 'Shipped.' } }),
    ...pmItem('s-2', waitsFor('s-1')),
    ...pmItem('s-3', {}, { set: waitsFor('s-4') }),
    ...pmItem(
      's-4',
      {},
      { op: 'claim', set: { assignee: 'gemini' } },
      { set: { priority: 0 } },
      { comment: 'Halfway.' },
    ),
    ...pmItem('s-5', { assignee: 'claude', blocked_by: 'the vendor' }),
    ...pmItem(
      's-6',
      {},
      { set: { status: 'blocked' } },
      { op: 'release', set: { status: 'open' }, message: 'Over to you.' },
    ),
  });
  const page = await since(repo, { from: at(1), author: 'claude' });
  expect(rowsOf(page)).toEqual([
    's-3 blocked',
    's-5 own_claim',
    's-6 handoff+unblocked',
    's-2 unblocked',
    's-4 claim',
    's-4 reprioritized',
    's-4 comment',
    's-1 closed',
    's-6 blocked (undone)',
  ]);
  expect(page.changes[1]).toMatchObject({ blocked: true, text: 'status open; the vendor' });
  expect(page.changes[7]).toMatchObject({ text: 'status open → closed. Shipped.', fields: ['status', 'close_reason'] });
  expect(rowsOf(await since(repo, { cursor: page.cursor, author: 'claude' }))).toEqual(['s-5 own_claim']);
});

test('older patches are read, excerpts are cut by code points, and settings never show', async () => {
  const repo = makeRepo({
    ...pmItem('s-1'),
    '.agents/pm/history/_workspace.jsonl': `{"ts":"${at(5)}","op":"config:set","message":"kept-private"}\n`,
  });
  appendHistory(repo, 's-1', {
    ts: at(5),
    patch: [{ op: 'add', path: '/front_matter/notes', value: [{ text: '🙂'.repeat(400) }] }],
  });
  const { changes, omission_receipt } = await since(repo, { from: at(5) });
  expect(changes).toMatchObject([{ kinds: ['comment'], text: '🙂'.repeat(384), excerpt_omitted_chars: 16 }]);
  expect(omission_receipt.excerpt_omitted_chars).toBe(16);
});

test("Beads' changes are those that its timestamps show", async () => {
  const first = { id: 'b-1', title: 'First', created_at: at(0), updated_at: at(0) };
  const second = { ...first, id: 'b-2', dependencies: [{ depends_on_id: 'b-1', type: 'blocks', created_at: at(1) }] };
  const repo = makeRepo(beads(first, second));
  const page = await since(repo);
  expect(rowsOf(page)).toEqual(['b-2 blocked', 'b-2 new', 'b-1 new']);
  repo.write(beads(second, { ...first, status: 'closed', closed_at: at(5), updated_at: at(5) }));
  expect(rowsOf(await since(repo, { cursor: page.cursor }))).toEqual(['b-2 unblocked', 'b-1 closed']);
});

test('a damaged line is named, and arrives once it is whole', async () => {
  const repo = makeRepo(pmItem('s-1'));
  appendFileSync(repo.path(HISTORY), `{"op":"update"}\n{"ts":"${at(1)}","op":"upd`);
  const page = await since(repo);
  expect([page.changes.length, page.omission_receipt.skipped?.count]).toEqual([1, 2]);
  appendFileSync(repo.path(HISTORY), 'ate"}\n');
  const next = await since(repo, { cursor: page.cursor });
  expect([rowsOf(next), next.omission_receipt.skipped]).toEqual([['s-1 updated'], { count: 1, first: `${HISTORY}:2` }]);
});

test('a retry gives the same page, and a row that was redacted meanwhile comes redacted', async () => {
  const repo = makeRepo(pmItem('s-1', {}, { comment: 'Call the landlord.' }));
  const { cursor, omission_receipt } = await since(repo, { from: LONG_AGO, token_budget: 600 });
  expect(omission_receipt.deferred_rows).toBe(1);
  repo.write({ [HISTORY]: repo.read(HISTORY).replace('the landlord', '[removed]') });
  const page = await since(repo, { cursor });
  expect(page.changes).toMatchObject([{ text: 'Call [removed].' }]);
  expect(await since(repo, { cursor })).toEqual(page);
  const empty = await since(repo, { cursor: page.cursor });
  expect([empty.changes, empty.cursor === page.cursor]).toEqual([[], false]);
});

test('events that a checkout takes away and brings back come once', async () => {
  const repo = makeRepo(pmItem('s-1'));
  const [onMain, onBranch] = [pmItem('s-1'), pmItem('s-1', {}, { comment: 'On the branch.' })];
  const early = await since(repo.write(onBranch));
  const late = await since(repo.write(onMain));
  repo.write(onBranch);
  expect(rowsOf(late)).toEqual(['s-1 new']);
  expect(rowsOf(await since(repo, { cursor: early.cursor }))).toEqual([]);
  expect(rowsOf(await since(repo, { cursor: late.cursor }))).toEqual(['s-1 comment']);
});

const logOf = (...entries: object[]) => ({
  '.agents/pm/settings.json': '{}',
  [HISTORY]: entries.map((entry) => `${JSON.stringify({ ts: at(1), op: 'update', ...entry })}\n`).join(''),
});
const setStatus = (value: string) => ({ patch: [{ op: 'add', path: '/metadata/status', value }] });

test.each([
  [
    'other words',
    [{ message: 'Deployed to staging.' }],
    [{ message: 'Deployed to production.' }],
    ['Deployed to production.'],
  ],
  ['another author', [{ author: 'codex', message: 'Done.' }], [{ author: 'claude', message: 'Done.' }], ['Done.']],
  [
    'one of two',
    [{ message: 'Ask [the team].' }],
    [{ message: 'Tell them.' }, { message: 'Ask [removed].' }],
    ['Tell them.'],
  ],
  [
    'a merge before it',
    [setStatus('closed')],
    [{ ts: at(0), ...setStatus('open') }, setStatus('closed')],
    ['status open'],
  ],
  ['pm’s redaction', [{ message: 'Call Ann.' }], [{ message: 'Call someone.' }, { op: 'history_redact' }], ['']],
])('among events of one item, millisecond and operation, only the new arrive: %s', async (_, before, after, texts) => {
  const repo = new TestRepo().write(logOf(...before));
  const { cursor } = await since(repo);
  const { changes } = await since(repo.write(logOf(...after)), { cursor });
  expect(changes.map(({ text }) => text)).toEqual(texts);
});

test('a cursor of another release goes on where it was, and what that release let through is redacted', async () => {
  const token = `ghp_${'a1B2c3D4e5'.repeat(3)}a1B2c3`;
  const [first, second] = [{ message: 'First.' }, { message: `Use ${token} now.`, ts: at(2) }];
  const repo = new TestRepo().write(logOf(first, second));
  const { cursor } = await since(repo);
  const path = withCache(repo.workspace.repository, HISTORY_CACHE, (cache) => {
    cache.run("UPDATE events SET event = replace(json_remove(event, '$.mark'), '[REDACTED]', ?)", token);
    cache.exec('PRAGMA user_version = 9004');
    return cache.path;
  });
  const { changes } = await since(repo.write(logOf(first, { message: 'Third.', ts: at(3) })), { cursor });
  expect(changes.map(({ text }) => text)).toEqual(['Third.']);
  expect(readFileSync(path).includes(token)).toBe(false);
});

test('each refusal has its code and a remedy', async () => {
  const repo = makeRepo(pmItem('s-1', { title: '開'.repeat(128) }));
  const { cursor } = await since(repo);
  const refuses = (input: object, code: string) =>
    expect(since(repo, input)).rejects.toMatchObject({ kind: 'invalid', code, hint: expect.any(String) });
  for (const from of ['yesterday', '2026-03-01', '2026-03-01T09:00:00', '2026-02-30T09:00:00Z'])
    await refuses({ from }, 'INVALID_FROM');
  for (const token_budget of [511, '4k', 600.5]) await refuses({ cursor, token_budget }, 'INVALID_BUDGET');
  await refuses({}, 'INVALID_ARGUMENT');
  await refuses({ cursor, from: LONG_AGO }, 'INVALID_ARGUMENT');
  await refuses({ cursor: 'abc' }, 'INVALID_CURSOR');
  await refuses({ cursor: `${cursor}0` }, 'INVALID_CURSOR');
  await refuses({ cursor, author: 'claude' }, 'CURSOR_AUTHOR_MISMATCH');
  await refuses({ from: LONG_AGO, token_budget: 512 }, 'BUDGET_TOO_SMALL');

  appendHistory(repo, 's-1', { ts: at(9), op: 'history_compact_baseline' });
  await refuses({ from: LONG_AGO }, 'HISTORY_EXPIRED');
  expect(rowsOf(await since(repo, { cursor }))).toEqual(['s-1 rewritten']);
  rmSync(repo.path('.git/ctxkit/tracker-history.db'));
  await refuses({ cursor }, 'CURSOR_EXPIRED');
});

test('draining a cursor yields each change once, within its ceiling, while history is appended to and rewritten', async () => {
  const edit = fc.record({
    kind: fc.constantFrom('append', 'append', 'append', 'merge', 'redact', 'compact', 'repair'),
    stream: fc.integer({ min: 0, max: 2 }),
    // Few distinct times, so that many events share one and many are backdated.
    minute: fc.integer({ min: 0, max: 3 }),
    text: fc.string({ unit: 'grapheme', maxLength: 60, size: 'max' }),
  });
  const turn = fc.record({
    edits: fc.array(edit, { maxLength: 6, size: 'max' }),
    budget: fc.integer({ min: 512, max: 1500 }),
  });
  const holds = fc.asyncProperty(fc.array(turn, { minLength: 2, maxLength: 8 }), async (turns) => {
    const repo = new TestRepo().write({ '.agents/pm/settings.json': '{}' });
    const streams: { ts: string; op: string; message: string; hash?: number }[][] = [[], [], []];
    const [written, seen, keys]: string[][] = [[], [], []];
    let { cursor } = await since(repo);

    async function page(wanted: number) {
      let budget = wanted;
      const result = await since(repo, { cursor, token_budget: budget }).catch((error) => {
        budget = Number(/to (\d+) or more/.exec(error.hint)?.[1]);
        return since(repo, { cursor, token_budget: budget });
      });
      const size = Buffer.byteLength(`${JSON.stringify(result)}\n`);
      expect([size <= budget, result.budget.token_upper_bound]).toEqual([true, size]);
      seen.push(...result.changes.map(({ text }) => /^#\d+/.exec(text)?.[0]));
      keys.push(...result.changes.map(({ key }) => key));
      ({ cursor } = result);
      return result.changes.length;
    }

    for (const { edits, budget } of turns) {
      for (const { kind, stream, minute, text } of edits) {
        const lines = streams[stream];
        const name = `#${100 + written.length}`;
        const entry = { ts: at(minute), op: 'update', message: `${name} ${text}` };
        if (kind === 'append' || kind === 'merge') written.push(name);
        if (kind === 'append') lines.push(entry);
        if (kind === 'merge') lines.unshift(entry);
        if (kind === 'repair') for (const line of lines) line.hash = minute;
        if (kind === 'redact') for (const line of lines.slice(minute)) line.message = line.message.split(' ')[0];
        // No reader can deliver a line that was dropped before any call, so only those that it has seen go.
        if (kind === 'compact') streams[stream] = lines.filter(({ message }) => !seen.includes(message.split(' ')[0]));
      }
      streams.forEach((lines, index) =>
        repo.write({
          [`.agents/pm/history/s-${index}.jsonl`]: lines.map((line) => `${JSON.stringify(line)}\n`).join(''),
        }),
      );
      await page(budget);
    }
    while ((await page(2000)) > 0);
    expect(seen.toSorted()).toEqual(written.toSorted());
    expect(new Set(keys).size).toBe(keys.length);
  });
  await fc.assert(holds, { numRuns: 30, seed: 7 });
}, 120_000);

test('an item under never_read has no rows, also once it is deleted', async () => {
  const repo = makeRepo({ ...pmItem('s-1'), ...pmItem('s-2') });
  expect(idsOf((await since(repo)).changes).toSorted()).toEqual(['s-1', 's-2']);
  repo.write({ '.ctxl/config.yaml': 'ignore:\n  never_read: [s-1.toon]\n' });
  expect(idsOf((await since(repo)).changes)).toEqual(['s-2']);
  for (const id of ['s-1', 's-2']) rmSync(repo.path(`.agents/pm/tasks/${id}.toon`));
  expect(idsOf((await since(repo)).changes)).toEqual(['s-2']);
});

test('history is not read through a link to a file under never_read', async () => {
  const { [HISTORY]: history = '', ...item } = pmItem('s-1');
  const repo = makeRepo({ ...item, ...pmItem('s-2'), 'private/log.jsonl': history, '.ctx': 'ignore: [private/]\n' });
  repo.link(HISTORY, repo.path('private/log.jsonl'));
  expect(idsOf((await since(repo)).changes)).toEqual(['s-2']);
});
