import { sumBy, unique } from '#platform/collections';
import { folderOf } from '#platform/repo-path';
import { fromStored, LIST, type Database } from '#platform/sqlite';
import { tagTerms } from '#platform/words';
import { scopeFolders, type Fact } from '../fact';
import { keysOf } from '../fact-keys';
import type { IndexedFact } from '../sources/build-facts';
import type { IndexedSource } from '../sources/read-source';
import type { SourceEntry } from '../sources/source';
import { clearMeta } from './meta';
import { lastName, resolveMention, resolveSubject } from './paths';
import { CATALOG_VERSION } from './schema';

/**
 * The ways to reach a fact other than by its words.
 * `file`: a path that it names. `name`: the last name of a possible path, to link again when files come and go.
 * `rule` and `contract`: where its scope starts, or `#` and the first term of a tag that brings it into scope.
 * `always`: a folder in which it applies to every request. `piece`: the key of one of its pieces.
 * `folder`: the folder it speaks for. `tag`: a tag's first term. `pin`: pinned.
 * `verified`: its `verified_at`. `gone`: it names a path that was deleted or renamed.
 * `check`: `text` when one was read from its wording, and `written` when its entry has one.
 */
export type LinkKind =
  | 'file'
  | 'name'
  | 'rule'
  | 'contract'
  | 'folder'
  | 'tag'
  | 'pin'
  | 'verified'
  | 'gone'
  | 'always'
  | 'piece'
  | 'check';

type Mentions = IndexedFact['mentions'];

export function link(catalog: Database, row: number, kind: LinkKind, values: string[]): void {
  for (const value of values) catalog.run('INSERT OR IGNORE INTO links VALUES (?, ?, ?)', kind, value, row);
}

function firstTerms(tags: string[]): string[] {
  return tags.flatMap((tag) => tagTerms(tag).slice(0, 1));
}

export function resolveFiles(
  catalog: Database,
  { folder, source }: Pick<Fact, 'folder' | 'source'>,
  { subjects, others }: Mentions,
): string[] {
  // A file in `.claude/rules` speaks for the folder above, but its links climb from where it lies.
  const linked = (written: string): string | null =>
    written.startsWith('../') ? resolveMention(catalog, folderOf(source), written) : null;
  const resolved = [
    ...subjects.map((written) => linked(written) ?? resolveSubject(catalog, folder, written)),
    ...others.map((written) => linked(written) ?? resolveMention(catalog, folder, written)),
  ];
  return unique(resolved.filter((path) => path !== null));
}

export function insertFact(catalog: Database, indexed: IndexedFact): void {
  const { fact, fields, mentions, words, contextWords } = indexed;
  const files = resolveFiles(catalog, fact, mentions);
  const { rowid } = catalog.insert('facts', {
    id: fact.id,
    key: fact.key,
    source: fact.source,
    line: fact.line,
    section: fact.section,
    words,
    context_words: contextWords,
    fact: JSON.stringify({ ...fact, files }),
    fields: fields && JSON.stringify(fields),
    mentions: JSON.stringify(mentions),
  });
  catalog.run('INSERT INTO facts_text (rowid, words, context_words) VALUES (?, ?, ?)', rowid, words, contextWords);
  link(catalog, rowid, 'file', files);
  const folders = scopeFolders(fact).map(({ folder }) => folder);
  link(catalog, rowid, 'name', [...mentions.subjects, ...mentions.others, ...folders].map(lastName));
  link(catalog, rowid, 'folder', indexed.folders);
  link(catalog, rowid, 'tag', fact.tagTerms?.flatMap((terms) => terms.slice(0, 1)) ?? []);
  link(catalog, rowid, 'piece', keysOf(fact).slice(1));
  if (fact.isAlways) link(catalog, rowid, 'always', indexed.folders);
  if (fact.check) link(catalog, rowid, 'check', ['text']);
  if (fact.written) link(catalog, rowid, 'check', ['written']);
  if (fact.pinned) link(catalog, rowid, 'pin', ['']);
  if (fact.verifiedAt !== null) link(catalog, rowid, 'verified', [fact.verifiedAt]);
  const bases = fact.globs.length > 0 ? fact.patterns.map(({ base }) => base) : [fact.folder];
  const scopeTags = firstTerms(fact.scopeTags).map((term) => `#${term}`);
  if (fact.section === 'contracts') link(catalog, rowid, 'contract', [...bases, ...scopeTags]);
  else if (fact.isRule && !fact.onRequest) link(catalog, rowid, 'rule', bases);
}

export function removeSource(catalog: Database, path: string): void {
  catalog.run('DELETE FROM links WHERE fact IN (SELECT row FROM facts WHERE source = ?)', path);
  catalog.run('DELETE FROM facts WHERE source = ?', path);
  catalog.run('DELETE FROM sources WHERE path = ?', path);
}

export interface ReadSource extends SourceEntry, IndexedSource {
  signature: string;
  hash: string;
}

/** Replaces sources. All removals come first, since each makes SQLite flush the full-text index. */
export function storeSources(catalog: Database, sources: ReadSource[]): void {
  if (sources.length > 0) clearMeta(catalog, 'tracked');
  for (const { path } of sources) removeSource(catalog, path);
  for (const { path, format, folder, otherFolders = [], signature, hash, checksum, traits, facts } of sources) {
    const tokens = sumBy(facts, ({ fact }) => fact.tokens);
    const contents = { facts: facts.length, tokens, traits: JSON.stringify(traits), version: CATALOG_VERSION };
    const scope = { folder, other_folders: JSON.stringify(otherFolders) };
    catalog.insert('sources', { path, format, ...scope, signature, hash, checksum, ...contents });
    for (const fact of facts) insertFact(catalog, fact);
  }
}

/** Resolves again the paths of every fact that could mean a file with one of these names. */
export function relinkFacts(catalog: Database, names: Set<string>): void {
  const rows = catalog.all<{ row: number; fact: string; mentions: string }>(
    `SELECT row, fact, mentions FROM facts WHERE row IN (SELECT fact FROM links WHERE kind = 'name' AND value IN ${LIST})`,
    JSON.stringify([...names]),
  );
  for (const stored of rows) {
    const fact = fromStored<Fact>(stored.fact);
    const files = resolveFiles(catalog, fact, fromStored<Mentions>(stored.mentions));
    catalog.run('UPDATE facts SET fact = ? WHERE row = ?', JSON.stringify({ ...fact, files }), stored.row);
    catalog.run("DELETE FROM links WHERE fact = ? AND kind = 'file'", stored.row);
    link(catalog, stored.row, 'file', files);
  }
}
