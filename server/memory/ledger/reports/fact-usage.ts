import { LIST, type Database } from '#platform/sqlite';
import type { FactDelivery, FactQuery, FactUsage } from '#shared/facts';
import type { ReceiptFilter } from '#shared/receipts';
import { rankingFrom } from '../receipts';
import { REVISION_COLUMNS, type RevisionRow } from '../revisions';
import { OF_KEYS, receiptsMatching } from './receipt-filter';
import { evidenceFor, SESSION_TITLE } from './receipts';

const NO_USAGE: FactUsage = { served: 0, used: 0, cannot_tell: 0, missed: 0, helpful: 0, harmful: 0, unused_tokens: 0 };

export function sumUsage(parts: FactUsage[]): FactUsage {
  return parts.reduce(
    (sum, part) => ({
      served: sum.served + part.served,
      used: sum.used + part.used,
      cannot_tell: sum.cannot_tell + part.cannot_tell,
      missed: sum.missed + part.missed,
      helpful: sum.helpful + part.helpful,
      harmful: sum.harmful + part.harmful,
      unused_tokens: sum.unused_tokens + part.unused_tokens,
    }),
    NO_USAGE,
  );
}

/**
 * The deliveries and misses of the receipts that match, summed by a column of `revisions`. With `keys`, only those of
 * these facts. What was neither served nor missed is left out.
 */
export function usageBy(
  ledger: Database,
  column: 'id' | 'key' | 'source',
  filter: ReceiptFilter,
  keys?: string[],
): Map<string, FactUsage> {
  const { where, untallied, values } = receiptsMatching(ledger, filter);
  const isWanted = keys ? OF_KEYS : 'true';
  const rows = ledger.all<FactUsage & { name: string }>(
    `SELECT ${column} AS name, total(served) AS served, total(used) AS used,
       total((served - used) * NOT leaves_trace) AS cannot_tell, total(missed) AS missed, total(helpful) AS helpful,
       total(harmful) AS harmful, total(tokens * (served - used) * leaves_trace) AS unused_tokens
     FROM (
       SELECT fact_id, sum(served) AS served, sum(used) AS used, 0 AS missed, sum(helpful) AS helpful, sum(harmful) AS harmful
         FROM fact_tallies WHERE @day < @end AND day >= @day AND day < @end AND ${isWanted} GROUP BY fact_id
       UNION ALL SELECT fact_id, count(*), sum(used), 0, sum(verdict IS 'helpful'), sum(verdict IS 'harmful')
         FROM receipts CROSS JOIN deliveries ON receipt_id = id WHERE ${untallied} AND ${isWanted} GROUP BY fact_id
       UNION ALL SELECT fact_id, 0, 0, count(*), 0, 0
         FROM misses CROSS JOIN receipts ON id = receipt_id WHERE ${where} AND ${isWanted} GROUP BY fact_id)
     CROSS JOIN revisions ON id = fact_id GROUP BY 1 HAVING total(served) + total(missed) > 0`,
    { ...values, keys: JSON.stringify(keys ?? []) },
  );
  return new Map(rows.map(({ name, ...usage }) => [name, usage]));
}

export function usageOfKey(ledger: Database, key: string): FactUsage {
  return usageBy(ledger, 'key', {}, [key]).get(key) ?? NO_USAGE;
}

/** Past this many deliveries, the latest receipts hold a page of them sooner than all of them can be sorted. */
const OFTEN_SERVED = 2000;

const ALL_DELIVERIES = `deliveries CROSS JOIN receipts ON receipts.id = receipt_id WHERE ${OF_KEYS}`;
const LATEST_DELIVERIES = `receipts CROSS JOIN deliveries ON receipt_id = receipts.id
  WHERE ${OF_KEYS} AND served_at < (SELECT date(max(day), '+1 day') FROM fact_tallies WHERE ${OF_KEYS})`;

const SHOWN = {
  all: 'true',
  used: 'used',
  unused: 'NOT used AND (SELECT leaves_trace FROM revisions WHERE id = fact_id)',
};

/** Those of one fact, whose keys these are or were. The latest comes first. */
export function deliveriesOfKeys(ledger: Database, keys: string[], served: number, query: FactQuery): FactDelivery[] {
  const { limit, offset, show = 'all', ...period } = query;
  const { where, values } = receiptsMatching(ledger, period);
  const rows = ledger.all<Omit<FactDelivery, 'score' | 'reason_codes' | 'matched' | 'evidence'> & { ranking: string }>(
    `SELECT receipt_id, fact_id, request, ${SESSION_TITLE}, author, via, served_at, verdict, ranking
     FROM ${served > OFTEN_SERVED ? LATEST_DELIVERIES : ALL_DELIVERIES} AND ${where} AND ${SHOWN[show]}
     ORDER BY served_at DESC, receipts.rowid DESC LIMIT @limit OFFSET @offset`,
    { ...values, keys: JSON.stringify(keys), limit, offset },
  );
  return rows.map(({ ranking, ...row }) => {
    const { score, reason_codes, matched } = rankingFrom(ranking);
    return { ...row, score, reason_codes, matched, evidence: evidenceFor(ledger, row.receipt_id, row.fact_id) };
  });
}

/** A wording is stored when its session is imported, which may be long after an agent had it. */
const FIRST_SERVED = `SELECT served_at FROM receipts CROSS JOIN deliveries ON receipt_id = receipts.id AND fact_id = revisions.id
  WHERE served_at >= (SELECT min(day) FROM fact_tallies WHERE fact_id = revisions.id AND served > 0) ORDER BY served_at LIMIT 1`;

/** Each wording that was served or missed, the latest first. */
export function wordingsOfKeys(
  ledger: Database,
  keys: string[],
): (RevisionRow & { first_seen_at: string; leaves_trace: number })[] {
  return ledger.all(
    `SELECT ${REVISION_COLUMNS}, leaves_trace,
       min(revisions.first_seen_at, coalesce((${FIRST_SERVED}), revisions.first_seen_at)) AS first_seen_at,
       coalesce((SELECT line FROM deliveries WHERE fact_id = revisions.id ORDER BY rowid DESC), 1) AS line
     FROM revisions WHERE key IN ${LIST} ORDER BY first_seen_at DESC`,
    JSON.stringify(keys),
  );
}
