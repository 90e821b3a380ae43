import { systemCode } from '#platform/errors';
import { redact } from '#platform/secrets';
import { fromStored, isCorrupt, type Database } from '#platform/sqlite';
import { deleteCatalog, openCatalog, openMemoryCatalog, type CacheLayout } from '../catalog/open';
import type { Repository } from '../workspace/repository';

/** Kept apart from the catalog, so that a large tracker never slows or locks an agent's pack. */
export const ITEM_CACHE: CacheLayout = {
  file: 'trackers.db',
  version: 7,
  schema: `
    CREATE TABLE item_files (
      root TEXT NOT NULL, path TEXT NOT NULL, signature TEXT NOT NULL, outlines TEXT NOT NULL,
      problems TEXT NOT NULL, items TEXT NOT NULL, PRIMARY KEY (root, path)
    );
    CREATE INDEX item_signatures ON item_files (root, path, signature);
    CREATE TABLE handles (
      root TEXT NOT NULL, handle TEXT NOT NULL, path TEXT NOT NULL, status TEXT NOT NULL,
      PRIMARY KEY (root, handle, path, status)
    ) WITHOUT ROWID;
    CREATE INDEX handles_by_path ON handles (root, path);
    CREATE TABLE sweeps (root TEXT PRIMARY KEY, mark TEXT NOT NULL);
  `,
};

/** Each file is read again. An event that has left its file cannot be, so all are redacted as this release would. */
function keepNumbers(cache: Database): void {
  for (const [number, json] of cache.tuples<[number, string]>('SELECT number, event FROM events')) {
    const clean = JSON.stringify(fromStored(json), (_, value: unknown) =>
      typeof value === 'string' ? redact(value) : value,
    );
    if (clean !== json) cache.run('UPDATE events SET event = ? WHERE number = ?', clean, number);
  }
  cache.run("UPDATE streams SET signature = 'unread'");
}

/** Events are numbered as they are first seen. Users keep cursors that hold those numbers, so a new layout must keep them. */
export const HISTORY_CACHE: CacheLayout = {
  file: 'tracker-history.db',
  version: 4,
  carryOver: keepNumbers,
  schema: `
    CREATE TABLE streams (
      root TEXT NOT NULL, path TEXT NOT NULL, signature TEXT NOT NULL, latest_time REAL NOT NULL,
      latest_number INTEGER NOT NULL, problems TEXT, heads TEXT NOT NULL, PRIMARY KEY (root, path)
    );
    CREATE INDEX stream_signatures ON streams (root, path, signature, latest_time, latest_number, problems);
    CREATE TABLE events (
      number INTEGER PRIMARY KEY, root TEXT NOT NULL, path TEXT NOT NULL, event TEXT NOT NULL
    );
    CREATE INDEX events_by_stream ON events (root, path);
    CREATE TABLE snapshots (id TEXT PRIMARY KEY, used INTEGER NOT NULL, size INTEGER NOT NULL, snapshot TEXT NOT NULL);
    CREATE TABLE epoch (id TEXT NOT NULL);
    INSERT INTO epoch VALUES (hex(randomblob(8)));
  `,
};

/** The signature of each file in `rows`, which is a table and its WHERE clause. */
export function signaturesIn(cache: Database, rows: string, ...values: string[]): Map<string, string> {
  const sql = `SELECT json_group_array(path) AS paths, group_concat(signature, ' ') AS signatures FROM ${rows}`;
  const joined = cache.get<{ paths: string; signatures: string | null }>(sql, ...values);
  const [found, signatures] = [new Map<string, string>(), joined?.signatures?.split(' ') ?? []];
  fromStored<string[]>(joined?.paths ?? '[]').forEach((path, index) => found.set(path, signatures[index] ?? ''));
  return found;
}

/** A damaged cache is made again, and one that cannot be written is stood in for by one in memory. */
export function withCache<Result>(
  repository: Repository,
  layout: CacheLayout,
  work: (cache: Database) => Result,
  timeoutMs?: number,
): Result {
  let cache = openCatalog(repository, timeoutMs, layout);
  try {
    return work(cache);
  } catch (error) {
    if (!isCorrupt(error) && !/^SQLITE_(READONLY|FULL|CANTOPEN|IOERR)/.test(systemCode(error))) throw error;
    cache.close();
    if (isCorrupt(error)) deleteCatalog(cache.path);
    cache = isCorrupt(error) ? openCatalog(repository, timeoutMs, layout) : openMemoryCatalog(layout);
    return work(cache);
  } finally {
    cache.close();
  }
}
