import { newId } from '#platform/ids';
import { sanitize } from '#platform/secrets';
import { fromStored, whereGiven, type Database } from '#platform/sqlite';
import { now, parseSince, parseUntil } from '#platform/time';
import type { Data } from '#platform/yaml/data';
import type { AuditEntry, AuditLog, AuditQuery } from '#shared/history';
import { LIMITS } from '#shared/limits';

export const USER = 'user';

/** A row for the audit table. What is left out is a person's doing, or does not apply. */
export function auditRow(entry: Pick<AuditEntry, 'ctx_path' | 'change_type'> & Partial<AuditEntry>): AuditEntry {
  return {
    id: newId('aud'),
    initiated_by: USER,
    approved_by: USER,
    session_id: null,
    proposal_id: null,
    conflict_id: null,
    revision_id: null,
    undoes: null,
    created_at: now(),
    ...entry,
    reason: sanitize(entry.reason ?? '', 1000),
    diff_content: sanitize(entry.diff_content ?? '', LIMITS.auditDiffCharacters),
  };
}

export function pageOfAudit(ledger: Database, { path, from, to, limit, offset }: AuditQuery): AuditLog {
  const [where, ...values] = whereGiven([
    ['ctx_path = ?', path],
    ['created_at >= ?', from && parseSince(from)],
    ['created_at <= ?', to && parseUntil(to)],
  ]);
  const page = `SELECT * FROM audit ${where} ORDER BY created_at DESC, rowid DESC LIMIT ? OFFSET ?`;
  return {
    entries: ledger.all(page, ...values, limit, offset),
    total: ledger.number(`SELECT count(*) FROM audit ${where}`, ...values),
  };
}

export function diffOfRevision(ledger: Database, revision: string | null): string {
  return ledger.column<string>('SELECT diff_content FROM audit WHERE revision_id = ?', revision)[0] ?? '';
}

/** The changes to a file of `.ctxl` that have not been undone, newest first. */
export function standingConfigChanges(ledger: Database, path: string): AuditEntry[] {
  const stands = 'undoes IS NULL AND id NOT IN (SELECT undoes FROM audit WHERE undoes IS NOT NULL)';
  const where = `ctx_path = ? AND change_type = 'config' AND ${stands}`;
  return ledger.all(`SELECT * FROM audit WHERE ${where} ORDER BY created_at DESC, rowid DESC`, path);
}

export function isUndone(ledger: Database, revision: string): boolean {
  return ledger.number('SELECT 1 FROM audit WHERE undoes = ?', revision) === 1;
}

export interface Snapshot {
  worktree: string;
  ctx_path: string;
  version: number;
  text_before: string;
  text_after: string;
  /** 1 when the revision made the file. */
  is_new: number;
  /** For a rule file, which holds no history of its own: the revision's record, as JSON. */
  entry: string | null;
}

export function snapshotsOf(ledger: Database, revision: string): Snapshot[] {
  return ledger.all<Snapshot>('SELECT * FROM snapshots WHERE revision_id = ? ORDER BY rowid', revision);
}

/** The records of the revisions of rule files, once for each checkout that got them. */
export function ruleFileRecords(ledger: Database, path: string | null = null): { path: string; record: Data }[] {
  const sql = 'SELECT ctx_path, entry FROM snapshots WHERE entry IS NOT NULL AND ctx_path = coalesce(?, ctx_path)';
  return ledger.tuples<[string, string]>(sql, path).map(([file, entry]) => ({ path: file, record: fromStored(entry) }));
}

export function hasSnapshots(ledger: Database, path: string): boolean {
  return ledger.number('SELECT 1 FROM snapshots WHERE ctx_path = ?', path) === 1;
}

/** Newest first, and without the undos. */
export function revisionsWritten(ledger: Database): { id: string; worktree: string; path: string }[] {
  return ledger.all(`SELECT revision_id AS id, worktree, snapshots.ctx_path AS path FROM snapshots JOIN audit USING (revision_id)
    WHERE change_type != 'undo' ORDER BY snapshots.created_at DESC, snapshots.rowid DESC`);
}
