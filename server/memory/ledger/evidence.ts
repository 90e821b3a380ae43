import { sanitize } from '#platform/secrets';
import type { Database } from '#platform/sqlite';
import { now } from '#platform/time';
import type { Verdict } from '#shared/receipts';
import type { EvidenceKind } from '#shared/vocabulary';
import type { Fact } from '../fact';
import { keepRevision } from './revisions';

export interface NewEvidence {
  receipt: string;
  fact: string;
  kind: EvidenceKind;
  detail: string;
  /** By default, now. */
  at?: string;
}

/** The other kinds count only towards `used_facts`. */
const COUNTERS: Partial<Record<EvidenceKind, string>> = {
  cited: 'cited_facts',
  touched: 'touch_facts',
  edited: 'edit_facts',
  ran: 'ran_facts',
};

function addUse(ledger: Database, use: { receipt: string; fact: string; at: string; heeded: number }): void {
  ledger.run(
    `INSERT INTO uses SELECT key, session_id, agent_id, @at, @now, @heeded
     FROM revisions, receipts JOIN sessions ON sessions.id = session_id WHERE revisions.id = @fact AND receipts.id = @receipt
     ON CONFLICT DO UPDATE SET at = max(at, @at), recorded_at = @now, is_heeded = max(is_heeded, @heeded)`,
    { ...use, now: now() },
  );
}

/** Each kind is kept once for a delivery, and the first of any kind makes it used. Call it in a transaction. */
export function addEvidence(
  ledger: Database,
  { receipt, fact, kind, detail, at = now() }: NewEvidence,
  event: string | null,
): void {
  const row = { receipt_id: receipt, fact_id: fact, kind, detail: sanitize(detail, 300), at, event_id: event };
  if (ledger.insert('evidence', row, true).changes === 0) return;
  const first = ledger.run(
    'UPDATE deliveries SET used = 1 WHERE receipt_id = ? AND fact_id = ? AND NOT used',
    receipt,
    fact,
  );
  const counter = COUNTERS[kind];
  ledger.run(
    `UPDATE receipts SET ${counter ? `${counter} = ${counter} + 1,` : ''} used_facts = used_facts + @first,
       used_tokens = used_tokens + @first * tokens, untold_tokens = max(0, untold_tokens - @first * tokens * (1 - leaves_trace)),
       untold_facts = max(0, untold_facts - @first * (1 - leaves_trace))
     FROM revisions WHERE receipts.id = @receipt AND revisions.id = @fact`,
    { first: first.changes, fact, receipt },
  );
  addUse(ledger, { receipt, fact, at, heeded: Number(kind === 'cited' || kind === 'followed') });
}

const UNTOLD =
  'FROM deliveries JOIN revisions ON id = fact_id WHERE receipt_id = @receipt AND NOT used AND NOT leaves_trace';

const COUNTS = {
  used_facts: 'SELECT count(*) FROM deliveries WHERE receipt_id = @receipt AND used',
  used_tokens:
    'SELECT total(tokens) FROM deliveries JOIN revisions ON id = fact_id WHERE receipt_id = @receipt AND used',
  untold_facts: `SELECT count(*) ${UNTOLD}`,
  untold_tokens: `SELECT total(tokens) ${UNTOLD}`,
  misses: 'SELECT count(*) FROM misses WHERE receipt_id = @receipt',
  ...Object.fromEntries(
    Object.entries(COUNTERS).map(([kind, column]) => [
      column,
      `SELECT count(*) FROM evidence WHERE receipt_id = @receipt AND kind = '${kind}'`,
    ]),
  ),
};

/** Works a receipt's counts out again, after evidence from another ledger has joined its own. */
export function recountReceipt(ledger: Database, receipt: string): void {
  const columns = `(${Object.keys(COUNTS).join(', ')})`;
  const counts = `((${Object.values(COUNTS).join('), (')}))`;
  ledger.run(`UPDATE receipts SET ${columns} = ${counts} WHERE id = @receipt AND ${columns} != ${counts}`, { receipt });
}

export interface NewMiss {
  session: string;
  receipt: string;
  fact: Fact;
  file: string;
  event: string | null;
  at: string;
}

/** Counted once for a session, against the receipt that could have carried the fact. */
export function addMiss(ledger: Database, catalog: Database, miss: NewMiss): void {
  const { session, receipt, fact, file, event, at } = miss;
  const row = {
    session_id: session,
    fact_id: fact.id,
    receipt_id: receipt,
    line: fact.line,
    file,
    at,
    event_id: event,
  };
  if (ledger.insert('misses', row, true).changes === 0) return;
  keepRevision(ledger, catalog, fact);
  ledger.run('UPDATE receipts SET misses = misses + 1 WHERE id = ?', receipt);
  addUse(ledger, { receipt, fact: fact.id, at, heeded: 0 });
}

/** False when the receipt does not hold that fact. */
export function setVerdict(ledger: Database, receipt: string, fact: string, verdict: Verdict): boolean {
  return (
    ledger.run('UPDATE deliveries SET verdict = ? WHERE receipt_id = ? AND fact_id = ?', verdict, receipt, fact)
      .changes > 0
  );
}

export function missesOf(ledger: Database, session: string): { fact_id: string; event_id: string }[] {
  return ledger.all('SELECT fact_id, event_id FROM misses WHERE session_id = ?', session);
}
