import { groupBy, sumBy, unique } from '#platform/collections';
import { fromStored, LIST, type Database } from '#platform/sqlite';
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

/** Those that worked on one of these branches or made one of these commits, and went on until `since`. */
export function teamSessionsLinkedTo(ledger: Database, names: string[], since = ''): Session[] {
  const sql = `SELECT ${COLUMNS} FROM team_sessions
    WHERE row IN (SELECT session FROM team_links WHERE name IN ${LIST}) AND last_seen_at >= ?`;
  return ledger.all<Session>(sql, JSON.stringify(names), since).map(withStatusNow);
}

export interface DeliveredFact extends SharedFact {
  via: 'host' | 'ctxkit';
  evidence: EvidenceKind[];
}

export interface SharedRecord extends Pick<Detail, 'counts' | 'commits'> {
  /** Read when first asked for, as a pull request weighs more sessions than it describes. */
  readonly facts: DeliveredFact[];
}

function factsDelivered(ledger: Database, file: number, { loaded, sent, evidence }: Detail): DeliveredFact[] {
  const stored = ledger.column<string>('SELECT content FROM team_files WHERE row = ?', file);
  const kinds = groupBy(evidence, ([fact]) => fact);
  return stored.map(fromStored<StoredFacts>).flatMap(({ facts, lists }) => {
    const delivered = (list: number, via: DeliveredFact['via']): DeliveredFact[] =>
      (lists[list] ?? []).flatMap((place) => {
        const fact = facts[place];
        if (!fact) return [];
        const [{ key, id, tokens, leaves_trace }, signs] = [fact, kinds.get(place)];
        return { key, id, tokens, leaves_trace, via, evidence: signs ? unique(signs.map(([, kind]) => kind)) : [] };
      });
    return [...delivered(loaded, 'host'), ...delivered(sent, 'ctxkit')];
  });
}

/** Undefined for a session that is no teammate's. */
export function sharedRecordOf(ledger: Database, id: string): SharedRecord | undefined {
  const sql = 'SELECT detail, file FROM team_sessions JOIN team_details ON session = row WHERE id = ?';
  const row = ledger.get<{ detail: string; file: number }>(sql, id);
  if (!row) return undefined;
  const detail = fromStored<Detail>(row.detail);
  let facts: DeliveredFact[] | undefined;
  return {
    counts: detail.counts,
    commits: detail.commits,
    get facts() {
      return (facts ??= factsDelivered(ledger, row.file, detail));
    },
  };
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
