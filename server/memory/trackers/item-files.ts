import { isUnchanged, signatureOf } from '#platform/files';
import { fromStored, LIST, type Database } from '#platform/sqlite';
import type { Diagnostic } from '#shared/diagnostics';
import type { Deadline } from '../catalog/deadline';
import type { StoredItem, TrackerFormat, TrackerLocation } from './format';
import { problemIn } from './json-lines';

export interface ItemFile {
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
    const message = `has no usable ${missing}, so this item was skipped`;
    if (missing) problems.push(problemIn(path, { code: 'INVALID_ITEM', line, message }));
    else items.push(item);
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
      cache.run('INSERT INTO item_files VALUES (?, ?, ?, ?)', root, path, signature, JSON.stringify(file));
      for (const item of file.items) {
        for (const handle of handlesOf(item)) {
          cache.run('INSERT OR IGNORE INTO handles VALUES (?, ?, ?, ?)', root, handle, path, item.status);
        }
      }
    }
  });
}

/** Makes the cache agree with `paths`, parsing only the files that have changed. False if time ran out first. */
export function sweepItemFiles(shelf: Shelf, paths: string[], deadline?: Deadline): boolean {
  const sql = 'SELECT path, signature FROM item_files WHERE root = ?';
  const rows = shelf.cache.all<Omit<Reading, 'file'>>(sql, shelf.location.root);
  const unvisited = new Map(rows.map(({ path, signature }) => [path, signature]));
  const readings: Reading[] = [];
  let isComplete = true;
  for (const path of paths) {
    const [saved, signature] = [unvisited.get(path), signatureOf(`${shelf.base}/${path}`)];
    unvisited.delete(path);
    if (isUnchanged(saved, signature)) continue;
    if (deadline !== undefined && performance.now() > deadline) isComplete = false;
    else readings.push({ path, signature, file: readItemFile(shelf, path) });
  }
  store(shelf, readings, [...unvisited.keys()]);
  return isComplete;
}

/** What each of `paths` holds now. `isAll` says that the tracker has no others, so the cache may forget them. */
export function readItemFiles(shelf: Shelf, paths: string[], isAll: boolean): ItemFile[] {
  const rows = shelf.cache.all<{ path: string; signature: string; reading: string }>(
    `SELECT path, signature, reading FROM item_files WHERE root = ? ${isAll ? '' : `AND path IN ${LIST}`}`,
    shelf.location.root,
    ...(isAll ? [] : [JSON.stringify(paths)]),
  );
  const unvisited = new Map(rows.map((row) => [row.path, row]));
  const readings: Reading[] = [];
  const files = paths.map((path) => {
    const [row, signature] = [unvisited.get(path), signatureOf(`${shelf.base}/${path}`)];
    unvisited.delete(path);
    if (row && isUnchanged(row.signature, signature)) return fromStored<ItemFile>(row.reading);
    const file = readItemFile(shelf, path);
    readings.push({ path, signature, file });
    return file;
  });
  store(shelf, readings, [...unvisited.keys()]);
  return files;
}
