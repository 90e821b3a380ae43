import { groupBy, memoized, sumBy, unique } from '#platform/collections';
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
  facts: () => DeliveredFact[];
}

function factsDelivered({ facts, lists }: StoredFacts, { loaded, sent, evidence }: Detail): DeliveredFact[] {
  const kinds = groupBy(evidence, ([fact]) => fact);
  const delivered = (list: number, via: DeliveredFact['via']): DeliveredFact[] =>
    (lists[list] ?? [])
      .map((place) => {
        const fact = facts[place];
        if (!fact) return null;
        const [{ key, id, tokens, leaves_trace }, signs] = [fact, kinds.get(place)];
        return { key, id, tokens, leaves_trace, via, evidence: signs ? unique(signs.map(([, kind]) => kind)) : [] };
      })
      .filter((fact) => fact !== null);
  return [...delivered(loaded, 'host'), ...delivered(sent, 'ctxkit')];
}

/** Of those among these sessions that are teammates'. */
export function sharedRecordsOf(ledger: Database, ids: string[]): Map<string, SharedRecord> {
  const sql = `SELECT id, session, file, json_extract(detail, '$.counts', '$.commits')
    FROM team_sessions CROSS JOIN team_details ON session = row WHERE id IN ${LIST}`;
  const factsOfFile = memoized((file) =>
    ledger.column<string>('SELECT content FROM team_files WHERE row = ?', file).map(fromStored<StoredFacts>),
  );
  const factsOf = (session: number, file: number): DeliveredFact[] => {
    const [stored] = factsOfFile(String(file));
    const [detail] = ledger.column<string>('SELECT detail FROM team_details WHERE session = ?', session);
    return stored && detail ? factsDelivered(stored, fromStored<Detail>(detail)) : [];
  };
  const rows = ledger.tuples<[string, number, number, string]>(sql, JSON.stringify(ids));
  return new Map(
    rows.map(([id, session, file, brief]) => {
      const [counts, commits] = fromStored<[Detail['counts'], Detail['commits']]>(brief);
      let facts: DeliveredFact[] | undefined;
      return [id, { counts, commits, facts: () => (facts ??= factsOf(session, file)) }];
    }),
  );
}

/** Its figures count each shared fact once. */
export function withSharedMetrics(session: Session, shared: SharedRecord): SessionSummary {
  const [{ counts }, facts] = [shared, shared.facts()];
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
