import type { Database } from '#platform/sqlite';

export type TextTable = 'facts' | 'paths' | 'commits';

export interface Hit {
  row: number;
  /** BM25. Higher is better. */
  score: number;
}

/** Scoring costs time for each row that a term is in, and common terms add almost nothing to the order. */
const MOST_POSTINGS = 5000;
const RANKING: Record<TextTable, string> = {
  facts: 'bm25(facts_text, 1.0, 0.5)',
  paths: 'bm25(paths_text)',
  commits: 'bm25(commits_text)',
};

/** In how many rows each term occurs. */
export function termCounts(catalog: Database, table: TextTable, terms: string[]): Map<string, number> {
  return new Map(terms.map((term) => [term, catalog.number(`SELECT doc FROM ${table}_terms WHERE term = ?`, term)]));
}

function affordableTerms(counts: Map<string, number>): string[] {
  const rarestFirst = [...counts].filter(([, count]) => count > 0).sort(([, a], [, b]) => a - b);
  let postings = 0;
  return rarestFirst
    .filter(([, count], index) => (postings += count) <= MOST_POSTINGS || index === 0)
    .map(([term]) => term);
}

/** A request is never query syntax. */
function quoted(term: string): string {
  return `"${term.replaceAll('"', '""')}"`;
}

/** Whether one fact has all of the terms. */
export function occurTogether(catalog: Database, terms: string[]): boolean {
  const query = `words: (${terms.map(quoted).join(' AND ')})`;
  return catalog.number('SELECT 1 FROM facts_text WHERE facts_text MATCH ? LIMIT 1', query) === 1;
}

/** The best rows for any of the terms. */
export function searchText(catalog: Database, table: TextTable, counts: Map<string, number>, limit: number): Hit[] {
  const query = affordableTerms(counts).map(quoted).join(' OR ');
  if (query === '') return [];
  const select = `SELECT rowid AS row, round(-${RANKING[table]}, 9) AS score FROM ${table}_text WHERE ${table}_text MATCH ?`;
  const hits = catalog.all<Hit>(`${select} ORDER BY score DESC LIMIT ?`, query, limit + 1);
  if (hits.length <= limit) return hits;
  // Row numbers depend on the order of indexing, so they must not decide a tie at the cut.
  const aboveCut = hits.filter(({ score }) => score > (hits[limit]?.score ?? 0));
  if (aboveCut.length >= limit / 2) return aboveCut;
  const tieBreak = `(SELECT id FROM ${table} WHERE row = ${table}_text.rowid)`;
  return catalog.all<Hit>(`${select} ORDER BY score DESC, ${tieBreak} LIMIT ?`, query, limit);
}
