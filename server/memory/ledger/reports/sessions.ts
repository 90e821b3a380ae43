import { fromStored, type Database } from '#platform/sqlite';
import { searchFor, type WordSearch } from '#platform/sqlite-search';
import type { Session, SessionDetail, SessionList, SessionsQuery, SessionSummary } from '#shared/sessions';
import { VIA_HOST } from '#shared/vocabulary';
import { METRIC_SUMS, toMetrics, type MetricSums } from '../metrics';
import { liveSince, requireSession } from '../sessions';
import { findTeamSession, sharedRecordsOf, withSharedMetrics } from '../team/sessions';
import { breakers } from './outcomes';
import { COUNTED, SESSION_IN_SPAN, SESSIONS, spanOf, teamInSpan, valuesOf, type Counted, type Span } from './span';
import { EVENT_COUNTS, timelineOf, type EventCounts } from './timeline';

function withMetrics(ledger: Database, session: Session): SessionSummary {
  const metrics = toMetrics(
    ledger.get<MetricSums>(`SELECT ${METRIC_SUMS} FROM receipts WHERE session_id = ?`, session.id),
  );
  const counts = ledger.get<EventCounts>(`SELECT ${EVENT_COUNTS} FROM events WHERE session_id = ?`, session.id);
  const { prompt_count = 0, tool_call_count = 0, failure_count = 0 } = counts ?? {};
  const figures = { request_count: metrics.receipts, prompt_count, tool_call_count, failure_count, metrics };
  return { ...session, from_teammate: false, ...figures };
}

/** This clone's, or else teammates'. */
function summariesOf(ledger: Database, ids: string[]): (id: string) => SessionSummary {
  const others = ids.filter((id) => !ledger.number('SELECT 1 FROM sessions WHERE id = ?', id));
  const records = sharedRecordsOf(ledger, others);
  return (id) => {
    const shared = records.get(id);
    const session = shared && findTeamSession(ledger, id);
    return session ? withSharedMetrics(session, shared) : withMetrics(ledger, requireSession(ledger, id));
  };
}

type Sessions = Omit<SessionList, 'sessions'> & { sessions: SessionSummary[] };

export function agentsOfSessions(ledger: Database): string[] {
  return ledger.column(
    `SELECT agent_id FROM sessions WHERE agent_id NOT NULL
     UNION SELECT agent FROM team_mark_tallies WHERE kind = 'sessions' AND agent != '' ORDER BY 1 LIMIT 100`,
  );
}

/** A session that was imported has prompts and no packs, and one that only asks for packs has no prompts. */
function holdsWords({ foundIn }: WordSearch): [own: string, team: string] {
  const prompts = `SELECT session_id FROM events INDEXED BY events_prompts
    WHERE kind = 'prompt' AND ${foundIn("coalesce(payload ->> 'text', summary)")}`;
  const requests = `SELECT session_id FROM receipts NOT INDEXED WHERE via != '${VIA_HOST}' AND ${foundIn('request')}`;
  return [`(${foundIn('id', 'branch', 'title')} OR id IN (${prompts} UNION ALL ${requests}))`, foundIn('id', 'branch')];
}

/** The conditions of a query on this clone's sessions, and on teammates'. */
function conditionsOf({ status, broken }: SessionsQuery, span: Span, search: WordSearch | null): string[] {
  const [ownBreakers, teamBreakers] = breakers(span);
  const isLive = `${status === 'active' ? '' : 'NOT '}(state = 'active' AND last_seen_at >= @live)`;
  const conditions = [
    [SESSION_IN_SPAN, `state != 'expired' AND ${teamInSpan(span)}`],
    status && [isLive, isLive],
    broken && [`id IN (${ownBreakers})`, `row IN (${teamBreakers})`],
    search && holdsWords(search),
  ].filter((pair) => Array.isArray(pair));
  return [conditions.map(([own]) => own).join(' AND '), conditions.map(([, team]) => team).join(' AND ')];
}

/** Newest first. Only the `rules` can have been broken. */
export function listSessions(ledger: Database, query: SessionsQuery, rules: Counted[] = []): Sessions {
  const [span, search] = [spanOf(query, rules), searchFor(ledger, query.text)];
  const { limit, offset } = query;
  const values = { ...valuesOf(span), ...search?.values, live: liveSince(), limit, offset };
  const [isOwn, isTeams] = conditionsOf(query, span, search);
  const found = (columns: string, and = 'true'): string => `SELECT ${columns} FROM ${SESSIONS} WHERE ${isOwn} AND ${and}
    UNION ALL SELECT ${columns} FROM team_sessions WHERE ${isTeams} AND ${and}`;
  // An index answers each of the three questions below. A search, or the list of breaks, is gone through once for all.
  const isCostly = search !== null || query.broken === true;
  const among = isCostly
    ? (columns: string, and = 'true'): string => `SELECT ${columns} FROM found WHERE ${and}`
    : found;
  const count = (and?: string): string => `(SELECT sum(part) FROM (${among('count(*) AS part', and)}))`;
  const sql = `${COUNTED}, found AS MATERIALIZED (${found('id, started_at, row')})
    SELECT (SELECT json_group_array(id ORDER BY started_at DESC, row DESC)
        FROM (${among('id, started_at, row')} ORDER BY 2 DESC, 3 DESC LIMIT @limit OFFSET @offset)),
      ${count()}, ${count("id GLOB 'rcpt_*'")}`;
  const [[page, total, lone_packs] = ['[]', 0, 0]] = ledger.tuples<[string, number, number]>(sql, values);
  const ids = fromStored<string[]>(page);
  return { sessions: ids.map(summariesOf(ledger, ids)), total, lone_packs, agents: agentsOfSessions(ledger) };
}

/** With its events, oldest first. A teammate's has none. */
export function showSession(ledger: Database, id: string, hasPayloads = true): SessionDetail {
  return { ...summariesOf(ledger, [id])(id), events: timelineOf(ledger, id, hasPayloads) };
}
