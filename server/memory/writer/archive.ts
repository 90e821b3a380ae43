import { join } from 'node:path';
import { unique } from '#platform/collections';
import { listOrEmpty, statOrNull } from '#platform/files';
import { gitNow } from '#platform/git';
import { shortHash } from '#platform/ids';
import { folderOf } from '#platform/repo-path';
import type { Database } from '#platform/sqlite';
import {
  fingerprint,
  isMap,
  itemsOf,
  memberOf,
  textOf,
  withMember,
  type Data,
  type DataMap,
} from '#platform/yaml/data';
import { renderDocument } from '#platform/yaml/render';
import { spliceYaml } from '#platform/yaml/splice';
import type { Revision } from '#shared/history';
import { LIMITS } from '#shared/limits';
import { ruleFileRecords } from '../ledger/history';
import type { Change } from '../ledger/proposals';
import { archiveFoldersOf, isRevisionFile } from '../sources/ctx/archive';
import { entryMark, isReversed, readRecord, readRevision } from '../sources/ctx/history';
import { isCtxPath } from '../sources/formats';
import type { Repository } from '../workspace/repository';
import type { CtxText } from './ctx-text';
import { pathsIn } from './former-paths';
import type { FileWrite } from './journal';
import { readTarget, type Target } from './target';

/** Each with its own file, if it has one. */
function recordsOf({ root }: Repository, paths: string[], data: Data): { record: Data; file?: string }[] {
  const files = paths
    .flatMap(archiveFoldersOf)
    .flatMap((folder) => listOrEmpty(join(root, folder)).map((name) => `${folder}/${name}`))
    .filter(isRevisionFile);
  const ofCtxl = paths.map((path) => readRecord(root, join('.ctxl.history', folderOf(path), 'ctx-history.yaml')));
  return [
    ...itemsOf(memberOf(data, '_history')).map((record) => ({ record })),
    ...files.map((file) => ({ record: readRecord(root, file), file })),
    ...ofCtxl.flatMap((list) => itemsOf(list)).map((record) => ({ record })),
  ].filter(({ record }) => isMap(record));
}

/** A file's revisions, inline and archived, newest first. */
export function revisionsOf(
  checkout: Repository,
  path: string,
  data = readRecord(checkout.root, path),
  paths = pathsIn(checkout)(path),
): Revision[] {
  const revisions = recordsOf(checkout, paths, data).map(({ record }) => readRevision(path, record));
  return [...new Map(revisions.map((revision) => [revision.id, revision])).values()].sort(byNewest);
}

/** False once git has dropped the revision, as a checkout, a stash or a reset does. A later edit leaves it in the file's past. */
export function hasRevision(checkout: Repository, { path, data, entries }: CtxText, id: string | undefined): boolean {
  const all = recordsOf(checkout, [path], data);
  const own = all.find(({ record }) => readRevision(path, record).id === id);
  if (own?.file === undefined || !checkout.git) return own !== undefined;
  const versionOf = (record: Data): number => readRevision(path, record).version;
  const later = all.map(({ record }) => record).filter((record) => versionOf(record) > versionOf(own.record));
  return (
    !isReversed(entries, own.record, later) || gitNow(checkout.root, ['ls-files', '--', `:(literal)${own.file}`]) !== ''
  );
}

export function byNewest(a: Revision, b: Revision): number {
  return (Date.parse(b.timestamp) || 0) - (Date.parse(a.timestamp) || 0) || b.version - a.version;
}

/** Those of one rule file or of all, newest first. Only the ledger has them, since nothing of ours is written in the file. */
export function ruleRevisions(ledger: Database, path?: string): Revision[] {
  const revisions = ruleFileRecords(ledger, path).map((each) => readRevision(each.path, each.record));
  return [...new Map(revisions.map((revision) => [`${revision.id} ${revision.ctx_path}`, revision])).values()].sort(
    byNewest,
  );
}

/** The revisions of a `.ctx` or a rule file, newest first. */
export function historyOf(ledger: Database, checkout: Repository, path: string, data?: Data): Revision[] {
  return isCtxPath(path) ? revisionsOf(checkout, path, data) : ruleRevisions(ledger, path);
}

export function nextVersion(ledger: Database, checkout: Repository, { path, data }: CtxText): number {
  return historyOf(ledger, checkout, path, data).reduce((most, { version }) => Math.max(most, version), 0) + 1;
}

function archived({ checkout, path }: Target, kind: string, record: Data): FileWrite {
  const number = textOf(memberOf(record, 'version'))?.replaceAll(/\D/g, '').slice(0, 9);
  const name = [kind, number, shortHash(12, fingerprint(record))].filter(Boolean).join('-');
  const [usual, beside] = archiveFoldersOf(path);
  const folder = statOrNull(join(checkout.root, '.ctxl'))?.isFile() ? beside : usual;
  return { target: readTarget(checkout, `${folder}/${name}.yaml`), text: renderDocument(record) };
}

/** What a revision's own file needs to tell later whether the `.ctx` still shows it. Tags and refs are no facts. */
export function marksOf(changes: Change[]): DataMap {
  const of = (side: 'before' | 'after'): string[] =>
    changes.flatMap(({ section, [side]: fields }) =>
      fields && section !== 'tags' && section !== 'refs' ? entryMark({ section, fields }) : [],
    );
  return { wrote: unique(of('after')), replaced: unique(of('before')) };
}

/** The writes that put a `.ctx` in place together with the records of how it changed. */
export function withRecords(
  target: Target,
  file: CtxText,
  revision: DataMap,
  conflicts: DataMap[],
  inline: boolean,
): FileWrite[] {
  const archive: FileWrite[] = [];
  let { data } = file;
  const add = (key: string, kind: string, added: DataMap[]): void => {
    if (added.length === 0) return;
    const earlier = itemsOf(memberOf(data, key));
    const [first, last] = [earlier[0], earlier.at(-1)].map((record) => Number(memberOf(record, 'version')));
    const isOldestFirst = (first ?? 0) < (last ?? 0);
    const all = inline ? [...added, ...(isOldestFirst ? earlier.toReversed() : earlier)] : added;
    const kept = all.slice(0, inline ? LIMITS.inlineHistory : 0);
    archive.push(...all.slice(kept.length).map((record) => archived(target, kind, record)));
    if (inline) data = withMember(data, key, isOldestFirst ? kept.toReversed() : kept);
  };
  add('_history', 'revision', [revision]);
  add('_conflicts', 'conflict', conflicts);
  return [{ target, text: spliceYaml(file.text, data) }, ...archive];
}
