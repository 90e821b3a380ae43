import { fromStored, type Database } from '#platform/sqlite';
import type { Decision, ReviewFile } from '#shared/team-review';

export const REVIEW_FILE = 'review.json';

/** A decision with its maker. This clone's have no `member`, since it may not have joined yet. */
export interface Standing extends Decision {
  member: string | null;
  person: string;
}

/** A proposal or a proposed check that the team knows of. */
export interface Followed {
  id: string;
  /** Who offered it. Null for this clone. */
  member: string | null;
  /** A hash of a teammate's offer. */
  mark: string;
  /** By change, the decision that its row shows. Null while there is none. */
  standing: Record<string, Standing | null>;
  /** By change, the latest that was made here. */
  own: Record<string, Decision>;
}

export interface MemberReview extends ReviewFile {
  member: string;
  person: string;
}

export function reviewsOfMembers(ledger: Database): MemberReview[] {
  const sql = `SELECT member, person, content FROM team_members JOIN team_files ON member = id
    WHERE name = '${REVIEW_FILE}' AND person NOT NULL ORDER BY member`;
  return ledger
    .tuples<[string, string, string]>(sql)
    .map(([member, person, content]) => ({ ...fromStored<ReviewFile>(content), member, person }));
}

export function followedProposals(ledger: Database): Followed[] {
  return ledger
    .tuples<[string, string | null, string]>('SELECT id, member, state FROM team_proposals ORDER BY rowid')
    .map(([id, member, state]) => ({ ...fromStored<Omit<Followed, 'id' | 'member'>>(state), id, member }));
}

/** It writes only what differs, since every write wakes the dashboard. */
export function saveFollowed(ledger: Database, { id, member, ...state }: Followed): void {
  const sql = `INSERT INTO team_proposals VALUES (?, ?, ?)
    ON CONFLICT DO UPDATE SET state = excluded.state WHERE state != excluded.state`;
  ledger.run(sql, id, member, JSON.stringify(state));
}

export function isProposalKnown(ledger: Database, id: string): boolean {
  return (
    ledger.number('SELECT 1 FROM proposals WHERE id = @id UNION SELECT 1 FROM check_proposals WHERE id = @id', { id }) >
    0
  );
}

export function removeFollowed(ledger: Database, id: string): void {
  for (const table of ['team_proposals', 'proposals', 'check_proposals'])
    ledger.run(`DELETE FROM ${table} WHERE id = ?`, id);
}

/** The id under which this clone has that member's session, if it has. */
export function sessionOfMember(ledger: Database, member: string, id: string): string | null {
  const sql =
    "SELECT id FROM team_sessions WHERE id IN (@id, @id || '@' || substr(@member, 1, 6)) AND member = @member";
  return ledger.column<string>(sql, { member, id })[0] ?? null;
}
