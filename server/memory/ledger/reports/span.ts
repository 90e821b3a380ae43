import type { Database } from '#platform/sqlite';
import { DAY_MS, parseSince } from '#platform/time';
import type { PeriodQuery } from '#shared/rules';
import { TOLD_CHECK, TOLD_ROWS } from '../team/own';
import { OWN_PERSON } from '../team/state';

// The rows that a report on rules counts: this clone's, and those that teammates shared. A team has too many to read
// one by one, so whole days come from its tallies.

/** A key in the ledger, the key that its fact has now, and the check whose outcomes count. */
export type Counted = [key: string, current: string, check: string | null];

/** What to count. A filter that is null lets everything through. */
export interface Span {
  rules: Counted[];
  since: string;
  agent: string | null;
  person: string | null;
}

export function spanOf({ since, agent, person }: PeriodQuery, rules: Counted[]): Span {
  return { rules, since: since === undefined ? '' : parseSince(since), agent: agent ?? null, person: person ?? null };
}

/** The first UTC day that begins at or after a time. */
export function firstWholeDay(time: string): string {
  return new Date(Math.ceil(Date.parse(time) / DAY_MS) * DAY_MS).toISOString().slice(0, 'YYYY-MM-DD'.length);
}

/** It sorts after every day. */
const NO_DAY = 'never';

/** `@day` is the first that comes from the tallies. They know no persons, and one person's rows are few. */
export function valuesOf({ rules, since, agent, person }: Span): Record<string, string | null> {
  const day = person === null ? since && firstWholeDay(since) : NO_DAY;
  return { rules: JSON.stringify(rules), since, agent, person, day };
}

const BY_AGENT = 'coalesce(agent = @agent, @agent IS NULL)';
const PERSONS_CLONES = 'member IN (SELECT id FROM team_members WHERE person = @person)';

/** A condition on a row of this clone that has `at`, `agent` and `session_id`. */
export const IN_SPAN = `at >= @since AND ${BY_AGENT} AND (@person IS NULL OR @person = coalesce(
  (SELECT person FROM sessions AS its WHERE its.id = session_id),
  (SELECT person FROM expired_sessions AS its WHERE its.id = session_id), ${OWN_PERSON}))`;

/** A condition on `team_sessions`. */
export function teamInSpan({ person }: Pick<Span, 'person'>): string {
  return `last_seen_at >= @since AND ${BY_AGENT} AND ${person === null ? 'true' : PERSONS_CLONES}`;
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
    AND shared.check_id = rules.check_id AND at >= @since AND ${(span.agent ?? span.person) === null ? 'true' : isWanted}`;
}

/** Teammates' sessions that have something before `@day`: those that ended before it, and those that ran into it. */
function untallied(span: Span): string {
  const among = (index: string, condition: string): string =>
    `SELECT row FROM team_sessions INDEXED BY team_sessions_${index} WHERE ${condition} AND ${teamInSpan(span)}`;
  if (span.person !== null) return `(${among('by_member', 'true')})`;
  const isOvernight = 'substr(started_at, 1, 10) != substr(last_seen_at, 1, 10)';
  return `(${among('by_last_seen', 'last_seen_at < @day')}
    UNION ALL ${among('overnight', `${isOvernight} AND started_at < @day AND last_seen_at >= @day`)})`;
}

/** Everyone's outcomes as `weighed`, whose rows each stand for `times` of them. */
export function weighed(span: Span, counted = COUNTED): string {
  return `${counted}, weighed AS (
    SELECT current, outcome, at, 1 AS times FROM counted
    UNION ALL SELECT current, outcome, day, times FROM rules CROSS JOIN team_outcome_tallies USING (key, check_id)
      WHERE day >= @day AND ${BY_AGENT}
    UNION ALL SELECT current, outcome, day, times FROM (
      SELECT key, check_id, outcome, substr(at, 1, 10) AS day, count(*) AS times
      FROM ${untallied(span)} CROSS JOIN team_outcomes ON session = row WHERE at >= @since AND at < @day GROUP BY 1, 2, 3, 4
    ) JOIN rules USING (key, check_id))`;
}

/** Teammates' sessions: by the key that they used, by the source that they were served, or `all` and `imported`. */
export function teamSessionsBy(
  ledger: Database,
  span: Span,
  kind: 'used' | 'served' | 'sessions',
): Map<string, number> {
  const sql = `SELECT key, sum(times) FROM (
    SELECT key, sum(times) AS times FROM team_mark_tallies WHERE kind = @kind AND day >= @day AND ${BY_AGENT} GROUP BY key
    UNION ALL SELECT key, 1 FROM ${untallied(span)} CROSS JOIN team_details ON session = row, json_each(marks, '$.' || @kind)
      WHERE value >= @since AND value < @day) GROUP BY key`;
  return new Map(ledger.tuples<[string, number]>(sql, { ...valuesOf(span), kind }));
}
