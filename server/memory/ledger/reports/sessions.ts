import type { Database } from '#platform/sqlite';
import { searchFor, type WordSearch } from '#platform/sqlite-search';
import type { Session, SessionDetail, SessionList, SessionsQuery, SessionSummary } from '#shared/sessions';
import { VIA_HOST } from '#shared/vocabulary';
import { METRIC_SUMS, toMetrics, type MetricSums } from '../metrics';
import { liveSince, requireSession } from '../sessions';
import { findTeamSession, sharedRecordOf, withSharedMetrics } from '../team/sessions';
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

/** A session that was imported has prompts and no packs, and one that only asks for packs has no prompts. */
function holdsWords({ foundIn }: WordSearch): [own: string, team: string] {
  const named = `id || ' ' || coalesce(branch, '')`;
  const prompts = `SELECT session_id FROM events INDEXED BY events_prompts
    WHERE kind = 'prompt' AND ${foundIn("coalesce(payload ->> 'text', summary)")}`;
  const requests = `SELECT session_id FROM receipts NOT INDEXED WHERE via != '${VIA_HOST}' AND ${foundIn('request')}`;
  return [
    `(${foundIn(`${named} || ' ' || coalesce(title, '')`)} OR id IN (${prompts} UNION ALL ${requests}))`,
    foundIn(named),
  ];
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
  const found = `SELECT id, started_at, row FROM ${SESSIONS} WHERE ${isOwn}
    UNION ALL SELECT id, started_at, row FROM team_sessions WHERE ${isTeams}`;
  const ids = ledger.column<string>(`${COUNTED} ${found} ORDER BY 2 DESC, 3 DESC LIMIT @limit OFFSET @offset`, values);
  const counts = `${COUNTED} SELECT count(*), total(id GLOB 'rcpt_*') FROM (${found})`;
  const [[total, lone_packs] = [0, 0]] = ledger.tuples<[number, number]>(counts, values);
  return { sessions: ids.map((id) => summaryOf(ledger, id)), total, lone_packs, agents: agentsOfSessions(ledger) };
}

/** With its events, oldest first. A teammate's has none. */
export function showSession(ledger: Database, id: string, hasPayloads = true): SessionDetail {
  return { ...summaryOf(ledger, id), events: timelineOf(ledger, id, hasPayloads) };
}
