import { sumBy, unique } from '#platform/collections';
import { fromStored, LIST, type Database } from '#platform/sqlite';
import { PULL_REQUEST_LIMITS } from '#shared/limits/pull-request';
import type { Session, SessionSummary } from '#shared/sessions';
import type { SharedFact } from '#shared/team-snapshot';
import type { EvidenceKind } from '#shared/vocabulary';
import { toMetrics } from '../metrics';
import { withStatusNow } from '../sessions';
import type { Detail, StoredFacts } from './files';

/** From `team_sessions`, these columns make a `Session`. */
const COLUMNS = `id, NULL AS title, '' AS repo_path, '' AS working_dir, branch, agent AS agent_id, NULL AS agent_config,
  (SELECT person FROM team_members WHERE id = member) AS person, member AS clone,
  iif(state = 'active', 'active', 'completed') AS status, started_at, last_seen_at,
  iif(state = 'active', NULL, last_seen_at) AS ended_at, imported_at`;

export function findTeamSession(ledger: Database, id: string): Session | undefined {
  return ledger.all<Session>(`SELECT ${COLUMNS} FROM team_sessions WHERE id = ?`, id).map(withStatusNow)[0];
}

/** The latest of those that worked on one of these branches or made one of these commits, and went on until `since`. */
export function teamSessionsLinkedTo(ledger: Database, names: string[], since = ''): string[] {
  const sql = `SELECT DISTINCT id FROM team_links CROSS JOIN team_sessions ON row = session
    WHERE name IN ${LIST} AND last_seen_at >= ? ORDER BY last_seen_at DESC LIMIT ?`;
  return ledger.column(sql, JSON.stringify(names), since, 2 * PULL_REQUEST_LIMITS.pullRequestSessions);
}

export interface DeliveredFact extends SharedFact {
  via: 'host' | 'ctxkit';
  evidence: EvidenceKind[];
}

export interface SharedRecord extends Pick<Detail, 'counts' | 'commits'> {
  facts: DeliveredFact[];
}

/** Undefined for a session that is no teammate's. */
export function sharedRecordOf(ledger: Database, id: string): SharedRecord | undefined {
  const row = ledger.get<{ detail: string; facts: string }>(
    `SELECT detail, content AS facts FROM team_sessions JOIN team_details ON session = team_sessions.row
     JOIN team_files ON team_files.row = file WHERE id = ?`,
    id,
  );
  if (!row) return undefined;
  const { counts, commits, loaded, sent, evidence } = fromStored<Detail>(row.detail);
  const { facts, lists } = fromStored<StoredFacts>(row.facts);
  const kinds = new Map<number, EvidenceKind[]>();
  for (const [fact, kind] of evidence) kinds.set(fact, unique([...(kinds.get(fact) ?? []), kind]));
  const delivered = (list: number, via: DeliveredFact['via']): DeliveredFact[] =>
    (lists[list] ?? []).flatMap((place) => {
      const fact = facts[place];
      return fact ? { ...fact, via, evidence: kinds.get(place) ?? [] } : [];
    });
  return { counts, commits, facts: [...delivered(loaded, 'host'), ...delivered(sent, 'ctxkit')] };
}

/** Its figures count each shared fact once. */
export function withSharedMetrics(session: Session, { counts, facts }: SharedRecord): SessionSummary {
  const tokens = (among: DeliveredFact[]): number => sumBy(among, (fact) => fact.tokens);
  const having = (kind: EvidenceKind): number => facts.filter(({ evidence }) => evidence.includes(kind)).length;
  const used = facts.filter(({ evidence }) => evidence.length > 0);
  const untold = facts.filter(({ evidence, leaves_trace }) => evidence.length === 0 && !leaves_trace);
  return {
    ...session,
    from_teammate: true,
    request_count: counts.receipts,
    prompt_count: counts.prompts,
    tool_call_count: counts.tool_calls,
    failure_count: counts.failures,
    metrics: toMetrics({
      receipts: counts.receipts,
      served_facts: facts.length,
      used_facts: used.length,
      cited_facts: having('cited'),
      touch_facts: having('touched'),
      edit_facts: having('edited'),
      ran_facts: having('ran'),
      served_tokens: tokens(facts),
      used_tokens: tokens(used),
      untold_facts: untold.length,
      untold_tokens: tokens(untold),
    }),
  };
}
