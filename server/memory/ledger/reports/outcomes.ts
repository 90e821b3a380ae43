import type { Database } from '#platform/sqlite';
import type { OutcomeKind, Rule, RuleOutcome, RuleStatus, Weeks } from '#shared/rules';
import { VIA_HOST } from '#shared/vocabulary';

/** A key in the ledger, the key that its fact has now, and the check whose outcomes count. */
export type Counted = [key: string, current: string, check: string | null];

/** What to count. A filter that is null lets everything through. */
export interface Span {
  rules: Counted[];
  since: string;
  agent: string | null;
}

type Values = Record<string, string | number | null>;

const IN_SPAN = 'at >= @since AND coalesce(agent = @agent, @agent IS NULL)';
const RULES = `rules AS MATERIALIZED (
  SELECT value ->> 0 AS key, value ->> 1 AS current, value ->> 2 AS check_id FROM json_each(@rules))`;
const COUNTED = `WITH ${RULES}, counted AS (
  SELECT current, session_id, event_id, agent, call_id, at, reason, action, step, iif(excused_at IS NULL, outcome, 'excused') AS outcome
  FROM rules CROSS JOIN outcomes USING (key, check_id) WHERE ${IN_SPAN})`;
const TOLD = `WITH ${RULES}, counted AS (
  SELECT current, session_id, event_id, agent, call_id, at, reason, action, NULL AS step, kind AS outcome, is_repaired
  FROM rules CROSS JOIN reminders USING (key) WHERE ${IN_SPAN})`;
const SUMS = "total(outcome = 'followed') AS followed, total(outcome = 'broken') AS broken";

function valuesOf({ rules, since, agent }: Span): Values {
  return { rules: JSON.stringify(rules), since, agent };
}

export function keysWithRecord(ledger: Database): string[] {
  return ledger.column('SELECT DISTINCT key FROM uses UNION SELECT DISTINCT key FROM outcomes');
}

export interface RuleCounts {
  key: string;
  followed: number;
  broken: number;
  broken_sessions: number;
  last_broken_at: string | null;
}

export function outcomeCounts(ledger: Database, span: Span): RuleCounts[] {
  const sql = `${COUNTED} SELECT current AS key, ${SUMS}, max(at) FILTER (WHERE outcome = 'broken') AS last_broken_at,
    count(DISTINCT session_id) FILTER (WHERE outcome = 'broken') AS broken_sessions FROM counted GROUP BY current`;
  return ledger.all(sql, valuesOf(span));
}

export type ReminderCounts = Pick<Rule, 'key' | 'blocked' | 'reminded' | 'repaired'>;

export function reminderCounts(ledger: Database, span: Span): ReminderCounts[] {
  const sql = `${TOLD} SELECT current AS key, total(outcome = 'blocked') AS blocked, total(outcome = 'reminded') AS reminded,
    sum(is_repaired) AS repaired FROM counted GROUP BY current`;
  return ledger.all(sql, valuesOf(span));
}

/** For each fact, the sessions whose work reached it. */
export function sessionsUsing(ledger: Database, span: Span): Map<string, number> {
  const sql = `WITH ${RULES} SELECT current, count(DISTINCT session_id) FROM rules CROSS JOIN uses USING (key)
    WHERE ${IN_SPAN} GROUP BY current`;
  return new Map(ledger.tuples<[string, number]>(sql, valuesOf(span)));
}

/** The sources of which some session was given a fact. Without an agent, the daily tallies tell. */
export function sourcesServed(ledger: Database, { since, agent }: Span): Set<string> {
  const given =
    agent === null
      ? 'SELECT fact_id FROM fact_tallies WHERE day >= substr(@since, 1, 10) AND served > 0 AND @agent IS NULL'
      : `SELECT fact_id FROM sessions JOIN receipts ON session_id = sessions.id JOIN deliveries ON receipt_id = receipts.id
         WHERE agent_id = @agent AND served_at >= @since`;
  return new Set(
    ledger.column<string>(`SELECT DISTINCT source FROM revisions WHERE id IN (${given})`, { since, agent }),
  );
}

/** Only the weeks that have an outcome. */
export function outcomesByWeek(ledger: Database, span: Span): Weeks {
  const sql = `${COUNTED} SELECT date(at, '-6 days', 'weekday 1') AS start, ${SUMS} FROM counted GROUP BY 1 ORDER BY 1`;
  return ledger.all(sql, valuesOf(span));
}

export function breaksBySession(ledger: Database, span: Span): Map<string, number> {
  const sql = `${COUNTED} SELECT session_id, count(*) FROM counted WHERE outcome = 'broken' GROUP BY 1`;
  return new Map(ledger.tuples<[string, number]>(sql, valuesOf(span)));
}

export interface OutcomeFilter {
  session: string | null;
  outcome: OutcomeKind | null;
  limit: number;
  offset: number;
}

export type OutcomeRow = Omit<RuleOutcome, 'source' | 'line' | 'end_line' | 'text'> & { step: string | null };

export function pageOfOutcomes(ledger: Database, span: Span, filter: OutcomeFilter): [OutcomeRow[], total: number] {
  const { limit, offset, ...wanted } = filter;
  const values = { ...valuesOf(span), ...wanted };
  const counted = filter.outcome === 'blocked' ? TOLD : COUNTED;
  const where = 'WHERE coalesce(session_id = @session, true) AND coalesce(outcome = @outcome, true)';
  const rows = ledger.all<Omit<OutcomeRow, 'is_session_kept'> & { is_session_kept: number }>(
    `${counted} SELECT current AS key, outcome, session_id AS session, title AS session_title, id NOT NULL AS is_session_kept,
       agent, event_id, call_id AS tool_call_id, action, at, reason, step
     FROM counted LEFT JOIN sessions ON id = session_id ${where} ORDER BY at DESC, event_id, current LIMIT @limit OFFSET @offset`,
    { ...values, limit, offset },
  );
  const total = ledger.number(`${counted} SELECT count(*) FROM counted ${where}`, values);
  return [rows.map((row) => ({ ...row, is_session_kept: row.is_session_kept === 1 })), total];
}

export interface SessionCounts {
  sessions: number;
  imported_sessions: number;
  first_at: string | null;
  last_at: string | null;
}

/** Also those of which only their uses are left. A pack that was asked for outside any session is not one. */
export function sessionCounts(ledger: Database, { since, agent }: Span): SessionCounts {
  const counts = ledger.get<SessionCounts>(
    `SELECT count(DISTINCT id) AS sessions, total(is_imported) AS imported_sessions, min(first) AS first_at, max(at) AS last_at
     FROM (SELECT id, agent_id AS agent, started_at AS first, last_seen_at AS at, imported_at NOT NULL AS is_imported FROM sessions
       UNION ALL SELECT session_id, agent, at, at, 0 FROM uses WHERE session_id NOT IN (SELECT id FROM sessions))
     WHERE ${IN_SPAN} AND id NOT GLOB 'rcpt_*'`,
    { since, agent },
  );
  return counts ?? { sessions: 0, imported_sessions: 0, first_at: null, last_at: null };
}

export interface LoadRow {
  session: string;
  agent: string | null;
  /** Null for what ctxkit sent. */
  source: string | null;
  status: RuleStatus;
  tokens: number;
}

/** What the main agent of each of the latest sessions had, each fact once, by what became of it in that session. */
export function loadsOfLatest(ledger: Database, span: Span, sessions: number): LoadRow[] {
  return ledger.all(
    `${COUNTED}, breaks AS MATERIALIZED (
       SELECT DISTINCT session_id, key FROM counted JOIN rules USING (current) WHERE outcome = 'broken'),
     latest AS (
       SELECT * FROM (SELECT id, agent_id AS agent, last_seen_at AS at FROM sessions) AS session
       WHERE ${IN_SPAN} AND EXISTS (SELECT 1 FROM receipts WHERE session_id = session.id) ORDER BY at DESC LIMIT @sessions),
     had AS (
       SELECT latest.id AS session_id, agent, fact_id, max(via = '${VIA_HOST}') AS is_hosts
       FROM latest CROSS JOIN receipts ON session_id = latest.id AND subagent IS NULL
       CROSS JOIN deliveries ON receipt_id = receipts.id GROUP BY latest.id, fact_id)
     SELECT had.session_id AS session, had.agent, iif(is_hosts, source, NULL) AS source, total(tokens) AS tokens,
       CASE WHEN breaks.key NOT NULL THEN 'broken' WHEN is_heeded THEN 'followed' WHEN uses.key NOT NULL THEN 'came_up'
         WHEN leaves_trace THEN 'never_came_up' ELSE 'cannot_tell' END AS status
     FROM had CROSS JOIN revisions ON id = fact_id
     LEFT JOIN uses ON uses.key = revisions.key AND uses.session_id = had.session_id
     LEFT JOIN breaks ON breaks.key = revisions.key AND breaks.session_id = had.session_id
     GROUP BY 1, 3, 5`,
    { ...valuesOf(span), sessions },
  );
}
