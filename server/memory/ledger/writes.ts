import { fromStored, type Database } from '#platform/sqlite';
import { noteClock } from './retention/clock';

// The writer's own tables: its journal of writes that have begun, and its lock.

/** A row to insert or, with an `id`, the columns to set in an existing one. */
export interface LedgerWrite {
  table: 'proposals' | 'conflicts' | 'snapshots' | 'audit' | 'check_proposals' | 'successors';
  id?: string;
  row: Record<string, string | number | null>;
}

export interface StagedFile {
  path: string;
  temporary: string;
  /** The hash of what it replaces. */
  replaces: string | null;
}

export interface JournalEntry {
  isStaged: boolean;
  files: StagedFile[];
  records: LedgerWrite[];
}

export function record(ledger: Database, writes: LedgerWrite[]): void {
  noteClock(ledger);
  for (const { table, id, row } of writes) {
    const assignments = Object.keys(row).map((column) => `${column} = ?`);
    // A rule can come back to a wording, and leave it again.
    if (table === 'successors') ledger.run('DELETE FROM successors WHERE key = ?', row.key ?? null);
    if (id === undefined) ledger.insert(table, row);
    else ledger.run(`UPDATE ${table} SET ${assignments.join(', ')} WHERE id = ?`, ...Object.values(row), id);
  }
}

export function readJournal(ledger: Database): JournalEntry[] {
  return ledger
    .tuples<[number, string, string]>('SELECT staged, files, records FROM journal')
    .map(([staged, files, records]) => ({
      isStaged: staged === 1,
      files: fromStored(files),
      records: fromStored(records),
    }));
}

export function writeJournal(ledger: Database, id: string, { isStaged, files, records }: JournalEntry): void {
  const sql = 'INSERT OR REPLACE INTO journal VALUES (?, ?, ?, ?)';
  ledger.run(sql, id, Number(isStaged), JSON.stringify(files), JSON.stringify(records));
}

/** Without an id, all of it. */
export function clearJournal(ledger: Database, id: string | null = null): void {
  ledger.run('DELETE FROM journal WHERE id = coalesce(?, id)', id);
}

/** Who took the write lock last, and until when. */
export function lockHolder(ledger: Database): { holder: string; expires_at: number } | undefined {
  return ledger.get('SELECT holder, expires_at FROM write_lock');
}

export function setLockHolder(ledger: Database, holder: string, expires_at: number): void {
  ledger.run('DELETE FROM write_lock');
  ledger.insert('write_lock', { holder, expires_at });
}
