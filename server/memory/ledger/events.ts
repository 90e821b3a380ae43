import { newId } from '#platform/ids';
import { sanitize } from '#platform/secrets';
import { fromStored, type Database } from '#platform/sqlite';
import { oneLine } from '#platform/text';
import { now } from '#platform/time';
import { LIMITS } from '#shared/limits';
import type { CallRecord, EventOrigin } from '#shared/sessions';
import type { EventKind } from '#shared/vocabulary';

// A session's events are in the order of their times, and of `seq` within one millisecond.

export interface NewEvent {
  session: string;
  type: string;
  /** By default it is new, it happens now, and a command or the API made it. */
  id?: string;
  at?: string;
  origin?: EventOrigin;
  /** By default it follows from the type. */
  kind?: EventKind;
  summary: string;
  /** The summary has been redacted and cut already, as a tool call's is when it is read. */
  isRedacted?: boolean;
  tool?: string;
  receipt?: string;
  /** It is stored as it is, so its text must be redacted and bounded already. */
  payload?: object;
  subagent?: string | null;
  /** Joins what a host reports before a tool call to what it reports after. */
  call?: string;
  exitCode?: number | null;
  alreadySent?: number;
}

/** A session's main agent, or one of its subagents. */
export interface AgentId {
  session: string;
  subagent: string | null;
}

/** Stands for whichever subagent made a call, where a host does not say and several are at work. */
export const ONE_OF_SEVERAL = 'sub_one_of_several';

/** Left to itself, SQLite takes the index that has the order, and reads the whole session. */
const OF_CALL = 'events INDEXED BY events_by_call WHERE session_id = ? AND call_id = ? AND subagent IS ?';

function kindOfType(type: string): EventKind {
  if (type === 'request') return 'prompt';
  if (type === 'session_close') return 'end';
  return type.startsWith('proposal') ? 'proposal' : 'tool';
}

export function storedSummary(text: string): string {
  return oneLine(sanitize(text, LIMITS.storedSummaryCharacters));
}

export function addEvent(ledger: Database, event: NewEvent): string {
  const { id = newId('evt'), at = now(), origin = 'api', session } = event;
  ledger.insert('events', {
    id,
    session_id: session,
    type: event.type,
    kind: event.kind ?? kindOfType(event.type),
    at,
    seq: ledger.number('SELECT max(seq) FROM events WHERE session_id = ? AND at = ?', session, at) + 1,
    origin,
    tool: event.tool ? sanitize(event.tool, 200) : null,
    summary: event.isRedacted ? oneLine(event.summary) : storedSummary(event.summary),
    receipt_id: event.receipt ?? null,
    payload: event.payload ? JSON.stringify(event.payload) : null,
    subagent: event.subagent ?? null,
    call_id: event.call ?? null,
    exit_code: event.exitCode ?? null,
    already_sent: event.alreadySent ?? 0,
  });
  ledger.run('UPDATE sessions SET last_seen_at = ? WHERE id = ? AND last_seen_at < ?', at, session, at);
  return id;
}

/** Gives an event that was logged when it began the type and details of its outcome. */
export function completeEvent(
  ledger: Database,
  id: string,
  outcome: Pick<NewEvent, 'type' | 'exitCode' | 'payload'>,
): void {
  const { type, exitCode = null, payload } = outcome;
  const sql = 'UPDATE events SET type = ?, exit_code = ?, payload = ? WHERE id = ?';
  ledger.run(sql, type, exitCode, payload ? JSON.stringify(payload) : null, id);
}

export function attachReceipt(ledger: Database, id: string, sent: Pick<NewEvent, 'receipt' | 'alreadySent'>): void {
  const sql = 'UPDATE events SET receipt_id = ?, already_sent = ? WHERE id = ?';
  ledger.run(sql, sent.receipt ?? null, sent.alreadySent ?? 0, id);
}

/** Undefined for an event that is not in the ledger. */
export function eventTypeOf(ledger: Database, id: string): string | undefined {
  return ledger.column<string>('SELECT type FROM events WHERE id = ?', id)[0];
}

/** The agent's latest event of this call, if it still has this type. */
export function unfinishedEvent(
  ledger: Database,
  { session, subagent }: AgentId,
  call: string,
  type: string,
): string | undefined {
  const sql = `SELECT id FROM ${OF_CALL} AND type = ? ORDER BY at DESC, seq DESC`;
  return ledger.column<string>(sql, session, call, subagent, type)[0];
}

/**
 * The receipts that this call brought about, and whether its id has been seen at all. Without a host's id, an earlier
 * call may have had the same one.
 */
export function traceOfCall(
  ledger: Database,
  { session, subagent }: AgentId,
  call: string,
): { receipts: string[]; hasBegun: boolean } {
  const sql = `SELECT type, receipt_id FROM ${OF_CALL} ORDER BY at, seq`;
  const events = ledger.all<{ type: string; receipt_id: string | null }>(sql, session, call, subagent);
  const earlier = events.findLastIndex(({ type }) => /^tool_(success|failure|refused)$/.test(type));
  return {
    receipts: events.slice(earlier + 1).flatMap(({ receipt_id }) => receipt_id ?? []),
    hasBegun: events.length > 0,
  };
}

/** The session's latest prompt, other than the event `except`. */
export function latestRequest(
  ledger: Database,
  session: string,
  except: string | null = null,
): { id: string; summary: string; at: string } | undefined {
  const sql = `SELECT id, summary, at FROM events WHERE session_id = ? AND kind = 'prompt' AND id IS NOT ?
    ORDER BY at DESC, seq DESC LIMIT 1`;
  return ledger.get(sql, session, except);
}

/** The files that a session's calls read or edited, the latest first. */
export function filesOfSession(ledger: Database, session: string, use: 'read' | 'edited'): string[] {
  const [field, calls] =
    use === 'read'
      ? ['files', "kind = 'read' AND events.type = 'tool_success'"]
      : ['edited', `events.type != 'tool_start'`];
  const sql = `SELECT file.value FROM events, json_each(payload, '$.${field}') AS file
    WHERE session_id = ? AND ${calls} GROUP BY 1 ORDER BY max(at || printf('%06d', seq)) DESC`;
  return ledger.column<string>(sql, session);
}

/** Whether the agent edited or ran anything: in the whole session, or in the turn whose end has just been recorded. */
export function hasWorked(ledger: Database, session: string, span: 'session' | 'turn'): boolean {
  const ofSession = 'FROM events WHERE session_id = @session';
  const turnBefore = `SELECT at, seq ${ofSession} AND kind = 'turn_end' ORDER BY at DESC, seq DESC LIMIT 1 OFFSET 1`;
  const since = span === 'turn' ? ledger.get<{ at: string; seq: number }>(turnBefore, { session }) : undefined;
  const sql = `SELECT 1 ${ofSession} AND kind IN ('edit', 'run') AND type != 'tool_refused'
    AND (at, seq) > (@at, @seq) LIMIT 1`;
  return ledger.number(sql, { session, at: '', seq: 0, ...since }) === 1;
}

/** A session's finished edits and commands, in order. */
export function workOfSession(
  ledger: Database,
  session: string,
): { kind: string; summary: string; call: CallRecord }[] {
  const sql = `SELECT kind, summary, payload FROM events
    WHERE session_id = ? AND kind IN ('run', 'edit') AND type != 'tool_start' ORDER BY at, seq`;
  const rows = ledger.tuples<[string, string, string]>(sql, session);
  return rows.map(([kind, summary, payload]) => ({ kind, summary, call: fromStored<CallRecord>(payload) }));
}

export interface SeenEdit {
  path: string;
  at: string;
  session: string;
  agent: string | null;
  sessionStart: string;
  /** Null in the main checkout. */
  worktree: string | null;
}

/** Each edit of a file since a time, oldest first. */
export function editsSince(ledger: Database, since: string): SeenEdit[] {
  const sql = `SELECT file.value AS path, at, session_id AS session, agent_id AS agent, started_at AS sessionStart,
      payload ->> 'worktree' AS worktree
    FROM sessions CROSS JOIN events ON session_id = sessions.id, json_each(payload, '$.edited') AS file
    WHERE last_seen_at >= @since AND at >= @since AND kind IN ('edit', 'run') AND payload ->> 'is_inferred' IS NULL
    ORDER BY at`;
  return ledger.all(sql, { since });
}
