import { isUnchanged, signatureOf } from '#platform/files';
import { fromStored, LIST, type Database } from '#platform/sqlite';
import { uptime } from '#platform/time';
import type { Diagnostic } from '#shared/diagnostics';
import type { Deadline } from '../catalog/deadline';
import { signaturesIn } from './cache';
import type { StoredItem, TrackerFormat, TrackerLocation } from './format';
import { outlineOf, type Holdings, type Outline } from './item-index';
import { problemIn } from './json-lines';
import { unreadTimes } from './values';

interface ItemFile {
  items: StoredItem[];
  problems: Diagnostic[];
}

/** The item files of one tracker, and the cache of what they hold. */
export interface Shelf {
  cache: Database;
  base: string;
  location: TrackerLocation;
  format: TrackerFormat;
}

interface Reading {
  path: string;
  signature: string;
  file: ItemFile;
}

/** The ways to find an item's file without opening every one. */
export const HANDLES = {
  id: (id: string): string => `#${id.toLowerCase()}`,
  link: (path: string): string => `/${path}`,
  /** The item says that this other one comes before or after it. */
  order: (id: string): string => `>${id}`,
};

export function orderedWith({ relations }: StoredItem): string[] {
  return relations.filter(({ role }) => role === 'prerequisite' || role === 'dependent').map(({ id }) => id);
}

export function handlesOf(item: StoredItem): string[] {
  const links = [...item.files, ...item.docs];
  return [HANDLES.id(item.id), ...links.map(HANDLES.link), ...orderedWith(item).map(HANDLES.order)];
}

function readItemFile({ base, location, format }: Shelf, path: string): ItemFile {
  const { records, problems } = format.read(base, path);
  const items: StoredItem[] = [];
  for (const { fields, line } of records) {
    const item = { ...format.item(fields, location), source: path, line };
    const missing = (['id', 'title', 'status'] as const).find((name) => item[name] === '');
    if (missing) {
      const message = `has no usable ${missing}, so this item was skipped`;
      problems.push(problemIn(path, { code: 'INVALID_ITEM', line, message }));
      continue;
    }
    items.push(item);
    for (const message of unreadTimes(fields, format.timeFields))
      problems.push({ severity: 'warning', code: 'UNCLEAR_DATE', path, line, message });
  }
  return { items, problems };
}

function store({ cache, location: { root } }: Shelf, readings: Reading[], gone: string[]): void {
  if (readings.length + gone.length === 0) return;
  cache.write(() => {
    for (const path of [...gone, ...readings.map((reading) => reading.path)]) {
      cache.run('DELETE FROM item_files WHERE root = ? AND path = ?', root, path);
      cache.run('DELETE FROM handles WHERE root = ? AND path = ?', root, path);
    }
    for (const { path, signature, file } of readings) {
      const [outlines, problems] = [JSON.stringify(file.items.map(outlineOf)), JSON.stringify(file.problems)];
      const items = file.items.map((item) => JSON.stringify(item)).join('');
      cache.insert('item_files', { root, path, signature, outlines, problems, items });
      for (const item of file.items) {
        for (const handle of handlesOf(item)) {
          cache.run('INSERT OR IGNORE INTO handles VALUES (?, ?, ?, ?)', root, handle, path, item.status);
        }
      }
    }
  });
}

/** Makes the cache agree with `paths`, parsing only the files that have changed. False if time ran out first. */
function update(shelf: Shelf, paths: string[], unvisited: Map<string, string>, deadline: Deadline): boolean {
  const readings: Reading[] = [];
  let isComplete = true;
  for (const path of paths) {
    const signature = signatureOf(`${shelf.base}/${path}`);
    const isKnown = isUnchanged(unvisited.get(path), signature);
    unvisited.delete(path);
    if (isKnown) continue;
    if (deadline !== undefined && uptime() > deadline) isComplete = false;
    else readings.push({ path, signature, file: readItemFile(shelf, path) });
  }
  store(shelf, readings, [...unvisited.keys()]);
  return isComplete;
}

function rowsOf({ location }: Shelf, only?: string[]): [sql: string, ...values: string[]] {
  const rows = 'item_files WHERE root = ?';
  return only ? [`${rows} AND path IN ${LIST}`, location.root, JSON.stringify(only)] : [rows, location.root];
}

/** `paths` are all of the tracker's item files, so the cache forgets any others. */
export function sweepItemFiles(shelf: Shelf, paths: string[], deadline?: Deadline): boolean {
  return update(shelf, paths, signaturesIn(shelf.cache, ...rowsOf(shelf)), deadline);
}

/** What the cache holds. SQLite joins the rows, since handing over thousands one by one takes several times as long. */
export function holdingsOf(shelf: Shelf, only?: string[]): Holdings {
  const [rows, ...values] = rowsOf(shelf, only);
  const joined = shelf.cache.get<{ outlines: string | null; problems: string | null; items: Buffer | null }>(
    `SELECT group_concat(outlines) AS outlines, group_concat(nullif(problems, '[]')) AS problems,
       CAST(group_concat(items, '') AS BLOB) AS items FROM ${rows}`,
    ...values,
  );
  return {
    outlines: fromStored<Outline[][]>(`[${joined?.outlines ?? ''}]`).flat(),
    packed: joined?.items ?? Buffer.alloc(0),
    problems: fromStored<Diagnostic[][]>(`[${joined?.problems ?? ''}]`).flat(),
  };
}

/** What some of the tracker's files hold now. */
export function readItemFiles(shelf: Shelf, paths: string[]): Holdings {
  update(shelf, paths, signaturesIn(shelf.cache, ...rowsOf(shelf, paths)), undefined);
  return holdingsOf(shelf, paths);
}
