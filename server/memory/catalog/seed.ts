import { linkSync, rmSync } from 'node:fs';
import { statOrNull, temporaryBeside } from '#platform/files';
import { Database } from '#platform/sqlite';
import { listCheckouts } from '../workspace/checkouts';
import { ensureStateFolder, type Repository } from '../workspace/repository';
import { requireSmall, type Deadline } from './deadline';
import { clearMeta } from './meta';
import { catalogPath } from './open';

/**
 * Starts a new worktree's catalog as a copy of another checkout's. Nearly all of their sources are the same, so the
 * first prompt there does not have to wait for them to be parsed again.
 */
export function seedCatalog(repository: Repository, deadline: Deadline, checkouts = listCheckouts(repository)): void {
  const from = checkouts.map(catalogPath).find((path) => statOrNull(path));
  const path = catalogPath(repository);
  if (from === undefined || from === path) return;
  requireSmall(deadline, 'copiedBytes', () => statOrNull(from)?.size ?? 0);
  const copy = temporaryBeside(path);
  const inDatabase = (file: string, work: (database: Database) => unknown): void => {
    const database = new Database(file, 200);
    try {
      work(database);
    } finally {
      database.close();
    }
  };
  try {
    ensureStateFolder(repository, 'worktree');
    // SQLite fills an empty file, which keeps the private mode that opening gave it.
    inDatabase(copy, () => {});
    inDatabase(from, (catalog) => catalog.run('VACUUM INTO ?', copy));
    inDatabase(copy, (catalog) => (['config', 'watched', 'tracked'] as const).map((key) => clearMeta(catalog, key)));
    linkSync(copy, path);
  } catch {
    // Another process got there first, or the copy failed. The catalog is then built from the files.
  } finally {
    rmSync(copy, { force: true });
  }
}
