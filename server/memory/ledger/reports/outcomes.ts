import { unique } from '#platform/collections';
import { LIST, type Database } from '#platform/sqlite';
import type { OutcomeKind, Rule, RuleOutcome } from '#shared/rules';
import { TEAM_KEYS } from '../team/members';
import { ownKeysWithRecord } from '../team/own';
import { OWN_PERSON } from '../team/state';
import { NEVER } from './period';
import {
  asTold,
  COUNTED,
  IN_SPAN,
  RULES,
  SESSION_IN_SPAN,
  SESSIONS,
  teamInSpan,
  teamOutcomes,
  teamSessionsBy,
  TOLD,
  valuesOf,
  weighed,
  type Span,
} from './span';

export type { Counted, Span } from './span';

const SUMS = "total(times * (outcome = 'followed')) AS followed, total(times * (outcome = 'broken')) AS broken";

export function keysWithRecord(ledger: Database): string[] {
  return unique([...ownKeysWithRecord(ledger), ...ledger.column<string>(TEAM_KEYS)]);
}

export interface RuleCounts {
  key: string;
  followed: number;
  broken: number;
  last_broken_at: string | null;
}

export function outcomeCounts(ledger: Database, span: Span): RuleCounts[] {
  const sql = `${weighed(span)}, last AS (SELECT current, max(at) AS last_broken_at FROM (
      SELECT current, at FROM counted WHERE outcome = 'broken' UNION ALL
      SELECT current, (SELECT at FROM ${teamOutcomes(span)} AND outcome = 'broken' ORDER BY at DESC LIMIT 1) FROM rules)
      GROUP BY current)
    SELECT current AS key, followed, broken, last_broken_at
    FROM (SELECT current, ${SUMS} FROM weighed GROUP BY current) LEFT JOIN last USING (current)`;
  return ledger.all(sql, valuesOf(span));
}

export type ReminderCounts = Pick<Rule, 'key' | 'blocked' | 'reminded' | 'repaired'>;

export function reminderCounts(ledger: Database, span: Span): ReminderCounts[] {
  const sql = `${weighed(span, TOLD)} SELECT current AS key, total(times * (outcome = 'blocked')) AS blocked,
    total(times * (outcome = 'reminded')) AS reminded,
    sum(times * (outcome = 'repaired')) FILTER (WHERE outcome IN ('repaired', 'unrepaired')) AS repaired
    FROM weighed GROUP BY current`;
  return ledger.all(sql, valuesOf(asTold(span)));
}

/** After `COUNTED`, the ids of this clone's sessions that broke a rule, and the rows of teammates' that did. */
export function breakers(span: Span): [own: string, team: string] {
  return [
    "SELECT session_id AS session FROM counted WHERE outcome = 'broken'",
    `SELECT session FROM rules CROSS JOIN ${teamOutcomes(span)} AND outcome = 'broken'`,
  ];
}

export function countBreakingSessions(ledger: Database, span: Span): number {
  const counts = breakers(span).map((sessions) => `(SELECT count(DISTINCT session) FROM (${sessions}))`);
  return ledger.number(`${COUNTED} SELECT ${counts.join(' + ')}`, valuesOf(span));
}

/** For each fact, the sessions whose work reached it. A teammate's session has one use of it, under one of its keys. */
export function sessionsUsing(ledger: Database, span: Span): Map<string, number> {
  const sql = `WITH ${RULES} SELECT current, count(DISTINCT session_id) FROM rules CROSS JOIN uses USING (key)
    WHERE ${IN_SPAN} GROUP BY current`;
  const counts = new Map(ledger.tuples<[string, number]>(sql, valuesOf(span)));
  const shared = teamSessionsBy(ledger, span, 'used');
  for (const [key, current] of span.rules)
    if (shared.has(key)) counts.set(current, (counts.get(current) ?? 0) + (shared.get(key) ?? 0));
  return counts;
}

/** The sources of which some session was given a fact. Without an end, an agent or a person, the daily tallies tell. */
export function sourcesServed(ledger: Database, span: Span): Set<string> {
  const given =
    (span.agent ?? span.person) === null && span.before === NEVER
      ? 'SELECT fact_id FROM fact_tallies WHERE day >= substr(@since, 1, 10) AND served > 0'
      : `SELECT fact_id FROM receipts CROSS JOIN deliveries ON receipt_id = id
         WHERE served_at < @before AND session_id IN (SELECT id FROM ${SESSIONS} WHERE ${SESSION_IN_SPAN})`;
  const own = ledger.column<string>(`SELECT DISTINCT source FROM revisions WHERE id IN (${given})`, valuesOf(span));
  return new Set([...own, ...teamSessionsBy(ledger, span, 'served').keys()]);
}

/** No time zone begins a day within one. */
const QUARTER_HOUR = 15 * 60;

/** Only the quarters of an hour that have an outcome. */
export function outcomesOverTime(ledger: Database, span: Span): { ms: number; followed: number; broken: number }[] {
  const ms = `unixepoch(at) / ${QUARTER_HOUR} * ${QUARTER_HOUR * 1000}`;
  return ledger.all(`${weighed(span)} SELECT ${ms} AS ms, ${SUMS} FROM weighed GROUP BY 1`, valuesOf(span));
}

const OF_TEAM_SESSIONS = `team_sessions CROSS JOIN team_outcomes AS shared ON session = row CROSS JOIN rules USING (key, check_id)`;

export function breaksBySession(ledger: Database, span: Span, sessions: string[]): Map<string, number> {
  const wanted = LIST.replace('?', '@sessions');
  const sql = `${COUNTED} SELECT session_id, count(*) FROM counted WHERE outcome = 'broken' AND session_id IN ${wanted} GROUP BY 1
    UNION ALL SELECT id, count(*) FROM ${OF_TEAM_SESSIONS} WHERE id IN ${wanted} AND outcome = 'broken' AND at >= @since AND at < @before GROUP BY 1`;
  return new Map(ledger.tuples<[string, number]>(sql, { ...valuesOf(span), sessions: JSON.stringify(sessions) }));
}

/** The part of a session between two times. It has no end where `until` is null. */
export type Stretch = [session: string, since: string, until: string | null];

/** For each rule, what came of it in these stretches of this clone's or teammates' sessions. */
export function outcomeCountsIn(
  ledger: Database,
  span: Span,
  stretches: Stretch[],
): Omit<RuleCounts, 'last_broken_at'>[] {
  const within = 'at > since AND coalesce(at < until, true)';
  const sql = `${COUNTED}, stretches AS MATERIALIZED (
      SELECT CAST(value ->> 0 AS TEXT) AS id, value ->> 1 AS since, value ->> 2 AS until FROM json_each(@stretches))
    SELECT current AS key, ${SUMS} FROM (
      SELECT current, outcome, 1 AS times FROM counted CROSS JOIN stretches ON id = session_id
        WHERE session_id IN (SELECT id FROM stretches) AND ${within}
      UNION ALL SELECT current, outcome, times FROM (
        SELECT key, check_id, outcome, count(*) AS times
        FROM stretches CROSS JOIN team_sessions USING (id) CROSS JOIN team_outcomes ON session = row
        WHERE ${within} GROUP BY 1, 2, 3
      ) JOIN rules USING (key, check_id)) GROUP BY current`;
  return ledger.all(sql, { ...valuesOf(span), stretches: JSON.stringify(stretches) });
}

/** The reason that the most of this clone's breaks give. Teammates share none. */
export function commonestReason(ledger: Database, span: Span): { reason: string; times: number } | undefined {
  const sql = `${COUNTED} SELECT reason, count(*) AS times FROM counted WHERE outcome = 'broken'
    GROUP BY reason ORDER BY times DESC, max(at) DESC LIMIT 1`;
  return ledger.get(sql, valuesOf(span));
}

export interface OutcomeFilter {
  session: string | null;
  outcome: OutcomeKind | null;
  /** Below zero, there is none. */
  limit: number;
  offset: number;
}

/** A teammate's has no reason, since that may quote a command. */
export type OutcomeRow = Omit<RuleOutcome, 'source' | 'line' | 'end_line' | 'text' | 'reason'> & {
  step: string | null;
  reason: string | null;
};

/** Those that a page may need: all of one session's, or else the latest of each rule and kind. */
function teamOutcomesToPage(span: Span, { session }: OutcomeFilter): string {
  if (session !== null)
    return `${OF_TEAM_SESSIONS} WHERE id = @session AND at >= @since AND at < @before AND ${teamInSpan(span)}`;
  return `rules CROSS JOIN (SELECT DISTINCT key, check_id, outcome AS kind FROM team_outcome_tallies
      WHERE coalesce(outcome = @outcome, true)) AS kinds USING (key, check_id)
    CROSS JOIN team_outcomes AS page ON page.rowid IN (
      SELECT shared.rowid FROM ${teamOutcomes(span)} AND outcome = kind ORDER BY at DESC, event_id LIMIT @most)
    CROSS JOIN team_sessions ON row = session`;
}

export function pageOfOutcomes(ledger: Database, span: Span, filter: OutcomeFilter): [OutcomeRow[], total: number] {
  const { session, limit, offset } = filter;
  const [counted, checks] = filter.outcome === 'blocked' ? [TOLD, asTold(span)] : [COUNTED, span];
  const values = { ...valuesOf(checks), ...filter, most: limit < 0 ? limit : limit + offset };
  const listed = `${counted}, listed AS (
    SELECT current AS key, outcome, session_id AS session, title AS session_title, id NOT NULL AS is_session_kept, agent,
      coalesce(person, (SELECT person FROM expired_sessions WHERE id = session_id), ${OWN_PERSON}) AS person,
      0 AS from_teammate, event_id, call_id AS tool_call_id, action, at, reason, step
    FROM counted LEFT JOIN sessions ON id = session_id WHERE coalesce(session_id = @session, true)
    UNION ALL SELECT current, outcome, id, NULL, state != 'expired', agent, (SELECT person FROM team_members WHERE id = member),
      1, event_id, call_id, NULL, at, NULL, step FROM ${teamOutcomesToPage(span, filter)})`;
  const where = 'WHERE coalesce(outcome = @outcome, true)';
  type Flag = 'is_session_kept' | 'from_teammate';
  const rows = ledger.all<Omit<OutcomeRow, Flag> & Record<Flag, number>>(
    `${listed} SELECT * FROM listed ${where} ORDER BY at DESC, event_id, key LIMIT @limit OFFSET @offset`,
    values,
  );
  const total =
    session === null
      ? `${weighed(span, counted)} SELECT total(times) FROM weighed`
      : `${listed} SELECT count(*) FROM listed`;
  return [
    rows.map((row) => ({ ...row, is_session_kept: row.is_session_kept === 1, from_teammate: row.from_teammate === 1 })),
    ledger.number(`${total} ${where}`, values),
  ];
}

export interface SessionCounts {
  sessions: number;
  imported_sessions: number;
  first_at: string | null;
  last_at: string | null;
}

/** Also those of which only their uses are left. A pack that was asked for outside any session is not one. */
export function sessionCounts(ledger: Database, span: Span): SessionCounts {
  const shared = teamSessionsBy(ledger, span, 'sessions');
  const teams = (column: string, order: string): string =>
    `(SELECT ${column} FROM team_sessions WHERE @all > 0 AND ${teamInSpan(span)} ORDER BY ${column} ${order} LIMIT 1)`;
  const counts = ledger.get<SessionCounts>(
    `SELECT count(DISTINCT session_id) + @all AS sessions, total(is_imported) + @imported AS imported_sessions,
       min(started_at) AS first_at, max(last_seen_at) AS last_at
     FROM (SELECT * FROM (
         SELECT id AS session_id, agent_id AS agent, started_at, last_seen_at, imported_at NOT NULL AS is_imported
         FROM sessions UNION ALL SELECT session_id, agent, at, at, 0 FROM uses WHERE session_id NOT IN (SELECT id FROM sessions)) AS session
       WHERE ${SESSION_IN_SPAN} AND session_id NOT GLOB 'rcpt_*'
       UNION ALL SELECT NULL, NULL, ${teams('started_at', 'ASC')}, ${teams('last_seen_at', 'DESC')}, 0)`,
    { ...valuesOf(span), all: shared.get('all') ?? 0, imported: shared.get('imported') ?? 0 },
  );
  return counts ?? { sessions: 0, imported_sessions: 0, first_at: null, last_at: null };
}
