import { groupBy } from '#platform/collections';
import { isUnchanged, MISSING, signatureOf } from '#platform/files';
import { fromStored, type Database } from '#platform/sqlite';
import type { Diagnostic } from '#shared/diagnostics';
import { CHANGE_KINDS } from '#shared/work-vocabulary';
import { isNeverRead } from '../private-files';
import { signaturesIn } from './cache';
import type { IsWithheld, WorkEvent } from './format';
import { recognize, type Numbered } from './recognize';
import type { Tracker } from './tracker';

/**
 * Enough of each item's events to rank them, as three numbers for each: its number, its time, and its kinds as the bits
 * of `bitsOf`. An event that has left its file has no kinds. Numbers and times are steps from the event before,
 * since short numbers parse faster.
 */
export type Heads = [item: string, heads: number[]][];

export function forEachHead(heads: number[], visit: (number: number, time: number, kinds: number) => void): void {
  for (let at = 0, number = 0, time = 0; at < heads.length; at += 3) {
    number += heads[at] ?? 0;
    time += heads[at + 1] ?? 0;
    visit(number, time, heads[at + 2] ?? 0);
  }
}

const STREAMS_AT_ONCE = 200;

export function bitsOf(kinds: WorkEvent['kinds']): number {
  return kinds.reduce((bits, kind) => bits | (1 << CHANGE_KINDS.indexOf(kind)), 0);
}

function indexStream(cache: Database, tracker: Tracker, path: string, signature: string): void {
  const { base, root, format, vocabulary } = tracker;
  const { events, problems } =
    signature === MISSING ? { events: [], problems: [] } : format.history(base, path, vocabulary);
  const sql = 'SELECT number, event AS json FROM events WHERE root = ? AND path = ? ORDER BY number';
  const known = cache
    .all<Omit<Numbered, 'event'>>(sql, root, path)
    .map((row) => ({ ...row, event: fromStored<WorkEvent>(row.json) }));
  const earlier = recognize(events, known);
  const present = events.map((event, index) => {
    const [json, old] = [JSON.stringify(event), earlier[index]];
    if (old && old.json !== json) cache.run('UPDATE events SET event = ? WHERE number = ?', json, old.number);
    const number = old?.number ?? cache.insert('events', { root, path, event: json }).rowid;
    return { number, event, kinds: bitsOf(event.kinds) };
  });
  // Those that have left are remembered, so that they are not new if a checkout brings them back.
  const found = new Set(earlier);
  const all = [...present, ...known.filter((old) => !found.has(old)).map((old) => ({ ...old, kinds: 0 }))];
  const heads: Heads = [...groupBy(all, ({ event }) => event.id)].map(([id, own]) => [
    id,
    own.flatMap(({ number, event, kinds }, index) => {
      const before = own[index - 1];
      return [number - (before?.number ?? 0), Date.parse(event.ts) - (before ? Date.parse(before.event.ts) : 0), kinds];
    }),
  ]);
  cache.run(
    'INSERT OR REPLACE INTO streams VALUES (?, ?, ?, ?, ?, ?, ?)',
    root,
    path,
    signature,
    all.reduce((latest, { event }) => Math.max(latest, Date.parse(event.ts)), 0),
    all.reduce((latest, { number }) => Math.max(latest, number), 0),
    problems.length > 0 ? JSON.stringify(problems) : null,
    JSON.stringify(heads),
  );
}

/** Makes the index agree with the tracker's history files, and returns the lines that were skipped. */
export function indexHistory(cache: Database, tracker: Tracker): Diagnostic[] {
  const { base, root, format, neverRead, items, vocabulary } = tracker;
  const saved = signaturesIn(cache, 'streams WHERE root = ?', root);
  // History repeats an item's text. It outlives the item's file, so any place where that may have been counts.
  const isWithheld: IsWithheld = (id, homes) =>
    neverRead.length > 0 && !items.peek(id) && homes().some((path) => isNeverRead(base, neverRead, path));
  const listed = new Set(format.historyFiles(base, tracker, vocabulary, isWithheld));
  const signatureNow = (path: string): string =>
    listed.has(path) && !isNeverRead(base, neverRead, path) ? signatureOf(`${base}/${path}`) : MISSING;
  const paths = [...listed, ...[...saved.keys()].filter((path) => !listed.has(path))];
  const changed = paths.filter((path) => !isUnchanged(saved.get(path), signatureNow(path)));
  for (let start = 0; start < changed.length; start += STREAMS_AT_ONCE) {
    // Read under the lock, so that a slower process cannot put an older reading in place of a newer one.
    cache.write(() => {
      for (const path of changed.slice(start, start + STREAMS_AT_ONCE))
        indexStream(cache, tracker, path, signatureNow(path));
    });
  }
  return cache
    .column<string>('SELECT problems FROM streams WHERE root = ? AND problems NOT NULL ORDER BY path', root)
    .flatMap((json) => fromStored<Diagnostic[]>(json));
}

/** The heads in every stream that has an event at or after `time`, and one numbered `number` or higher. */
export function headsFrom(cache: Database, { root }: Tracker, time: number, number: number): Heads {
  const sql = `SELECT group_concat(heads) FROM
    (SELECT heads FROM streams WHERE root = ? AND latest_time >= ? AND latest_number >= ? ORDER BY path)`;
  return fromStored<Heads[]>(`[${cache.column<string | null>(sql, root, time, number)[0] ?? ''}]`).flat();
}

export function latestNumber(cache: Database): number {
  return cache.number('SELECT max(number) FROM events');
}

export function eventNumbered(cache: Database, number: number): WorkEvent {
  return fromStored<WorkEvent>(cache.column<string>('SELECT event FROM events WHERE number = ?', number)[0] ?? 'null');
}
