import { fromStored, LIST, whereGiven, type Database } from '#platform/sqlite';
import type { EntryFields } from '#shared/ctx';
import type { FactsQuery } from '#shared/facts';
import type { Fact } from '../fact';
import { CTX_FORMAT } from '../sources/formats';
import type { SourceEntry, SourceTraits } from '../sources/source';
import type { LinkKind } from './store';

export interface StoredFact {
  row: number;
  fact: Fact;
  /** Its indexed terms, and those of its headings, each between spaces. */
  words: string;
}

export function factsInRows(catalog: Database, rows: number[]): StoredFact[] {
  const sql = `SELECT row, fact, ' ' || words || ' ' || context_words || ' ' FROM facts WHERE row IN ${LIST}`;
  return catalog
    .tuples<[number, string, string]>(sql, JSON.stringify(rows))
    .map((stored) => ({ row: stored[0], fact: fromStored<Fact>(stored[1]), words: stored[2] }));
}

/** Rows linked to any of the values. Past the limit, those of the earlier values are kept. */
export function linkedRows(catalog: Database, kind: LinkKind, values: string[], limit: number): number[] {
  const linked = 'FROM json_each(?) AS wanted CROSS JOIN links ON links.kind = ? AND links.value = wanted.value';
  const sql = `SELECT wanted.key, links.fact ${linked} ORDER BY wanted.rowid LIMIT ?`;
  const found = catalog.tuples<[place: number, row: number]>(sql, JSON.stringify(values), kind, limit + 1);
  const cut = found[limit]?.[0];
  const whole = found.filter(([place]) => place !== cut).map(([, row]) => row);
  if (cut === undefined) return whole;
  // Row numbers depend on the order of indexing, so they must not decide which of one value's facts are kept.
  const byId = 'SELECT row FROM links CROSS JOIN facts ON row = links.fact WHERE kind = ? AND value = ? ORDER BY id';
  return [...whole, ...catalog.column<number>(`${byId} LIMIT ?`, kind, values[cut] ?? '', limit - whole.length)];
}

type Column = 'id' | 'key' | 'source';

/** A key finds its fact, or the fact that holds the piece which it names. */
function matching(column: Column): string {
  const wanted = '(SELECT value FROM json_each(@values))';
  const holdsPiece = `row IN (SELECT fact FROM links WHERE kind = 'piece' AND value IN ${wanted})`;
  return column === 'key' ? `key IN ${wanted} OR ${holdsPiece}` : `${column} IN ${wanted}`;
}

export function rowsWith(catalog: Database, column: Column, values: string[]): number[] {
  return catalog.column<number>(`SELECT row FROM facts WHERE ${matching(column)}`, { values: JSON.stringify(values) });
}

export function factsWith(catalog: Database, column: Column, values: string[]): Fact[] {
  const sql = `SELECT fact FROM facts WHERE ${matching(column)} ORDER BY source, line, id`;
  return catalog.column<string>(sql, { values: JSON.stringify(values) }).map((json) => fromStored<Fact>(json));
}

export function factWithKey(catalog: Database, key: string): Fact | undefined {
  return factsWith(catalog, 'key', [key])[0];
}

export function linkedFacts(catalog: Database, kind: LinkKind, values: string[], limit: number): Fact[] {
  return factsInRows(catalog, linkedRows(catalog, kind, values, limit)).map(({ fact }) => fact);
}

export interface StoredSource extends SourceEntry {
  traits: SourceTraits;
}

export function sourcesWith(catalog: Database, column: 'path' | 'format' | 'folder', values: string[]): StoredSource[] {
  const sql = `SELECT path, format, folder, traits FROM sources WHERE ${column} IN ${LIST} ORDER BY path`;
  return catalog
    .all<SourceEntry & { traits: string }>(sql, JSON.stringify(values))
    .map((row) => ({ ...row, traits: fromStored<SourceTraits>(row.traits) }));
}

/** The folders for which some source other than a `.ctx` speaks, leaving out these sources. */
export function ruleFileFolders(catalog: Database, except: string[]): Set<string> {
  const sql = `SELECT folder, other_folders FROM sources WHERE format != ? AND path NOT IN ${LIST}`;
  const rows = catalog.tuples<[string, string]>(sql, CTX_FORMAT, JSON.stringify(except));
  return new Set(rows.flatMap(([folder, others]) => [folder, ...fromStored<string[]>(others)]));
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

export function pageOfFacts(
  catalog: Database,
  { source, section, limit, offset }: FactsQuery,
): { facts: Fact[]; total: number } {
  const [where, ...values] = whereGiven([
    ['source = ?', source],
    ['section = ?', section],
  ]);
  const sql = `SELECT fact FROM facts ${where} ORDER BY source, line, id LIMIT ? OFFSET ?`;
  const facts = catalog.column<string>(sql, ...values, limit, offset).map(fromStored<Fact>);
  return { facts, total: catalog.number(`SELECT count(*) FROM facts ${where}`, ...values) };
}

export function factsWithIdStart(catalog: Database, start: string): Fact[] {
  const sql = 'SELECT fact FROM facts WHERE id >= ? AND id < ? ORDER BY id';
  return catalog.column<string>(sql, start, `${start}g`).map(fromStored<Fact>);
}

export function factsSaying(catalog: Database, contents: string[]): Fact[] {
  const sql = `SELECT fact FROM facts WHERE fact ->> 'content' IN ${LIST} ORDER BY source, line`;
  return contents.length === 0 ? [] : catalog.column<string>(sql, JSON.stringify(contents)).map(fromStored<Fact>);
}

/** Reads every fact, so it is for what the index of whole words cannot find. `text` is in lower case. */
export function rowsHolding(catalog: Database, text: string, limit: number): number[] {
  return catalog.column<number>("SELECT row FROM facts WHERE instr(lower(fact ->> 'content'), ?) LIMIT ?", text, limit);
}

/** One fact for each different set of globs. */
export function factOfEachScope(catalog: Database): Fact[] {
  const sql = `SELECT min(fact) FROM facts WHERE fact ->> 'globs' != '[]' GROUP BY fact ->> 'patterns'`;
  return catalog.column<string>(sql).map(fromStored<Fact>);
}

/** The paths that facts name. A folder ends in a slash. */
export function namedPaths(catalog: Database): string[] {
  return catalog.column("SELECT DISTINCT value FROM links WHERE kind = 'file' ORDER BY value");
}

/** Each fact's headings and text, in the order of the files. SQLite could match them itself, but knows only ASCII's cases. */
export function factTexts(catalog: Database): [row: number, text: string][] {
  return catalog.tuples(`SELECT row, (fact ->> 'context') || ' ' || (fact ->> 'content') FROM facts
    WHERE section != 'history' ORDER BY source, line`);
}

/** What every fact says, with the `id` of a `.ctx` entry that has one. */
export function allWordings(
  catalog: Database,
): (Pick<Fact, 'source' | 'line' | 'folder' | 'content' | 'section'> & { id: string | null })[] {
  return catalog.all(`SELECT source, line, fact ->> 'folder' AS folder, fact ->> 'content' AS content, fields ->> 'id' AS id, section
    FROM facts WHERE section != 'history'`);
}

/** The files of each indexed commit, newest first. */
export function commitFiles(catalog: Database): string[][] {
  return catalog.column<string>('SELECT files FROM commits ORDER BY age').map(fromStored<string[]>);
}

export function countCommits(catalog: Database): number {
  return catalog.number('SELECT count(*) FROM commits');
}

export function commandsNamed(catalog: Database): string[] {
  return catalog.column(
    "SELECT DISTINCT command.value FROM facts, json_each(fact, '$.commands') AS command ORDER BY 1",
  );
}
