import { compareText, groupBy, sumBy, unique } from '#platform/collections';
import { whereGiven, type Database } from '#platform/sqlite';
import { parseSince, parseUntil } from '#platform/time';
import type { ActivityEvent, ActivityFeed, ActivityFilter, ActivityQuery, ActivityStats } from '#shared/activity';
import type { EventKind } from '#shared/vocabulary';
import { IS_LIVE, liveSince } from '../sessions';
import { OWN_PERSON } from '../team/state';
import { EVENT_COLUMNS, TOOL_KINDS, withOutcome } from './timeline';

type Sql = [sql: string, ...values: string[]];

/** A filter whose times are ISO times. */
interface Span extends ActivityFilter {
  from: string;
  to: string;
}

const EVENTS = 'events CROSS JOIN sessions ON sessions.id = events.session_id';
const HOUR = 'YYYY-MM-DDTHH'.length;
/** Sorts after any time, and after the rest of any time that it is appended to. */
const LAST = '~';

function spanOf({ from, to, ...filter }: ActivityFilter): Span {
  return { ...filter, from: from === undefined ? '' : parseSince(from), to: to === undefined ? LAST : parseUntil(to) };
}

function withinHour(span: Span, hour: string): Span {
  const [start, end] = [hour, `${hour}${LAST}`];
  return { ...span, from: span.from > start ? span.from : start, to: span.to < end ? span.to : end };
}

/** A condition on a row of `events` or of `event_tallies`. */
const OF_TYPE = `? IN (kind, type, iif(kind IN ('${TOOL_KINDS.join("', '")}'), 'tool_call', NULL))`;
const OF_PERSON = `coalesce(person, ${OWN_PERSON}) = ?`;

function conditionsOf({ from, to, type, agent, person, session }: Span, always: string[] = []): Sql {
  return whereGiven(
    [
      ['at >= ?', from],
      ['at <= ?', to],
      [OF_TYPE, type],
      [OF_PERSON, person],
      ['agent_id = ?', agent],
      ['events.session_id = ?', session],
    ],
    always,
  );
}

function countedOneByOne(span: Span): Sql {
  const [where, ...values] = conditionsOf(span);
  const columns = `substr(at, 1, ${HOUR}) AS hour, coalesce(agent_id, '') AS agent, kind, type, 1 AS events`;
  return [`SELECT ${columns} FROM ${EVENTS} ${where}`, ...values];
}

/** Rows shaped like `event_tallies` for all that matches. Only the hours at the ends of the span are read one by one. */
function talliesOf(span: Span): Sql {
  if ((span.session ?? span.person) !== undefined) return countedOneByOne(span);
  const [first, last] = [span.from.slice(0, HOUR), span.to.slice(0, HOUR)];
  const [where, ...values] = whereGiven([
    ['hour > ?', first],
    ['hour < ?', last],
    [OF_TYPE, span.type],
    ['agent = ?', span.agent],
  ]);
  const ends = unique([first, last]).filter((hour) => hour.length === HOUR);
  const parts: Sql[] = [
    [`SELECT * FROM event_tallies ${where}`, ...values],
    ...ends.map((hour) => countedOneByOne(withinHour(span, hour))),
  ];
  return [parts.map(([sql]) => sql).join(' UNION ALL '), ...parts.flatMap(([, ...bound]) => bound)];
}

function eventsIn(ledger: Database, span: Span, limit: number, offset: number): ActivityEvent[] {
  const [where, ...values] = conditionsOf(span);
  const rows = ledger.all<Omit<ActivityEvent, 'failed'>>(
    `SELECT ${EVENT_COLUMNS}, events.session_id, title AS session_title, agent_id
     FROM ${EVENTS} LEFT JOIN receipts ON receipts.id = receipt_id
     ${where} ORDER BY at DESC, seq DESC, events.id LIMIT ? OFFSET ?`,
    ...values,
    limit,
    offset,
  );
  return rows.map(withOutcome);
}

/** Events of every session, newest first. Only the hours that the page falls in are read. */
export function listActivity(ledger: Database, { limit, offset, ...filter }: ActivityQuery): ActivityFeed {
  const span = spanOf(filter);
  const [tallies, ...values] = talliesOf(span);
  const byHour = `SELECT hour, sum(events) AS count FROM (${tallies}) GROUP BY hour ORDER BY hour DESC`;
  return ledger.read(() => {
    const events: ActivityEvent[] = [];
    let total = 0;
    for (const { hour, count } of ledger.all<{ hour: string; count: number }>(byHour, ...values)) {
      const skipped = Math.max(0, offset - total);
      const wanted = Math.min(limit - events.length, count - skipped);
      if (wanted > 0) events.push(...eventsIn(ledger, withinHour(span, hour), wanted, skipped));
      total += count;
    }
    return { events, total };
  });
}

interface Group {
  day: string;
  agent: string;
  kind: EventKind;
  type: string;
  events: number;
}

function eventsOf(groups: Group[]): number {
  return sumBy(groups, ({ events }) => events);
}

/** In the order of their names. */
function countBy<Name extends string>(groups: Group[], nameOf: (group: Group) => Name): [Name, number][] {
  const counts = [...groupBy(groups, nameOf)].map(([name, own]): [Name, number] => [name, eventsOf(own)]);
  return counts.sort(([a], [b]) => compareText(a, b));
}

function mostFirst<Name>(counts: [Name, number][]): [Name, number][] {
  return counts.toSorted(([, a], [, b]) => b - a);
}

function countSessions(ledger: Database, span: Span): Pick<ActivityStats, 'sessions' | 'active_sessions'> {
  const [ofEvents, ...eventValues] = conditionsOf({ ...span, agent: undefined }, ['events.session_id = sessions.id']);
  const [where, ...values] = whereGiven([['agent_id = ?', span.agent]], [`EXISTS (SELECT 1 FROM events ${ofEvents})`]);
  const sql = `SELECT count(*) AS sessions, total(${IS_LIVE}) AS active_sessions FROM sessions ${where}`;
  return ledger.get(sql, liveSince(), ...values, ...eventValues) ?? { sessions: 0, active_sessions: 0 };
}

export function countActivity(ledger: Database, filter: ActivityFilter): ActivityStats {
  const span = spanOf(filter);
  const [tallies, ...values] = talliesOf(span);
  const groups = ledger.all<Group>(
    `SELECT substr(hour, 1, 10) AS day, agent, kind, type, sum(events) AS events FROM (${tallies}) GROUP BY 1, 2, 3, 4`,
    ...values,
  );
  return {
    events: eventsOf(groups),
    ...countSessions(ledger, span),
    prompt_count: eventsOf(groups.filter(({ kind }) => kind === 'prompt')),
    tool_call_count: eventsOf(groups.filter(({ kind }) => TOOL_KINDS.includes(kind))),
    failure_count: eventsOf(groups.filter(({ type }) => type === 'tool_failure')),
    by_kind: mostFirst(countBy(groups, ({ kind }) => kind)).map(([kind, events]) => ({ kind, events })),
    by_agent: mostFirst(countBy(groups, ({ agent }) => agent)).map(([id, events]) => ({
      agent_id: id || null,
      events,
    })),
    by_day: countBy(groups, ({ day }) => day).map(([day, events]) => ({ day, events })),
  };
}
