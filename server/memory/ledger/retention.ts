import type { Database } from '#platform/sqlite';
import { daysAgo, now } from '#platform/time';
import type { Config } from '../workspace/config';

const CHECK_EVERY_DAYS = 1 / 24;
/** Room for the write-ahead log, which counts towards the cap, and for the writes until the next check. */
const SHARE_FOR_PAGES = 0.7;
const ROWS_DROPPED_AT_ONCE = 200;

function usedBytes(ledger: Database): number {
  const pages = ledger.number('PRAGMA page_count') - ledger.number('PRAGMA freelist_count');
  return pages * ledger.number('PRAGMA page_size');
}

function dropExpired(ledger: Database, config: Config): void {
  const cutoff = daysAgo(config.get('retention.sessions'));
  ledger.run('DELETE FROM sessions WHERE last_seen_at < ?', cutoff);
  ledger.run('DELETE FROM receipts WHERE served_at < ?', cutoff);
  ledger.run('DELETE FROM events WHERE at < ?', cutoff);
}

/** Drops the oldest activity, whichever table holds it. False when there is none left. */
function dropOldest(ledger: Database): boolean {
  const oldest = 'SELECT at FROM events UNION ALL SELECT served_at FROM receipts ORDER BY 1 LIMIT ?';
  const cutoff = ledger.column<string>(oldest, ROWS_DROPPED_AT_ONCE).at(-1);
  if (cutoff === undefined) return false;
  ledger.run('DELETE FROM events WHERE at <= ?', cutoff);
  ledger.run('DELETE FROM receipts WHERE served_at <= ?', cutoff);
  ledger.run('DELETE FROM sessions WHERE last_seen_at <= ?', cutoff);
  dropUnusedRevisions(ledger);
  return true;
}

function dropUnusedRevisions(ledger: Database): void {
  ledger.run(`DELETE FROM revisions WHERE NOT EXISTS (SELECT 1 FROM deliveries WHERE fact_id = revisions.id)
    AND NOT EXISTS (SELECT 1 FROM misses WHERE fact_id = revisions.id)`);
}

function capBytes(config: Config): number {
  return config.get('retention.max_size_mb') * 2 ** 20 * SHARE_FOR_PAGES;
}

/** Removes what is past its age or the size cap, and gives the space back to the disk. */
export function applyRetention(ledger: Database, config: Config): void {
  ledger.write(() => {
    dropExpired(ledger, config);
    dropUnusedRevisions(ledger);
    if (usedBytes(ledger) > capBytes(config)) {
      while (usedBytes(ledger) > capBytes(config) * 0.8 && dropOldest(ledger));
    }
    ledger.run("INSERT OR REPLACE INTO meta VALUES ('retention_at', ?)", now());
  });
  if (ledger.number('PRAGMA freelist_count') > 0)
    ledger.exec('PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)');
}

/** Cheap enough to call before every write. */
export function applyRetentionIfDue(ledger: Database, config: Config): void {
  const [last = ''] = ledger.column<string>("SELECT value FROM meta WHERE key = 'retention_at'");
  if (last < daysAgo(CHECK_EVERY_DAYS) || usedBytes(ledger) > capBytes(config)) applyRetention(ledger, config);
}
