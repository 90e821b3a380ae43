import { fromStored, LIST, type Database } from '#platform/sqlite';
import type { EntryFields } from '#shared/ctx';
import type { Fact } from '../fact';
import type { SourceEntry, SourceTraits } from '../sources/source';
import type { LinkKind } from './store';

export interface StoredFact {
  row: number;
  fact: Fact;
  /** Its indexed terms, and those of its headings, each between spaces. */
  words: string;
  contextWords: string;
}

export function factsInRows(catalog: Database, rows: number[]): StoredFact[] {
  const sql = `SELECT row, fact, words, context_words FROM facts WHERE row IN ${LIST}`;
  return catalog
    .all<{ row: number; fact: string; words: string; context_words: string }>(sql, JSON.stringify(rows))
    .map(({ row, fact, words, context_words }) => ({
      row,
      fact: fromStored<Fact>(fact),
      words: ` ${words} `,
      contextWords: ` ${context_words} `,
    }));
}

/** Rows linked to any of the values. Past the limit, those of the earlier values are kept. */
export function linkedRows(catalog: Database, kind: LinkKind, values: string[], limit: number): number[] {
  const linked = 'FROM json_each(?) AS wanted CROSS JOIN links ON links.kind = ? AND links.value = wanted.value';
  const rows = catalog.column<number>(`SELECT links.fact ${linked} LIMIT ?`, JSON.stringify(values), kind, limit + 1);
  if (rows.length <= limit) return rows;
  const ordered = `SELECT row ${linked} CROSS JOIN facts ON row = links.fact ORDER BY wanted.key, facts.id LIMIT ?`;
  return catalog.column<number>(ordered, JSON.stringify(values), kind, limit);
}

export function rowsWith(catalog: Database, column: 'id' | 'key' | 'source', values: string[]): number[] {
  return catalog.column<number>(`SELECT row FROM facts WHERE ${column} IN ${LIST}`, JSON.stringify(values));
}

export function factsWith(catalog: Database, column: 'id' | 'key' | 'source', values: string[]): Fact[] {
  const sql = `SELECT fact FROM facts WHERE ${column} IN ${LIST} ORDER BY source, line, id`;
  return catalog.column<string>(sql, JSON.stringify(values)).map((json) => fromStored<Fact>(json));
}

export function linkedFacts(catalog: Database, kind: LinkKind, values: string[], limit: number): Fact[] {
  return factsInRows(catalog, linkedRows(catalog, kind, values, limit)).map(({ fact }) => fact);
}

export interface StoredSource extends SourceEntry {
  traits: SourceTraits;
}

export function sourcesWith(catalog: Database, column: 'path' | 'format', values: string[]): StoredSource[] {
  const sql = `SELECT path, format, folder, traits FROM sources WHERE ${column} IN ${LIST} ORDER BY path`;
  return catalog
    .all<SourceEntry & { traits: string }>(sql, JSON.stringify(values))
    .map((row) => ({ ...row, traits: fromStored<SourceTraits>(row.traits) }));
}

/** The `.ctx` entry behind a fact. Null for a fact from a rule file. */
export function fieldsOf(catalog: Database, factId: string): EntryFields | null {
  const [json] = catalog.column<string | null>('SELECT fields FROM facts WHERE id = ?', factId);
  return json ? fromStored<EntryFields>(json) : null;
}

export function pathsInRows(catalog: Database, rows: number[]): Map<number, string> {
  const found = catalog.all<{ row: number; id: string }>(
    `SELECT row, id FROM paths WHERE row IN ${LIST}`,
    JSON.stringify(rows),
  );
  return new Map(found.map(({ row, id }) => [row, id]));
}

export interface StoredCommit {
  row: number;
  /** Commits since it. */
  age: number;
  files: string[];
}

/** Newest first. */
export function commitsInRows(catalog: Database, rows: number[]): StoredCommit[] {
  const sql = `SELECT row, age, files FROM commits WHERE row IN ${LIST} ORDER BY age`;
  return catalog
    .all<{ row: number; age: number; files: string }>(sql, JSON.stringify(rows))
    .map((commit) => ({ ...commit, files: fromStored<string[]>(commit.files) }));
}

/** Seconds, or null for a commit outside the indexed history. */
export function commitTime(catalog: Database, prefix: string): number | null {
  return (
    catalog.column<number>('SELECT time FROM commits WHERE id >= ? AND id < ? LIMIT 1', prefix, `${prefix}g`)[0] ?? null
  );
}

export interface Churn {
  /** Recent commits that touched the file, the older ones counting less. */
  heat: number;
  time: number;
}

export function churnOf(catalog: Database, paths: string[]): Map<string, Churn> {
  const rows = catalog.all<Churn & { path: string }>(
    `SELECT * FROM churn WHERE path IN ${LIST}`,
    JSON.stringify(paths),
  );
  return new Map(rows.map((row) => [row.path, row]));
}
