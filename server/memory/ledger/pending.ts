import type { Database } from '#platform/sqlite';

/** The condition for a proposal that still waits for a person. */
export const IS_PENDING = "status IN ('proposed', 'approved', 'conflicted')";

export interface PendingProposal {
  id: string;
  ctx_path: string;
  title: string;
}

/** Oldest first. This module stays free of parsers, so that a hook can afford it. */
export function pendingProposalsOf(ledger: Database, sessionId: string): PendingProposal[] {
  const sql = `SELECT id, ctx_path, title FROM proposals WHERE session_id = ? AND ${IS_PENDING} ORDER BY rowid`;
  return ledger.all<PendingProposal>(sql, sessionId);
}
