import { fromStored, LIST, type Database } from '#platform/sqlite';
import { now } from '#platform/time';
import type { Matched } from '#shared/packs';
import type { Asked } from '#shared/receipts';

// What suggestions read, and what people have answered to them.

export interface SampledReceipt {
  id: string;
  session: string;
  author: string;
  via: string;
  kind: Asked['kind'] | null;
  /** When the caller gave its own. */
  given_budget: number | null;
  budget_tokens: number;
  total_tokens: number;
  used_facts: number;
  misses: number;
  /** Its opening. */
  request: string;
}

export function latestReceipts(ledger: Database, limit: number): SampledReceipt[] {
  const sql = `SELECT id, session_id AS session, author, via, asked ->> 'kind' AS kind, asked ->> 'budget' AS given_budget,
      budget_tokens, total_tokens, used_facts, misses, substr(request, 1, 300) AS request
    FROM receipts ORDER BY served_at DESC, rowid DESC LIMIT ?`;
  return ledger.all(sql, limit);
}

/** One row for the receipt costs far less to fetch than one for each delivery. */
export function fatesIn(ledger: Database, receipt: string): [fact: string, used: number, verdict: string | null][] {
  const sql = 'SELECT json_group_array(json_array(fact_id, used, verdict)) FROM deliveries WHERE receipt_id = ?';
  return fromStored(ledger.column<string>(sql, receipt)[0] ?? '[]');
}

/** For each of these facts: how many of these receipts had it, and whether it was wanted in any. */
export function tallyOfFates(
  ledger: Database,
  receipts: string[],
  facts: string[],
): Map<string, { times: number; wanted: number }> {
  const sql = `SELECT fact_id, count(*) AS times, max(verdict IS 'helpful' OR (used AND verdict IS NOT 'harmful')) AS wanted
    FROM deliveries WHERE receipt_id IN ${LIST} AND +fact_id IN ${LIST} GROUP BY 1`;
  type Row = { fact_id: string; times: number; wanted: number };
  const rows = facts.length === 0 ? [] : ledger.all<Row>(sql, JSON.stringify(receipts), JSON.stringify(facts));
  return new Map(rows.map((row) => [row.fact_id, row]));
}

export function factsMissedBy(ledger: Database, receipt: string): string[] {
  return ledger.column<string>('SELECT fact_id FROM misses WHERE receipt_id = ?', receipt);
}

export function deliveriesByScore(ledger: Database, receipt: string): { id: string; tokens: number; wanted: number }[] {
  const sql = `SELECT id, tokens, used OR verdict IS 'helpful' AS wanted FROM deliveries JOIN revisions ON id = fact_id
    WHERE receipt_id = ? ORDER BY ranking ->> 'score' DESC, wanted, position`;
  return ledger.all(sql, receipt);
}

export function whatMatched(ledger: Database, receipt: string, fact: string): Matched {
  const sql = "SELECT coalesce(ranking -> 'matched', '{}') FROM deliveries WHERE receipt_id = ? AND fact_id = ?";
  return fromStored<Matched | null>(ledger.column<string | null>(sql, receipt, fact)[0] ?? 'null') ?? {};
}

/** The proposal that a suggestion became. Null for one that was dismissed, and undefined for one with no answer. */
export function answerTo(ledger: Database, suggestion: string): string | null | undefined {
  return ledger.column<string | null>('SELECT proposal_id FROM answered_suggestions WHERE id = ?', suggestion)[0];
}

export function noteAnswer(ledger: Database, suggestion: string, proposal: string | null): void {
  ledger.run('INSERT OR REPLACE INTO answered_suggestions VALUES (?, ?, ?)', suggestion, proposal, now());
}

export function forgetAnswers(ledger: Database, suggestions: string[]): void {
  ledger.run(`DELETE FROM answered_suggestions WHERE id IN ${LIST}`, JSON.stringify(suggestions));
}
