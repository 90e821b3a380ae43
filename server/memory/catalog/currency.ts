import { isUnchanged, signatureOf } from '#platform/files';
import { childOf, lineageOf } from '#platform/repo-path';
import { LIST, type Database } from '#platform/sqlite';
import { CTX_FORMAT } from '../sources/formats';
import type { Repository } from '../workspace/repository';
import { readMeta, type Signed } from './meta';

/**
 * How hard to look for changes. `everything` also notices new files. `known` checks the sources that the catalog has,
 * and git's index. Among very many, `near` leaves out the `.ctx` files that are not above these paths, so its caller
 * must ask `areCurrent` before it serves from any.
 */
export type Reach = 'everything' | 'known' | { near: string[] };

const FEW_SOURCES = 200;

function holdAll(signed: Signed[] | null, prefix = ''): boolean {
  return signed?.every(([path, saved]) => isUnchanged(saved, signatureOf(`${prefix}${path}`))) === true;
}

function sourcesHold(catalog: Database, { root }: Repository, where: string, ...values: string[]): boolean {
  const sql = `SELECT path, signature FROM sources ${where}`;
  const rows = catalog.all<{ path: string; signature: string }>(sql, ...values);
  return rows.every(({ path, signature }) => isUnchanged(signature, signatureOf(`${root}/${path}`)));
}

/** Whether these sources are as they were indexed. */
export function areCurrent(catalog: Database, repository: Repository, paths: string[]): boolean {
  return sourcesHold(catalog, repository, `WHERE path IN ${LIST}`, JSON.stringify(paths));
}

export function isCurrent(catalog: Database, repository: Repository, reach: Reach): boolean {
  if (!holdAll(readMeta(catalog, 'watched'))) return false;
  if (reach === 'everything' && !holdAll(readMeta(catalog, 'folders'), `${repository.root}/`)) return false;
  const areFew = (): boolean => (readMeta(catalog, 'survey')?.sources ?? 0) <= FEW_SOURCES;
  if (typeof reach === 'string' || areFew()) return sourcesHold(catalog, repository, '');
  const above = reach.near.flatMap(lineageOf).map((folder) => childOf(folder, '.ctx'));
  return areCurrent(catalog, repository, above) && sourcesHold(catalog, repository, `WHERE format != '${CTX_FORMAT}'`);
}
