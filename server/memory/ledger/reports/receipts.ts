import { groupBy } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { fromStored, type Database } from '#platform/sqlite';
import type {
  Asked,
  Evidence,
  ReceiptDetail,
  ReceiptFilter,
  ReceiptList,
  ReceiptsQuery,
  ReceiptSummary,
  Verdict,
} from '#shared/receipts';
import type { Metrics } from '#shared/usage';
import { VIA_HOST } from '#shared/vocabulary';
import { setVerdict } from '../evidence';
import { METRIC_SUMS, TALLIED_SUMS, toMetrics, UNTOLD_SUMS, type MetricSums } from '../metrics';
import { rankingFrom, requireReceipt, type StoredDetail } from '../receipts';
import { REVISION_COLUMNS, revisionSummary, type RevisionRow } from '../revisions';
import { missedFacts } from './misses';
import { receiptsMatching } from './receipt-filter';

type SummaryRow = Omit<ReceiptSummary, 'metrics'> & MetricSums;

export const SESSION_TITLE = '(SELECT title FROM sessions WHERE id = receipts.session_id) AS session_title';

const SUMMARIES = `SELECT id, session_id AS session, ${SESSION_TITLE}, author, via, request, served_at, total_tokens,
  budget_tokens, ${METRIC_SUMS} FROM receipts`;

const NEWEST_FIRST = 'ORDER BY served_at DESC, rowid DESC';

function toSummary(row: SummaryRow): ReceiptSummary {
  const { id, session, session_title, author, via, request, served_at, total_tokens, budget_tokens } = row;
  const metrics = toMetrics(row);
  return { id, session, session_title, author, via, request, served_at, total_tokens, budget_tokens, metrics };
}

/** Whole days come from the tallies, which lack only what cannot be told. */
export function totalsOfReceipts(ledger: Database, filter: ReceiptFilter): Metrics {
  const { where, untallied, values } = receiptsMatching(ledger, filter);
  const parts = [
    `SELECT ${METRIC_SUMS} FROM receipts WHERE ${untallied}`,
    `SELECT ${TALLIED_SUMS} FROM receipt_tallies WHERE hour >= @day AND hour < @end`,
    `SELECT ${UNTOLD_SUMS} FROM receipts WHERE served_at >= @day AND served_at < @end AND untold_facts > 0`,
  ].slice(0, where === untallied ? 1 : undefined);
  const sums: Record<string, number> = {};
  for (const [name, sum] of parts.flatMap((sql) =>
    Object.entries(ledger.get<Record<string, number>>(sql, values) ?? {}),
  ))
    sums[name] = (sums[name] ?? 0) + sum;
  return toMetrics(sums);
}

/** Newest first. */
export function listReceipts(ledger: Database, { limit, offset, ...filter }: ReceiptsQuery): ReceiptList {
  const { where, values } = receiptsMatching(ledger, filter);
  // The page is chosen first: with a GROUP BY, SQLite would sort every receipt before it took the limit.
  const page = `SELECT rowid FROM receipts WHERE ${where} ${NEWEST_FIRST} LIMIT @limit OFFSET @offset`;
  const sql = `${SUMMARIES} WHERE rowid IN (${page}) GROUP BY rowid ${NEWEST_FIRST}`;
  return ledger.read(() => {
    const totals = totalsOfReceipts(ledger, filter);
    return {
      receipts:
        totals.receipts > offset ? ledger.all<SummaryRow>(sql, { ...values, limit, offset }).map(toSummary) : [],
      total: totals.receipts,
      totals,
      authors: ledger.column<string>('SELECT DISTINCT author FROM receipt_tallies ORDER BY author LIMIT 100'),
    };
  });
}

export function evidenceFor(ledger: Database, receipt: string, fact: string): Evidence[] {
  return ledger.all<Evidence>(
    'SELECT kind, detail, at FROM evidence WHERE receipt_id = ? AND fact_id = ? ORDER BY kind',
    receipt,
    fact,
  );
}

/** Every session loads much the same files, so their text is kept once, in the revisions. */
function hostText(facts: RevisionRow[]): string {
  const files = [...groupBy(facts, ({ source }) => source)];
  return files
    .map(([source, group]) => `## ${source}\n${group.map(({ content }) => `${content}\n`).join('')}`)
    .join('');
}

export function showReceipt(ledger: Database, id: string): ReceiptDetail {
  return ledger.read(() => {
    requireReceipt(ledger, id);
    const summary = ledger.get<SummaryRow>(`${SUMMARIES} WHERE id = ?`, id);
    const [detail] = ledger.column<string>('SELECT detail FROM receipt_details WHERE receipt_id = ?', id);
    if (!summary || detail === undefined) throw new CtxkitError('internal', `Receipt ${id} is incomplete.`);
    const [asked] = ledger.column<string>('SELECT asked FROM receipts WHERE id = ? AND asked NOT NULL', id);
    const facts = ledger.all<RevisionRow & { label: string; ranking: string; verdict: Verdict; leaves_trace: number }>(
      `SELECT ${REVISION_COLUMNS}, line, label, ranking, verdict, leaves_trace FROM deliveries JOIN revisions ON revisions.id = fact_id
       WHERE receipt_id = ? ORDER BY position`,
      id,
    );
    const event = ledger.get<{ id: string; already_sent: number }>(
      'SELECT id, already_sent FROM events WHERE session_id = ? AND receipt_id = ?',
      summary.session,
      id,
    );
    return {
      ...toSummary(summary),
      ...fromStored<StoredDetail>(detail),
      ...(summary.via === VIA_HOST && { text: hostText(facts) }),
      asked: asked === undefined ? null : fromStored<Asked>(asked),
      facts: facts.map((row) => ({
        ...revisionSummary(row),
        ...rankingFrom(row.ranking),
        label: row.label,
        verdict: row.verdict,
        leaves_trace: row.leaves_trace === 1,
        evidence: evidenceFor(ledger, id, row.id),
      })),
      already_sent: event?.already_sent ?? 0,
      event_id: event?.id ?? null,
      missed: missedFacts(ledger, 'receipt_id', id),
    };
  });
}

/** A person's opinion of one delivery. It is kept apart from evidence, and does not make a fact "used". */
export function judgeFact(ledger: Database, receipt: string, fact: string, verdict: Verdict): ReceiptDetail {
  requireReceipt(ledger, receipt);
  if (!setVerdict(ledger, receipt, fact, verdict)) {
    throw new CtxkitError('not_found', `Receipt ${receipt} did not serve ${fact}.`);
  }
  return showReceipt(ledger, receipt);
}

const SERVED = `SELECT ${REVISION_COLUMNS}, line, evidence.kind
  FROM receipts JOIN deliveries ON deliveries.receipt_id = receipts.id JOIN revisions ON revisions.id = deliveries.fact_id
    LEFT JOIN evidence ON evidence.receipt_id = receipts.id AND evidence.fact_id = revisions.id
  WHERE session_id = @id AND (@until IS NULL OR served_at < @until) ORDER BY served_at, receipts.rowid, position`;

/** Each delivery before a time, once for each kind of evidence that it has. */
export function evidenceInSession(
  ledger: Database,
  id: string,
  until: string | null,
): (RevisionRow & { kind: string | null })[] {
  return ledger.all(SERVED, { id, until });
}
