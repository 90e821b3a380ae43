import type { Database } from '#platform/sqlite';
import type { PeriodQuery } from '#shared/period';
import { TOLD_CHECK, TOLD_ROWS } from '../team/own';
import { OWN_PERSON } from '../team/state';
import { inEdges, NEVER, periodOf, valuesOfPeriod, type Period } from './period';

// The rows that a report on rules counts: this clone's, and those that teammates shared. A team has too many to read
// one by one, so whole days come from its tallies.

/** A key in the ledger, the key that its fact has now, and the check whose outcomes count. */
export type Counted = [key: string, current: string, check: string | null];

/** What to count. */
export interface Span extends Period {
  rules: Counted[];
}

export function spanOf(query: PeriodQuery, rules: Counted[]): Span {
  return { ...periodOf(query), rules };
}

/** The tallies know no persons, and one person's rows are few. */
export function valuesOf(span: Span): Record<string, string | null> {
  return { ...valuesOfPeriod(span, span.person === null), rules: JSON.stringify(span.rules) };
}

const BY_AGENT = 'coalesce(agent = @agent, @agent IS NULL)';
const PERSONS_CLONES = 'member IN (SELECT id FROM team_members WHERE person = @person)';

const BY_WHOM = `${BY_AGENT} AND (@person IS NULL OR @person = coalesce(
  (SELECT person FROM sessions AS its WHERE its.id = session_id),
  (SELECT person FROM expired_sessions AS its WHERE its.id = session_id), ${OWN_PERSON}))`;

/** A condition on a row of this clone that has `at`, `agent` and `session_id`. */
export const IN_SPAN = `at >= @since AND at < @before AND ${BY_WHOM}`;

/** This clone's sessions, with the columns that `SESSION_IN_SPAN` reads. */
export const SESSIONS = `(SELECT *, rowid AS row, id AS session_id, agent_id AS agent, status AS state FROM sessions) AS session`;

/** One that was taken up again after the period counts only if something happened in it meanwhile. */
export const SESSION_IN_SPAN = `last_seen_at >= @since AND started_at < @before AND ${BY_WHOM}
  AND (started_at >= @since OR last_seen_at < @before
    OR EXISTS (SELECT 1 FROM events WHERE events.session_id = session.session_id AND at >= @since AND at < @before))`;

/** A condition on `team_sessions`. */
export function teamInSpan({ person }: Pick<Span, 'person'>): string {
  return `last_seen_at >= @since AND started_at < @before AND ${BY_AGENT} AND ${person === null ? 'true' : PERSONS_CLONES}`;
}

export const RULES = `rules AS MATERIALIZED (
  SELECT value ->> 0 AS key, value ->> 1 AS current, value ->> 2 AS check_id FROM json_each(@rules))`;

/** This clone's outcomes. */
export const COUNTED = `WITH ${RULES}, counted AS (
  SELECT current, session_id, event_id, agent, call_id, at, reason, action, step, iif(excused_at IS NULL, outcome, 'excused') AS outcome
  FROM rules CROSS JOIN outcomes USING (key, check_id) WHERE ${IN_SPAN})`;

/** What ctxkit told this clone's agents, in the same form. It goes with `asTold`. */
export const TOLD = `WITH ${RULES}, counted AS (
  SELECT current, session_id, event_id, agent, call_id, at, reason, action, NULL AS step, outcome
  FROM rules CROSS JOIN (${TOLD_ROWS}) USING (key) WHERE ${IN_SPAN})`;

export function asTold(span: Span): Span {
  return { ...span, rules: span.rules.map(([key, current]) => [key, current, TOLD_CHECK]) };
}

/** Teammates' outcomes of the row of `rules`. It ends in a condition. Only an agent or a person needs their sessions. */
export function teamOutcomes(span: Span): string {
  const isWanted = `EXISTS (SELECT 1 FROM team_sessions WHERE row = shared.session AND ${teamInSpan(span)})`;
  return `team_outcomes AS shared INDEXED BY team_outcomes_by_rule WHERE shared.key = rules.key
    AND shared.check_id = rules.check_id AND at >= @since AND at < @before
    AND ${(span.agent ?? span.person) === null ? 'true' : isWanted}`;
}

/** Teammates' sessions that have something at the edges: those that ended before `@day`, ran into it, or went on to `@end`. */
function untallied(span: Span): string {
  const among = (index: string, condition: string): string =>
    `SELECT row FROM team_sessions INDEXED BY team_sessions_${index} WHERE ${condition} AND ${teamInSpan(span)}`;
  if (span.person !== null) return `(${among('by_member', 'true')})`;
  const isOvernight = 'substr(started_at, 1, 10) != substr(last_seen_at, 1, 10)';
  return `(${among('by_last_seen', 'last_seen_at < @day')}
    UNION ALL ${among('overnight', `${isOvernight} AND started_at < @day AND last_seen_at >= @day AND last_seen_at < @end`)}
    ${span.before === NEVER ? '' : `UNION ALL ${among('by_start', 'last_seen_at >= @end')}`})`;
}

/** Everyone's outcomes as `weighed`, whose rows each stand for `times` of them. A day's tally stands at its noon. */
export function weighed(span: Span, counted = COUNTED): string {
  return `${counted}, weighed AS (
    SELECT current, outcome, at, 1 AS times FROM counted
    UNION ALL SELECT current, outcome, day || 'T12:00', times FROM rules CROSS JOIN team_outcome_tallies USING (key, check_id)
      WHERE day >= @day AND day < @end AND ${BY_AGENT}
    UNION ALL SELECT current, outcome, minute, times FROM (
      SELECT key, check_id, outcome, substr(at, 1, 16) AS minute, count(*) AS times
      FROM ${untallied(span)} CROSS JOIN team_outcomes ON session = row WHERE ${inEdges('at')} GROUP BY 1, 2, 3, 4
    ) JOIN rules USING (key, check_id))`;
}

/** Teammates' sessions: by the key that they used, by the source that they were served, or `all` and `imported`. */
export function teamSessionsBy(
  ledger: Database,
  span: Span,
  kind: 'used' | 'served' | 'sessions',
): Map<string, number> {
  // These marks bear the time at which their session was last seen, which may be after the period.
  const goneOn = kind === 'used' ? '' : ' OR value >= @before';
  const sql = `SELECT key, sum(times) FROM (
    SELECT key, sum(times) AS times FROM team_mark_tallies WHERE kind = @kind AND day >= @day AND day < @end AND ${BY_AGENT} GROUP BY key
    UNION ALL SELECT key, 1 FROM ${untallied(span)} CROSS JOIN team_details ON session = row, json_each(marks, '$.' || @kind)
      WHERE ${inEdges('value')}${goneOn}) GROUP BY key`;
  return new Map(ledger.tuples<[string, number]>(sql, { ...valuesOf(span), kind }));
}
