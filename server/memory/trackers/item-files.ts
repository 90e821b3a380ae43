import { isUnchanged, signatureOf } from '#platform/files';
import { fromStored, type Database } from '#platform/sqlite';
import type { Diagnostic } from '#shared/diagnostics';
import type { StoredItem, TrackerFormat, TrackerLocation } from './format';
import { problemIn } from './json-lines';

export interface ItemFile {
  items: StoredItem[];
  problems: Diagnostic[];
}

interface Row {
  path: string;
  signature: string;
  reading: string;
}

function readItemFile(base: string, location: TrackerLocation, format: TrackerFormat, path: string): ItemFile {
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

/** What each of `paths` holds now. Only the files that have changed are parsed. */
export function readItemFiles(
  cache: Database,
  base: string,
  location: TrackerLocation,
  format: TrackerFormat,
  paths: string[],
): ItemFile[] {
  const { root } = location;
  const rows = cache.all<Row>('SELECT path, signature, reading FROM item_files WHERE root = ?', root);
  const unvisited = new Map(rows.map((row) => [row.path, row]));
  const changed: Row[] = [];
  const files = paths.map((path) => {
    const row = unvisited.get(path);
    unvisited.delete(path);
    const signature = signatureOf(`${base}/${path}`);
    if (row && isUnchanged(row.signature, signature)) return fromStored<ItemFile>(row.reading);
    const file = readItemFile(base, location, format, path);
    changed.push({ path, signature, reading: JSON.stringify(file) });
    return file;
  });
  if (changed.length + unvisited.size === 0) return files;
  cache.write(() => {
    for (const path of unvisited.keys()) cache.run('DELETE FROM item_files WHERE root = ? AND path = ?', root, path);
    for (const { path, signature, reading } of changed) {
      cache.run('INSERT OR REPLACE INTO item_files VALUES (?, ?, ?, ?)', root, path, signature, reading);
    }
  });
  return files;
}
