import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { toCtxkitError } from '#platform/errors';
import { VERSION } from '#platform/package';
import { Database, DATABASE_SUFFIXES, IN_MEMORY, isBusy, isCorrupt } from '#platform/sqlite';
import { ensureStateFolder, stateFolder, type Repository } from '../workspace/repository';
import { CATALOG_SCHEMA, CATALOG_VERSION } from './schema';

/** A database that can always be made again from the files. */
export interface CacheLayout {
  file: string;
  schema: string;
  version: number;
  /** For one that holds something worth keeping: brings it over from another release with the same layout. */
  carryOver?: (cache: Database) => void;
}

const CATALOG: CacheLayout = { file: 'catalog.db', schema: CATALOG_SCHEMA, version: CATALOG_VERSION };

// Any release may read sources differently, so each has its own number.
const LAYOUTS = 1000;
const RELEASE = VERSION.split('.').reduce((stamp, part) => stamp * 100 + Number.parseInt(part, 10), 0) * LAYOUTS;

function dropEverything(catalog: Database): void {
  const all =
    "SELECT type, name FROM sqlite_schema WHERE type IN ('table', 'view') ORDER BY sql LIKE 'CREATE VIRTUAL%' DESC";
  for (const [type, name] of catalog.tuples<[string, string]>(all)) catalog.exec(`DROP ${type} IF EXISTS "${name}"`);
}

function prepare(path: string, layout: CacheLayout, timeoutMs?: number): Database {
  const stamp = RELEASE + layout.version;
  const catalog = new Database(path, timeoutMs);
  try {
    if (path !== IN_MEMORY) catalog.useWriteAheadLog();
    const isCurrent = (): boolean => catalog.number('PRAGMA user_version') === stamp;
    if (isCurrent()) return catalog;
    // An older version may have stored a secret that this one knows, which must not stay in the file's free space.
    catalog.exec('PRAGMA secure_delete = ON');
    catalog.write(() => {
      if (isCurrent()) return;
      if (layout.carryOver && catalog.number('PRAGMA user_version') % LAYOUTS === layout.version) {
        layout.carryOver(catalog);
      } else {
        dropEverything(catalog);
        catalog.exec(layout.schema);
      }
      catalog.exec(`PRAGMA user_version = ${stamp}`);
    });
    catalog.exec('PRAGMA secure_delete = OFF');
    return catalog;
  } catch (error) {
    catalog.close();
    // Another process may have met the same damage, and made a new one already.
    if (catalog.isDamaged && !catalog.isReplaced) deleteCatalog(path);
    throw error;
  }
}

export function deleteCatalog(path: string): void {
  if (path !== IN_MEMORY) for (const suffix of DATABASE_SUFFIXES) rmSync(`${path}${suffix}`, { force: true });
}

export function catalogPath(repository: Repository): string {
  return join(stateFolder(repository, 'worktree'), CATALOG.file);
}

export function catalogExists(repository: Repository): boolean {
  return existsSync(catalogPath(repository));
}

export function openMemoryCatalog(layout = CATALOG): Database {
  return prepare(IN_MEMORY, layout);
}

/** The catalog is only a cache: a damaged one is replaced, and where none can be kept it lives in memory. */
export function openCatalog(repository: Repository, timeoutMs?: number, layout = CATALOG): Database {
  try {
    const path = join(ensureStateFolder(repository, 'worktree'), layout.file);
    try {
      return prepare(path, layout, timeoutMs);
    } catch (error) {
      if (!isCorrupt(error)) throw error;
      return prepare(path, layout, timeoutMs);
    }
  } catch (error) {
    if (isBusy(error) || toCtxkitError(error).code === 'SQLITE_ADD_ON') throw error;
    return openMemoryCatalog(layout);
  }
}
