import { systemCode } from '#platform/errors';
import { isCorrupt, type Database } from '#platform/sqlite';
import { deleteCatalog, openCatalog, openMemoryCatalog, type CacheLayout } from '../catalog/open';
import type { Repository } from '../workspace/repository';

/** Kept apart from the catalog, so that a large tracker never slows or locks an agent's pack. */
const LAYOUT: CacheLayout = {
  file: 'trackers.db',
  version: 1,
  schema: `
    CREATE TABLE item_files (
      root TEXT NOT NULL, path TEXT NOT NULL, signature TEXT NOT NULL, reading TEXT NOT NULL, PRIMARY KEY (root, path)
    );
  `,
};

/** A damaged cache is made again, and one that cannot be written is stood in for by one in memory. */
export function withTrackerCache<Result>(repository: Repository, work: (cache: Database) => Result): Result {
  let cache = openCatalog(repository, undefined, LAYOUT);
  try {
    return work(cache);
  } catch (error) {
    if (!isCorrupt(error) && !/^SQLITE_(READONLY|FULL|CANTOPEN|IOERR)/.test(systemCode(error))) throw error;
    cache.close();
    if (isCorrupt(error)) deleteCatalog(cache.path);
    cache = isCorrupt(error) ? openCatalog(repository, undefined, LAYOUT) : openMemoryCatalog(LAYOUT);
    return work(cache);
  } finally {
    cache.close();
  }
}
