import type { Database } from '#platform/sqlite';
import type { Wording } from '../identity';

export interface Succession {
  key: string;
  successor: string;
  /** The old wording, and when an agent last had it. */
  content: string;
  at: string;
}

export function successions(ledger: Database): Succession[] {
  return ledger.all('SELECT * FROM successors ORDER BY at, key');
}

/** With those that teammates found. Of several for one key, the one from the agent that had it last comes first. */
export function everyonesSuccessors(ledger: Database): [key: string, successor: string][] {
  return ledger.tuples(
    `SELECT key, successor FROM (SELECT key, successor, at FROM successors
       UNION ALL SELECT key, successor, at FROM team_successors WHERE successor NOT NULL)
     GROUP BY key, successor ORDER BY max(at) DESC, successor`,
  );
}

export function addSuccession(ledger: Database, succession: Succession): void {
  ledger.run('INSERT OR REPLACE INTO successors VALUES (@key, @successor, @content, @at)', { ...succession });
}

/** Changes when an agent is given a wording that none had before. */
export function wordingsMark(ledger: Database): string {
  return ledger.column<string>("SELECT count(*) || ' ' || coalesce(max(rowid), 0) FROM revisions").join('');
}

export function keysServed(ledger: Database): string[] {
  return ledger.column("SELECT DISTINCT key FROM revisions WHERE section NOT IN ('outline', 'document', 'work')");
}

/** A key's latest delivery, with the keys that the same session had. Undefined once its sessions have expired. */
export function lastServed(ledger: Database, key: string): (Wording & { at: string; beside: Set<string> }) | undefined {
  const last = ledger.get<Wording & { at: string; receipt: string }>(
    `SELECT source, context, content, served_at AS at, receipt_id AS receipt
     FROM revisions JOIN deliveries ON fact_id = revisions.id JOIN receipts ON receipts.id = receipt_id
     WHERE key = ? ORDER BY served_at DESC LIMIT 1`,
    key,
  );
  const sql = 'SELECT key FROM deliveries JOIN revisions ON id = fact_id WHERE receipt_id = ?';
  return last && { ...last, beside: new Set(ledger.column<string>(sql, last.receipt)) };
}
