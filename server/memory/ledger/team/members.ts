import type { Database } from '#platform/sqlite';
import type { TeamStatus } from '#shared/team';
import type { MemberFile } from '#shared/team-snapshot';
import { OWN_PERSON } from './state';

export type Member = TeamStatus['members'][number] & { seen: string | null };

export function teamMembers(ledger: Database): Member[] {
  return ledger.all('SELECT * FROM team_members ORDER BY person IS NULL, person COLLATE NOCASE, id');
}

export function hasTeam(ledger: Database): boolean {
  return ledger.number('SELECT 1 FROM team_members LIMIT 1') === 1;
}

/** Adds it if it is new. What is not given stays as it was. */
export function updateMember(ledger: Database, id: string, change: Partial<Omit<Member, 'id'>>): void {
  ledger.insert('team_members', { id }, true);
  const assignments = Object.keys(change).map((column) => `${column} = @${column}`);
  ledger.run(`UPDATE team_members SET ${assignments.join(', ')} WHERE id = @id`, { ...change, id });
}

export function setSuccessors(ledger: Database, member: string, successors: MemberFile['successors']): void {
  ledger.run('DELETE FROM team_successors WHERE member = ?', member);
  for (const each of successors) ledger.insert('team_successors', { member, ...each }, true);
}

/** Call it once the member's files are gone. */
export function removeMember(ledger: Database, id: string): void {
  setSuccessors(ledger, id, []);
  ledger.run('DELETE FROM team_members WHERE id = ?', id);
}

/** By name. */
export function peopleWithSessions(ledger: Database): string[] {
  return ledger.column(
    `SELECT person FROM (SELECT coalesce(person, ${OWN_PERSON}) AS person FROM sessions
       UNION SELECT coalesce(person, ${OWN_PERSON}) FROM expired_sessions
       UNION SELECT person FROM team_members WHERE EXISTS (SELECT 1 FROM team_sessions WHERE member = team_members.id))
     WHERE person NOT NULL ORDER BY person COLLATE NOCASE`,
  );
}

/** The keys that teammates' sessions reached or were judged by. */
export const TEAM_KEYS =
  "SELECT DISTINCT key FROM team_mark_tallies WHERE kind = 'used' UNION SELECT DISTINCT key FROM team_outcome_tallies";

/** Of those, the ones that no member has found to be removed. */
export function teamKeysInUse(ledger: Database): string[] {
  return ledger.column(`${TEAM_KEYS} EXCEPT SELECT key FROM team_successors WHERE successor IS NULL`);
}
