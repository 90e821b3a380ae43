import { LIST, type Database } from '#platform/sqlite';
import type { FactDelivery, FactQuery, FactUsage } from '#shared/facts';
import { rankingFrom } from '../receipts';
import { REVISION_COLUMNS, type RevisionRow } from '../revisions';
import { evidenceFor } from './receipts';
import { firstWholeDay } from './span';

export interface KeyUsage extends FactUsage {
  key: string;
}

const NO_USAGE: FactUsage = { served: 0, used: 0, missed: 0, helpful: 0, harmful: 0, unused_tokens: 0 };

/** Sums over rows that have the columns of `fact_tallies`, joined to `revisions`. */
const SUMS = `total(served) AS served, total(used) AS used, total(missed) AS missed, total(helpful) AS helpful,
  total(harmful) AS harmful, total(tokens * (served - used) * leaves_trace) AS unused_tokens`;

/** Whole days come from the tallies. Only the day that `@since` cuts through is read row by row. */
const SINCE = `
  SELECT fact_id, sum(served) AS served, sum(used) AS used, sum(missed) AS missed, sum(helpful) AS helpful,
    sum(harmful) AS harmful
  FROM fact_tallies WHERE day >= @day GROUP BY fact_id
  UNION ALL SELECT fact_id, count(*), sum(used), 0, sum(verdict IS 'helpful'), sum(verdict IS 'harmful')
    FROM receipts CROSS JOIN deliveries ON receipt_id = id WHERE served_at >= @since AND served_at < @day GROUP BY fact_id
  UNION ALL SELECT fact_id, 0, 0, 1, 0, 0 FROM misses WHERE at >= @since AND at < @day`;

/** Deliveries and misses by fact key, across its revisions. */
export function usageSince(ledger: Database, since: string): KeyUsage[] {
  const sql = `SELECT key, ${SUMS} FROM (${SINCE}) CROSS JOIN revisions ON id = fact_id GROUP BY key`;
  return ledger.all<KeyUsage>(sql, { since, day: firstWholeDay(since) });
}

/** From the first whole day at or after `since`. A key that was neither served nor missed is left out. */
export function usageOfKeys(ledger: Database, keys: string[], since?: string): Map<string, FactUsage> {
  const rows = ledger.all<KeyUsage>(
    `SELECT key, ${SUMS} FROM revisions JOIN fact_tallies ON fact_id = id WHERE key IN ${LIST} AND day >= ? GROUP BY key`,
    JSON.stringify(keys),
    since === undefined ? '' : firstWholeDay(since),
  );
  return new Map(rows.map(({ key, ...usage }) => [key, usage]));
}

export function usageOfKey(ledger: Database, key: string): FactUsage {
  return usageOfKeys(ledger, [key]).get(key) ?? NO_USAGE;
}

/** From the first whole day at or after `since`. */
export function usageBySource(ledger: Database, since: string): Map<string, { served: number; used: number }> {
  const rows = ledger.all<{ source: string; served: number; used: number }>(
    `SELECT source, total(served) AS served, total(used) AS used
     FROM (SELECT fact_id, sum(served) AS served, sum(used) AS used FROM fact_tallies WHERE day >= ? GROUP BY fact_id)
     CROSS JOIN revisions ON id = fact_id GROUP BY source`,
    firstWholeDay(since),
  );
  return new Map(rows.map((row) => [row.source, row]));
}

/** The latest UTC day on which a fact was served or missed. */
export function lastDayOfUse(ledger: Database): string | undefined {
  return ledger.column<string>('SELECT day FROM fact_tallies ORDER BY day DESC LIMIT 1')[0];
}

/** Past this many deliveries, the latest receipts hold a page of them sooner than all of them can be sorted. */
const OFTEN_SERVED = 2000;

const ALL_DELIVERIES = `revisions JOIN deliveries ON fact_id = revisions.id JOIN receipts ON receipts.id = receipt_id
  WHERE key = @key`;
const LATEST_DELIVERIES = `receipts CROSS JOIN deliveries ON receipt_id = receipts.id
  WHERE fact_id IN (SELECT id FROM revisions WHERE key = @key)
    AND served_at < (SELECT date(max(day), '+1 day') FROM revisions JOIN fact_tallies ON fact_id = id WHERE key = @key)`;

export function deliveriesOfKey(
  ledger: Database,
  key: string,
  served: number,
  { limit, offset }: FactQuery,
): FactDelivery[] {
  const rows = ledger.all<
    Pick<FactDelivery, 'receipt_id' | 'fact_id' | 'request' | 'author' | 'served_at' | 'verdict'> & { ranking: string }
  >(
    `SELECT receipt_id, fact_id, request, author, served_at, verdict, ranking
     FROM ${served > OFTEN_SERVED ? LATEST_DELIVERIES : ALL_DELIVERIES}
     ORDER BY served_at DESC, receipts.rowid DESC LIMIT @limit OFFSET @offset`,
    { key, limit, offset },
  );
  return rows.map(({ ranking, ...row }) => {
    const { score, reason_codes, matched } = rankingFrom(ranking);
    return { ...row, score, reason_codes, matched, evidence: evidenceFor(ledger, row.receipt_id, row.fact_id) };
  });
}

/** Each wording that was served, the latest first. */
export function wordingsOfKey(
  ledger: Database,
  key: string,
): (RevisionRow & { first_seen_at: string; leaves_trace: number; served: number; used: number })[] {
  return ledger.all(
    `SELECT ${REVISION_COLUMNS}, first_seen_at, leaves_trace, total(served) AS served, total(used) AS used,
       coalesce((SELECT line FROM deliveries WHERE fact_id = revisions.id ORDER BY rowid DESC), 1) AS line
     FROM revisions LEFT JOIN fact_tallies ON fact_id = id WHERE key = ? GROUP BY id ORDER BY first_seen_at DESC`,
    key,
  );
}
