import type { Database } from '#platform/sqlite';
import type { TeamStatus } from '#shared/team';
import { readLedgerMeta, writeLedgerMeta } from '../meta';

/** What the last sync left to say. */
export type SyncState = Pick<TeamStatus, 'remote' | 'person' | 'synced_at' | 'error' | 'held_back'>;

export function readSyncState(ledger: Database): SyncState | null {
  return readLedgerMeta<SyncState | null>(ledger, 'team') ?? null;
}

export function updateSyncState(ledger: Database, change: Partial<SyncState> | null): void {
  const empty: SyncState = { remote: null, person: null, synced_at: null, error: null, held_back: [] };
  writeLedgerMeta(ledger, 'team', change && { ...empty, ...readSyncState(ledger), ...change });
}

/** In SQL, who a session of this clone belongs to when git had no name for them. */
export const OWN_PERSON = "(SELECT value ->> 'person' FROM meta WHERE key = 'team')";

function bytesInUse(ledger: Database): number {
  const pages = ledger.number('PRAGMA page_count') - ledger.number('PRAGMA freelist_count');
  return pages * ledger.number('PRAGMA page_size');
}

/** Without what teammates shared, so that a large team never costs this clone its own sessions. */
export function ownBytes(ledger: Database): number {
  return bytesInUse(ledger) - (readLedgerMeta<number>(ledger, 'team_bytes') ?? 0);
}

/** A transaction on the team's tables, which keeps count of the room that they take. */
export function writeTeam(ledger: Database, work: () => void): void {
  ledger.write(() => {
    const own = ownBytes(ledger);
    work();
    writeLedgerMeta(ledger, 'team_bytes', Math.max(0, bytesInUse(ledger) - own));
  });
}
