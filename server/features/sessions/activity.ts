import { closeAbandonedSessions } from '#memory/ledger/sessions';
import type { Workspace } from '#memory/workspace';
import { whereGiven } from '#platform/sqlite';
import { parseSince } from '#platform/time';
import type { ActivityEvent, ActivityFeed, ActivityFilter, ActivityQuery, ActivityStats } from '#shared/activity';
import { EVENT_COLUMNS, EVENT_COUNTS, withOutcome } from './timeline';

type Totals = Omit<ActivityStats, `by_${string}`>;

const EVENTS = 'events JOIN sessions ON sessions.id = events.session_id';
const NO_ACTIVITY: Totals = {
  events: 0,
  sessions: 0,
  active_sessions: 0,
  prompt_count: 0,
  tool_call_count: 0,
  failure_count: 0,
};

function parseUntil(text: string): string {
  const time = parseSince(text);
  return /^\d{4}-\d{2}-\d{2}$/.test(text) ? `${time.slice(0, 10)}T23:59:59.999Z` : time;
}

function conditionsOf({ from, to, type, agent, session }: ActivityFilter): [string, ...string[]] {
  return whereGiven([
    ['at >= ?', from === undefined ? undefined : parseSince(from)],
    ['at <= ?', to === undefined ? undefined : parseUntil(to)],
    ['? IN (kind, type)', type],
    ['agent_id = ?', agent],
    ['events.session_id = ?', session],
  ]);
}

/** Events of every session, newest first. */
export function listActivity({ ledger }: Workspace, query: ActivityQuery): ActivityFeed {
  const [where, ...values] = conditionsOf(query);
  const rows = ledger.all<Omit<ActivityEvent, 'failed'>>(
    `SELECT ${EVENT_COLUMNS}, events.session_id, title AS session_title, agent_id
     FROM ${EVENTS} LEFT JOIN receipts ON receipts.id = receipt_id
     ${where} ORDER BY at DESC, events.rowid DESC LIMIT ? OFFSET ?`,
    ...values,
    query.limit,
    query.offset,
  );
  return { events: rows.map(withOutcome), total: ledger.number(`SELECT count(*) FROM ${EVENTS} ${where}`, ...values) };
}

export function countActivity({ ledger }: Workspace, filter: ActivityFilter): ActivityStats {
  const [where, ...values] = conditionsOf(filter);
  const countedBy = <Row>(column: string, order: string): Row[] =>
    ledger.all<Row>(
      `SELECT ${column}, count(*) AS events FROM ${EVENTS} ${where} GROUP BY 1 ORDER BY ${order}`,
      ...values,
    );
  closeAbandonedSessions(ledger);
  const totals = ledger.get<Totals>(
    `SELECT count(*) AS events, count(DISTINCT sessions.id) AS sessions, ${EVENT_COUNTS},
       count(DISTINCT iif(status = 'active', sessions.id, NULL)) AS active_sessions
     FROM ${EVENTS} ${where}`,
    ...values,
  );
  return {
    ...(totals ?? NO_ACTIVITY),
    by_kind: countedBy('kind', '2 DESC, 1'),
    by_agent: countedBy('agent_id', '2 DESC, 1'),
    by_day: countedBy('substr(at, 1, 10) AS day', '1'),
  };
}
