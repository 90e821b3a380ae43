import type { Database } from '#platform/sqlite';
import type { FactUsage } from '#shared/facts';

export interface KeyUsage extends FactUsage {
  key: string;
}

/** Deliveries and misses by fact key, across its revisions. `condition` selects among them. */
function usageSql(condition: string): string {
  return `
    SELECT key, total(served) AS served, total(used) AS used, total(missed) AS missed,
      total(verdict = 'helpful') AS helpful, total(verdict = 'harmful') AS harmful,
      total(tokens * (served - used)) AS unused_tokens
    FROM (
      SELECT fact_id, served_at AS at, 1 AS served, used, 0 AS missed, verdict FROM receipts JOIN deliveries ON receipt_id = id
      UNION ALL SELECT fact_id, at, 0, 0, 1, NULL FROM misses
    ) JOIN revisions ON id = fact_id WHERE ${condition} GROUP BY key`;
}

export function usageSince(ledger: Database, since: string): KeyUsage[] {
  return ledger.all<KeyUsage>(usageSql('at >= ?'), since);
}

export function usageOfKey(ledger: Database, key: string): FactUsage {
  const none = { key, served: 0, used: 0, missed: 0, helpful: 0, harmful: 0, unused_tokens: 0 };
  const { key: _key, ...usage } = ledger.get<KeyUsage>(usageSql('key = ?'), key) ?? none;
  return usage;
}
