import type { Database } from '#platform/sqlite';
import type { FactMiss, FactQuery } from '#shared/facts';
import type { MissedFact } from '#shared/receipts';
import { REVISION_COLUMNS, revisionSummary, type RevisionRow } from '../revisions';
import { OF_KEYS, receiptsMatching } from './receipt-filter';

/** The agent that missed a fact had not had it before, so any delivery to that agent came late. */
const MISS_COLUMNS = `file, misses.at, EXISTS (
  SELECT 1 FROM receipts AS later CROSS JOIN deliveries AS sent ON sent.receipt_id = later.id AND sent.fact_id = misses.fact_id
  WHERE later.session_id = misses.session_id AND later.subagent IS (SELECT subagent FROM events WHERE id = event_id)) AS late`;

export function missedFacts(ledger: Database, owner: 'receipt_id' | 'event_id', id: string): MissedFact[] {
  const rows = ledger.all<RevisionRow & { file: string; at: string; late: number }>(
    `SELECT ${REVISION_COLUMNS}, line, ${MISS_COLUMNS} FROM misses JOIN revisions ON revisions.id = fact_id
     WHERE ${owner} = ? ORDER BY at, key`,
    id,
  );
  return rows.map((row) => ({ ...revisionSummary(row), file: row.file, at: row.at, served_late: row.late === 1 }));
}

/** The sessions that went without one fact, the latest first. */
export function missesOfKeys(ledger: Database, keys: string[], query: FactQuery): FactMiss[] {
  const { limit, offset, show: _, ...period } = query;
  const { where, values } = receiptsMatching(ledger, period);
  const rows = ledger.all<Omit<FactMiss, 'served_late'> & { late: number }>(
    `SELECT misses.session_id AS session, (SELECT title FROM sessions WHERE id = misses.session_id) AS session_title,
       event_id, ${MISS_COLUMNS}
     FROM misses CROSS JOIN receipts ON receipts.id = receipt_id WHERE ${OF_KEYS} AND ${where}
     ORDER BY misses.at DESC, 1 LIMIT @limit OFFSET @offset`,
    { ...values, keys: JSON.stringify(keys), limit, offset },
  );
  return rows.map(({ late, ...row }) => ({ ...row, served_late: late === 1 }));
}
