import { LIST, type Database } from '#platform/sqlite';
import type { RuleStatus } from '#shared/rules';
import { VIA_HOST } from '#shared/vocabulary';
import { COUNTED, SESSION_IN_SPAN, SESSIONS, teamInSpan, valuesOf, type Span } from './span';

export interface LoadRow {
  session: string;
  agent: string | null;
  /** Null for what ctxkit sent. */
  source: string | null;
  status: RuleStatus;
  tokens: number;
}

/**
 * What the main agent of each of this clone's sessions had, each fact once, by what became of it in that session.
 * ctxkit's greeting, headings and labels count as what cannot be told. The facts of the `without` sources are left out.
 */
export function loadsOfSessions(ledger: Database, span: Span, sessions: string[], without: string[] = []): LoadRow[] {
  return ledger.all(
    `${COUNTED}, breaks AS MATERIALIZED (
       SELECT DISTINCT session_id, key FROM counted JOIN rules USING (current) WHERE outcome = 'broken'),
     had AS (
       SELECT session_id, agent_id AS agent, fact_id, max(via = '${VIA_HOST}') AS is_hosts
       FROM sessions CROSS JOIN receipts ON session_id = sessions.id AND subagent IS NULL
       CROSS JOIN deliveries ON receipt_id = receipts.id
       WHERE sessions.id IN (SELECT value FROM json_each(@sessions)) GROUP BY sessions.id, fact_id)
     SELECT session, agent, source, status, total(tokens) AS tokens FROM (
     SELECT had.session_id AS session, had.agent, iif(is_hosts, source, NULL) AS source, tokens,
       CASE WHEN breaks.key NOT NULL THEN 'broken' WHEN is_heeded THEN 'followed' WHEN uses.key NOT NULL THEN 'came_up'
         WHEN leaves_trace THEN 'never_came_up' ELSE 'cannot_tell' END AS status
     FROM had CROSS JOIN revisions ON id = fact_id
     LEFT JOIN uses ON uses.key = revisions.key AND uses.session_id = had.session_id
     LEFT JOIN breaks ON breaks.key = revisions.key AND breaks.session_id = had.session_id
     WHERE revisions.source NOT IN (SELECT value FROM json_each(@without))
     UNION ALL SELECT session_id, agent_id, NULL, total_tokens - served_tokens, 'cannot_tell'
     FROM sessions CROSS JOIN receipts ON session_id = sessions.id AND subagent IS NULL AND via != '${VIA_HOST}'
     WHERE sessions.id IN (SELECT value FROM json_each(@sessions)) AND total_tokens > served_tokens
     ) GROUP BY session, source, status`,
    { ...valuesOf(span), sessions: JSON.stringify(sessions), without: JSON.stringify(without) },
  );
}

/** The same for the latest sessions of everyone. A teammate's clone has worked its own out. */
export function loadsOfLatest(ledger: Database, span: Span, most: number): LoadRow[] {
  const latest = ledger.column<string>(
    `SELECT id, last_seen_at FROM ${SESSIONS}
     WHERE ${SESSION_IN_SPAN} AND EXISTS (SELECT 1 FROM receipts WHERE receipts.session_id = session.session_id)
     UNION ALL SELECT id, last_seen_at FROM team_sessions WHERE state != 'expired' AND ${teamInSpan(span)}
     ORDER BY 2 DESC LIMIT @most`,
    { ...valuesOf(span), most },
  );
  const shared = ledger.all<LoadRow>(
    `SELECT team.id AS session, agent, value ->> 0 AS source, value ->> 1 AS status, value ->> 2 AS tokens
     FROM team_sessions AS team CROSS JOIN team_details ON session = row, json_each(detail, '$.loads') WHERE team.id IN ${LIST}`,
    JSON.stringify(latest),
  );
  return [...loadsOfSessions(ledger, span, latest), ...shared];
}
