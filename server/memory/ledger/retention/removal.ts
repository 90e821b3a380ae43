import type { Database } from '#platform/sqlite';
import { ownBytes } from '../team/state';
import { cutoffFor, isOlder, trueTime, type Clock } from './clock';
import type { TermKey, Terms } from './terms';

/** Room for the write-ahead log, which counts towards the cap, and for the writes until the next check. */
const SHARE_FOR_PAGES = 0.7;
/** A hook runs one round, and holds the write lock for it. After a long absence, several hooks share the work. */
const ROWS_IN_ROUND = 1600;
/** A session seen within this time may go on, unless its agent said that it had ended. */
const LIVE_DAYS = 1;

interface Aging {
  table: string;
  time: string;
  key: TermKey;
  only?: string;
  /** A later time that counts instead, in the rows that have one. */
  renewed?: string;
}

/** Only proposals that reached a file are dropped. A rejection is kept so that the fact is not proposed again. */
const CHANGES: Aging[] = [
  { table: 'audit', time: 'created_at', key: 'retention.audit_log' },
  { table: 'outcomes', time: 'recorded_at', key: 'retention.history' },
  { table: 'reminders', time: 'recorded_at', key: 'retention.history' },
  { table: 'check_proposals', time: 'changed_at', key: 'retention.history', only: "status = 'applied'" },
  { table: 'uses', time: 'recorded_at', key: 'retention.history' },
  { table: 'snapshots', time: 'created_at', key: 'retention.history' },
  { table: 'proposals', time: 'resolved_at', key: 'retention.history', only: "status = 'applied'" },
  { table: 'conflicts', time: 'resolved_at', key: 'retention.history', only: "status = 'resolved'" },
];
const SESSIONS: Aging = { table: 'sessions', time: 'last_seen_at', key: 'retention.sessions', renewed: 'imported_at' };

function oldRows({ table, time, only = 'true', renewed }: Aging, clock: Clock): string {
  const isNotRenewed = renewed ? `coalesce(${isOlder(clock, renewed)}, true)` : 'true';
  return `FROM ${table} WHERE ${only} AND ${isOlder(clock, time)} AND ${isNotRenewed}`;
}

/** How many rows of each table are past their age. */
export function countOld(ledger: Database, terms: Terms, clock: Clock): Record<string, number> {
  const count = (aging: Aging): number =>
    ledger.number(`SELECT count(*) ${oldRows(aging, clock)}`, cutoffFor(clock, terms[aging.key]));
  return Object.fromEntries([SESSIONS, ...CHANGES].map((aging) => [aging.table, count(aging)]));
}

export function capBytes(terms: Terms): number {
  return terms['retention.max_size_mb'] * 2 ** 20 * SHARE_FOR_PAGES;
}

export function isOverCap(ledger: Database, terms: Terms): boolean {
  return ownBytes(ledger) > capBytes(terms);
}

/** A session goes whole: its end without its start would say that facts were never served. Returns about how many rows went. */
function dropSession(ledger: Database, id: string | undefined): number {
  if (id === undefined) return 0;
  const rows = ledger.number('SELECT count(*) FROM events WHERE session_id = ?', id) + 1;
  ledger.run('DELETE FROM sessions WHERE id = ?', id);
  return rows;
}

function dropOldSession(ledger: Database, terms: Terms, clock: Clock): number {
  const oldest = `SELECT id ${oldRows(SESSIONS, clock)} ORDER BY last_seen_at LIMIT 1`;
  return dropSession(ledger, ledger.column<string>(oldest, cutoffFor(clock, terms['retention.sessions']))[0]);
}

function dropIdleSession(ledger: Database, clock: Clock): number {
  // A session that only fell silent ends at its last event. So may that of a lone pack, which is named after it.
  const hasEnded = "status != 'active' AND (ended_at != last_seen_at OR id IN (SELECT id FROM receipts))";
  const oldest = `SELECT id FROM sessions WHERE ${isOlder(clock, 'last_seen_at')} OR ${hasEnded}
    ORDER BY ${trueTime(clock, 'last_seen_at')} LIMIT 1`;
  return dropSession(ledger, ledger.column<string>(oldest, cutoffFor(clock, LIVE_DAYS))[0]);
}

function dropUnusedRevisions(ledger: Database): void {
  ledger.run(`DELETE FROM revisions WHERE NOT EXISTS (SELECT 1 FROM deliveries WHERE fact_id = revisions.id)
    AND NOT EXISTS (SELECT 1 FROM misses WHERE fact_id = revisions.id)`);
}

/** The last resort of the size cap: git holds most of what snapshots do. They do not pay for a live session's size. */
function dropOldestSnapshot(ledger: Database, mostBytes: number): number {
  const bytes = ledger.number('SELECT sum(octet_length(text_before) + octet_length(text_after)) FROM snapshots');
  if (bytes < mostBytes / 2) return 0;
  return ledger.run('DELETE FROM snapshots WHERE created_at = (SELECT min(created_at) FROM snapshots)').changes;
}

/** One bounded step, for one transaction. False while there is more to remove. */
export function removeSome(ledger: Database, terms: Terms, clock: Clock, mostBytes: number): boolean {
  const dropForRoom = (): number => {
    if (ownBytes(ledger) <= mostBytes) return 0;
    const rows = dropIdleSession(ledger, clock);
    if (rows > 0) return rows;
    dropUnusedRevisions(ledger);
    return ownBytes(ledger) > mostBytes ? dropOldestSnapshot(ledger, mostBytes) : 0;
  };
  for (const aging of CHANGES) ledger.run(`DELETE ${oldRows(aging, clock)}`, cutoffFor(clock, terms[aging.key]));
  for (let total = 0; total < ROWS_IN_ROUND;) {
    const rows = dropOldSession(ledger, terms, clock) || dropForRoom();
    if (rows === 0) {
      dropUnusedRevisions(ledger);
      ledger.run(
        'DELETE FROM expired_sessions WHERE id NOT IN (SELECT session_id FROM uses UNION SELECT session_id FROM outcomes UNION SELECT session_id FROM reminders)',
      );
      return true;
    }
    total += rows;
  }
  return false;
}
