import { holding, type Database } from '#platform/sqlite';
import type { Session, SessionDetail, SessionList, SessionsQuery, SessionSummary } from '#shared/sessions';
import { METRIC_SUMS, toMetrics, type MetricSums } from '../metrics';
import { liveSince, requireSession } from '../sessions';
import { findTeamSession, sharedRecordOf, withSharedMetrics } from '../team/sessions';
import { breakers } from './outcomes';
import { COUNTED, IN_SPAN, spanOf, teamInSpan, valuesOf, type Counted, type Span } from './span';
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

/** This clone's, or else a teammate's. */
function summaryOf(ledger: Database, id: string): SessionSummary {
  const session = ledger.number('SELECT 1 FROM sessions WHERE id = ?', id) ? undefined : findTeamSession(ledger, id);
  const shared = session && sharedRecordOf(ledger, id);
  return shared ? withSharedMetrics(session, shared) : withMetrics(ledger, requireSession(ledger, id));
}

type Sessions = Omit<SessionList, 'sessions'> & { sessions: SessionSummary[] };

export function agentsOfSessions(ledger: Database): string[] {
  return ledger.column(
    `SELECT agent_id FROM sessions WHERE agent_id NOT NULL
     UNION SELECT agent FROM team_mark_tallies WHERE kind = 'sessions' AND agent != '' ORDER BY 1 LIMIT 100`,
  );
}

const HOLDS = "LIKE @text ESCAPE '\\'";

/** The conditions of a query on this clone's sessions, and on teammates'. */
function conditionsOf({ status, text, broken }: SessionsQuery, span: Span): [own: string, team: string] {
  const [ownBreakers, teamBreakers] = breakers(span);
  const isLive = `${status === 'active' ? '' : 'NOT '}(state = 'active' AND last_seen_at >= @live)`;
  const named = `id || ' ' || coalesce(branch, '')`;
  const conditions = [
    [IN_SPAN, `state != 'expired' AND ${teamInSpan(span)}`],
    status && [isLive, isLive],
    broken && [`id IN (${ownBreakers})`, `row IN (${teamBreakers})`],
    text !== undefined && [
      `(${named} || ' ' || coalesce(title, '') ${HOLDS} OR id IN (SELECT session_id FROM receipts NOT INDEXED WHERE request ${HOLDS}))`,
      `${named} ${HOLDS}`,
    ],
  ].filter((pair) => Array.isArray(pair));
  return [conditions.map(([own]) => own).join(' AND '), conditions.map(([, team]) => team).join(' AND ')];
}

/** Newest first. Only the `rules` can have been broken. */
export function listSessions(ledger: Database, query: SessionsQuery, rules: Counted[] = []): Sessions {
  const span = spanOf(query, rules);
  const { limit, offset } = query;
  const values = { ...valuesOf(span), live: liveSince(), text: holding(query.text) ?? null, limit, offset };
  const [isOwn, isTeams] = conditionsOf(query, span);
  const own = `FROM (SELECT *, rowid AS row, id AS session_id, agent_id AS agent, last_seen_at AS at, status AS state
    FROM sessions) WHERE ${isOwn}`;
  const team = `FROM team_sessions WHERE ${isTeams}`;
  const ids = ledger.column<string>(
    `${COUNTED} SELECT id, started_at, row ${own} UNION ALL SELECT id, started_at, row ${team}
     ORDER BY 2 DESC, 3 DESC LIMIT @limit OFFSET @offset`,
    values,
  );
  return {
    sessions: ids.map((id) => summaryOf(ledger, id)),
    total: ledger.number(`${COUNTED} SELECT (SELECT count(*) ${own}) + (SELECT count(*) ${team})`, values),
    agents: agentsOfSessions(ledger),
  };
}

/** With its latest events, oldest first. A teammate's has none. */
export function showSession(ledger: Database, id: string): SessionDetail {
  return { ...summaryOf(ledger, id), events: timelineOf(ledger, id) };
}
