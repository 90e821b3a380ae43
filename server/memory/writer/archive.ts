import { join } from 'node:path';
import { listOrEmpty, readInside, statOrNull } from '#platform/files';
import { shortHash } from '#platform/ids';
import { childOf, folderOf } from '#platform/repo-path';
import type { Database } from '#platform/sqlite';
import { decodeText } from '#platform/text';
import {
  dataOf,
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
import { parseYamlTree } from '#platform/yaml/tree';
import type { Revision } from '#shared/history';
import { LIMITS } from '#shared/limits';
import { ruleFileRecords } from '../ledger/history';
import { readRevision } from '../sources/ctx/history';
import { isCtxPath } from '../sources/formats';
import type { Repository } from '../workspace/repository';
import type { CtxText } from './ctx-text';
import type { FileWrite } from './journal';
import { readTarget, type Target } from './target';

// History outside a `.ctx` is one file for each record, named by its content, so that branches never clash over it.

export function archiveFolderOf(path: string): string {
  return childOf('.ctxl/history', folderOf(path)).replace(/\/$/, '');
}

function readData({ root }: Repository, path: string): Data {
  const bytes = readInside(root, path, LIMITS.sourceBytes);
  const decoded = 'code' in bytes ? bytes : decodeText(bytes);
  return 'code' in decoded ? null : dataOf(parseYamlTree(decoded.text).root);
}

/** A file's revisions, inline and archived, newest first. */
export function revisionsOf(checkout: Repository, path: string, data = readData(checkout, path)): Revision[] {
  const folder = archiveFolderOf(path);
  const names = listOrEmpty(join(checkout.root, folder)).filter((name) => /^revision-.*\.yaml$/.test(name));
  const records = [
    ...itemsOf(memberOf(data, '_history')),
    ...names.map((name) => readData(checkout, `${folder}/${name}`)),
    ...itemsOf(readData(checkout, join('.ctxl.history', folderOf(path), 'ctx-history.yaml'))),
  ];
  const revisions = records.filter(isMap).map((record) => readRevision(path, record));
  return [...new Map(revisions.map((revision) => [revision.id, revision])).values()].sort(byNewest);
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
  return { target: readTarget(checkout, `${archiveFolderOf(path)}/${name}.yaml`), text: renderDocument(record) };
}

/** The writes that put a `.ctx` in place together with the records of how it changed. */
export function withRecords(
  target: Target,
  file: CtxText,
  revision: DataMap,
  conflicts: DataMap[],
  inline: boolean,
): FileWrite[] {
  // In a ctxl repository `.ctxl` may be a file. Its history then stays inline, however long.
  const canArchive = statOrNull(join(target.checkout.root, '.ctxl'))?.isDirectory() !== false;
  const archive: FileWrite[] = [];
  let { data } = file;
  const add = (key: string, kind: string, added: DataMap[]): void => {
    if (added.length === 0) return;
    const earlier = itemsOf(memberOf(data, key));
    const [first, last] = [earlier[0], earlier.at(-1)].map((record) => Number(memberOf(record, 'version')));
    const isOldestFirst = (first ?? 0) < (last ?? 0);
    const all = inline ? [...added, ...(isOldestFirst ? earlier.toReversed() : earlier)] : added;
    const kept = all.slice(0, !inline ? 0 : canArchive ? LIMITS.inlineHistory : Infinity);
    archive.push(...all.slice(kept.length).map((record) => archived(target, kind, record)));
    if (inline) data = withMember(data, key, isOldestFirst ? kept.toReversed() : kept);
  };
  add('_history', 'revision', [revision]);
  add('_conflicts', 'conflict', conflicts);
  return [{ target, text: spliceYaml(file.text, data) }, ...archive];
}
