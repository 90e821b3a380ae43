import { loadsOfLatest, type LoadRow } from '#memory/ledger/reports/loads';
import { breaksBySession, sessionCounts } from '#memory/ledger/reports/outcomes';
import { agentsOfSessions, listSessions } from '#memory/ledger/reports/sessions';
import type { Workspace } from '#memory/workspace';
import { groupBy, sumBy, unique } from '#platform/collections';
import type { TrendQuery } from '#shared/period';
import type { Load, RulesSummary } from '#shared/rules';
import type { SessionList, SessionsQuery } from '#shared/sessions';
import { RULE_STATUSES } from '#shared/vocabulary';
import { ruleRecord } from './record';
import { byStatus, checkedFacts, weeksOf } from './rules';

const BROKEN_LISTED = 5;
const SESSIONS_MEASURED = 300;

function countSessions(rows: LoadRow[]): number {
  return unique(rows.map(({ session }) => session)).length;
}

function average(rows: LoadRow[], sessions: number): number {
  return Math.round(sumBy(rows, ({ tokens }) => tokens) / Math.max(1, sessions));
}

/** The files that cost most in all, and then what ctxkit sent. */
function loadsOf(rows: LoadRow[]): Load[] {
  const groups = [...groupBy(rows, ({ source }) => source)].sort(([, a], [, b]) => average(b, 1) - average(a, 1));
  const files = groups.filter(([source]) => source !== null);
  return [...files, ...groups.filter(([source]) => source === null)].map(([source, own]) => {
    const [sessions, parts] = [countSessions(own), groupBy(own, ({ status }) => status)];
    const agents = unique(own.flatMap(({ agent }) => agent ?? []));
    const tokens = byStatus((status) => average(parts.get(status) ?? [], sessions));
    // The largest part takes up the rounding, so that the parts add up to the figure that heads the page.
    const largest = RULE_STATUSES.reduce((a, b) => (tokens[b] > tokens[a] ? b : a));
    tokens[largest] += average(own, sessions) - sumBy(RULE_STATUSES, (status) => tokens[status]);
    return { source, agents, sessions, tokens };
  });
}

/** Whether agents follow what they are told, and what telling them costs. */
export async function rulesSummary(workspace: Workspace, period: TrendQuery): Promise<RulesSummary> {
  const record = await ruleRecord(workspace, period);
  const { ledger, span } = record;
  const [broken, counts] = [record.brokenRules(), [...record.counts.outcomes.values()]];
  const rows = loadsOfLatest(ledger, span, SESSIONS_MEASURED);
  const [measured, byHost] = [countSessions(rows), groupBy(rows, ({ source }) => source !== null)];
  return {
    ...sessionCounts(ledger, span),
    agents: agentsOfSessions(ledger),
    followed: sumBy(counts, ({ followed }) => followed),
    broken: sumBy(counts, (each) => each.broken),
    checked_rules: checkedFacts(record.memory).length,
    broken_rules: broken.length,
    broken_most: broken.slice(0, BROKEN_LISTED),
    weeks: weeksOf(ledger, span, period.time_zone),
    host_tokens: average(byHost.get(true) ?? [], measured),
    ctxkit_tokens: average(byHost.get(false) ?? [], measured),
    loads: loadsOf(rows),
    measured_sessions: measured,
  };
}

/** Newest first, each with the number of times that it broke a rule. */
export async function sessionsWithBreaks(workspace: Workspace, query: SessionsQuery): Promise<SessionList> {
  const { ledger, span } = await ruleRecord(workspace, query);
  const list = listSessions(ledger, query, span.rules);
  const breaks = breaksBySession(
    ledger,
    span,
    list.sessions.map(({ id }) => id),
  );
  return { ...list, sessions: list.sessions.map((session) => ({ ...session, breaks: breaks.get(session.id) ?? 0 })) };
}
