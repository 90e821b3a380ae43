import { CtxkitError } from '#platform/errors';
import { whereGiven, type Database, type Value } from '#platform/sqlite';
import { parseSince } from '#platform/time';
import type { Overview } from '#shared/overview';
import type { Metrics, UsageQuery, UsageReport } from '#shared/usage';
import { METRIC_SUMS, TALLIED_SUMS, toMetrics, UNTOLD_SUMS, type MetricSums } from '../metrics';
import { requireReceipt } from '../receipts';

/** Refuses a receipt that is unknown, or that belongs to another session than the one named. */
export function requireReceiptInSession(ledger: Database, receipt: string, session: string | undefined): string {
  const owner = requireReceipt(ledger, receipt);
  if (session === undefined || session === owner) return owner;
  throw new CtxkitError('invalid', `Receipt ${receipt} belongs to session ${owner}, not ${session}.`, {
    code: 'SESSION_MISMATCH',
    hint: 'The session also comes from CTXKIT_SESSION_ID or PM_CONTEXT_SESSION.',
  });
}

function withEvidence(kind: string): string {
  return `total(EXISTS (SELECT 1 FROM evidence WHERE receipt_id = receipts.id AND fact_id = revisions.id AND kind = '${kind}'))`;
}

// A fact that names several items counts for each of them, so these can add up to more than the totals.
const ITEM_SUMS = `
  count(DISTINCT receipts.id) AS receipts, count(*) AS served_facts, total(used) AS used_facts,
  ${withEvidence('cited')} AS cited_facts, ${withEvidence('touched')} AS touch_facts,
  ${withEvidence('edited')} AS edit_facts, ${withEvidence('ran')} AS ran_facts,
  total(NOT used AND NOT leaves_trace) AS untold_facts, total(tokens * (NOT used AND NOT leaves_trace)) AS untold_tokens,
  total(tokens) AS served_tokens, total(tokens * used) AS used_tokens,
  count(DISTINCT receipts.id) AS filled_receipts, count(DISTINCT iif(used, receipts.id, NULL)) AS converted_receipts`;

// The same rows in two orders. Few facts name an item, but few receipts belong to one session.
const ITEMS_BY_FACT = `revisions CROSS JOIN json_each(items) AS item CROSS JOIN deliveries ON fact_id = revisions.id
  CROSS JOIN receipts ON receipts.id = receipt_id`;
const ITEMS_BY_RECEIPT = `receipts CROSS JOIN deliveries ON receipt_id = receipts.id
  CROSS JOIN revisions ON revisions.id = fact_id CROSS JOIN json_each(items) AS item`;

/** For the tallies, which lack those sums. `where` may name `author` and `served_at`. */
function withUntold(ledger: Database, sums: MetricSums | undefined, where: string, ...values: Value[]): Metrics {
  const sql = `SELECT ${UNTOLD_SUMS} FROM receipts ${where || 'WHERE true'} AND untold_facts > 0`;
  return toMetrics({ ...(sums?.untold_facts === undefined && ledger.get<MetricSums>(sql, ...values)), ...sums });
}

type Row<Extra extends string> = MetricSums & Record<Extra, string>;

/** Served against reported used. Totals cover everything that matches; `limit` cuts only the lists. */
export function usageReport(ledger: Database, { session, receipt, by, since, limit }: UsageQuery): UsageReport {
  if (receipt !== undefined) requireReceiptInSession(ledger, receipt, session);
  const [where, ...values] = whereGiven([
    ['session_id = ?', session],
    ['receipts.id = ?', receipt],
    ['author = ?', by],
    ['served_at > ?', since === undefined ? undefined : parseSince(since)],
  ]);
  const rows = <Extra extends string>(sql: string): Row<Extra>[] =>
    ledger.all<Row<Extra>>(`${sql} LIMIT ?`, ...values, limit);
  const unusedIn = (id: string): string[] =>
    ledger.column<string>('SELECT fact_id FROM deliveries WHERE receipt_id = ? AND NOT used ORDER BY position', id);

  const isNarrow = session !== undefined || receipt !== undefined;
  const totals =
    isNarrow || since !== undefined ? `${METRIC_SUMS} FROM receipts` : `${TALLIED_SUMS} FROM receipt_tallies`;

  return ledger.read(() => ({
    bundles: {
      totals: withUntold(ledger, ledger.get(`SELECT ${totals} ${where}`, ...values), where, ...values),
      sessions: rows<'session_id'>(
        `SELECT session_id, ${METRIC_SUMS} FROM receipts ${where} GROUP BY session_id ORDER BY max(served_at) DESC, session_id`,
      ).map((row) => ({ session: row.session_id, ...toMetrics(row) })),
      items: rows<'item_id'>(
        `SELECT item.value AS item_id, ${ITEM_SUMS} FROM ${isNarrow ? ITEMS_BY_RECEIPT : ITEMS_BY_FACT}
         ${where} GROUP BY item_id ORDER BY count(*) DESC, item_id`,
      ).map((row) => ({ item_id: row.item_id, ...toMetrics(row) })),
      receipts: rows<'id' | 'session_id' | 'author' | 'served_at'>(
        `SELECT id, session_id, author, served_at, ${METRIC_SUMS} FROM receipts ${where}
         GROUP BY served_at, rowid ORDER BY served_at DESC, rowid DESC`,
      ).map((row) => {
        const { id, session_id, author, served_at } = row;
        return {
          receipt_id: id,
          session: session_id,
          author,
          served_at,
          ...toMetrics(row),
          unused_fact_ids: unusedIn(id),
        };
      }),
    },
  }));
}

/** Every bucket starts on the hour. */
const SINCE_HOUR = "hour >= substr(?, 1, length('YYYY-MM-DDTHH'))";

export function seriesOf(ledger: Database, starts: string[], prefixLength: number): Overview['series'] {
  const rows = ledger.all<{ bucket: string; served: number; used: number; cited: number }>(
    `SELECT substr(hour, 1, ?) AS bucket, total(served_facts) AS served, total(used_facts) AS used, total(cited_facts) AS cited
     FROM receipt_tallies WHERE ${SINCE_HOUR} GROUP BY bucket`,
    prefixLength,
    starts[0] ?? '',
  );
  return starts.map((start) => {
    const { served = 0, used = 0, cited = 0 } = rows.find(({ bucket }) => start.startsWith(bucket)) ?? {};
    return { start, served, used, cited };
  });
}
