import { sanitize } from '#platform/secrets';
import { fromStored, LIST, type Database } from '#platform/sqlite';
import { now } from '#platform/time';
import { LIMITS } from '#shared/limits';
import type { CallRecord, CallStep } from '#shared/sessions';
import type { EventKind } from '#shared/vocabulary';
import { stepsAsText } from './call-record';
import { ONE_OF_SEVERAL } from './events';

/** Stands for whichever check was read from the wording that the agent had. */
export const FROM_TEXT = 'text';

export const REASON_CHARACTERS = 400;

export interface NewOutcome {
  key: string;
  fact: string;
  check: string;
  event: string;
  outcome: 'followed' | 'broken';
  reason: string;
  /** The item of a numbered list that was broken. */
  step: string | null;
  /** The place in its line of the command that was judged. */
  command?: number;
}

/** It is read from the event, which holds only what may be kept. Null for a line that is one command. */
function commandText(ledger: Database, event: string, place: number): string | null {
  const sql = "SELECT payload -> 'steps' FROM events WHERE id = ?";
  const steps = fromStored<CallStep[]>(ledger.column<string | null>(sql, event)[0] ?? '[]');
  const step = steps.length > 1 ? steps[place] : undefined;
  return step ? sanitize(stepsAsText([step]), LIMITS.storedSummaryCharacters) : null;
}

/** It takes its session, time and call from the event. A break that was excused stays so under another check. */
export function addOutcome(ledger: Database, { command, ...outcome }: NewOutcome): void {
  const isNamed = outcome.outcome === 'broken' && command !== undefined;
  const action = isNamed ? commandText(ledger, outcome.event, command) : null;
  ledger.run(
    `INSERT OR IGNORE INTO outcomes
     SELECT @key, @check, events.id, @fact, session_id, agent_id, call_id, at, @now, @outcome, @reason,
       iif(@outcome = 'broken' AND call_id NOT NULL, coalesce(@action, summary), NULL),
       iif(@outcome = 'broken', (SELECT max(excused_at) FROM outcomes WHERE key = @key AND event_id = @event), NULL), @step
     FROM events JOIN sessions ON sessions.id = session_id WHERE events.id = @event`,
    { ...outcome, action, reason: sanitize(outcome.reason, REASON_CHARACTERS), now: now() },
  );
}

/** False when none of these keys was broken at that event. */
export function setExcused(ledger: Database, keys: string[], event: string, isExcused: boolean): boolean {
  const sql = `UPDATE outcomes SET excused_at = ? WHERE key IN ${LIST} AND event_id = ? AND outcome = 'broken'`;
  return ledger.run(sql, isExcused ? now() : null, JSON.stringify(keys), event).changes > 0;
}

/** An event as a check needs it. */
export interface PastEvent {
  row: number;
  id: string;
  kind: EventKind;
  type: string;
  at: string;
  tool: string | null;
  subagent: string | null;
  /** A prompt's text, or a refused call's command line. Null when only the start of a prompt was kept. */
  text: string | null;
  call: CallRecord | null;
  /** The rule files that the host loaded. */
  loaded: string[];
}

const PAST_EVENTS = `
  SELECT rowid AS row, id, kind, type, at, tool, subagent,
    iif(kind = 'prompt' OR type = 'tool_refused', coalesce(payload ->> 'text', summary), NULL) AS text,
    iif(json_type(payload, '$.steps') = 'array', payload, 'null') AS call,
    iif(kind = 'host_rules', (SELECT detail -> 'files' FROM receipt_details WHERE receipt_id = events.receipt_id), NULL) AS loaded
  FROM events WHERE session_id = ? AND rowid > ?
    AND (type NOT IN ('tool_refused', 'turn_end') OR payload ->> 'is_blocked' IS NULL) ORDER BY at, seq`;

/** Of a prompt that 0.1.0 recorded, or that came with `inject`, an event has only the summary. */
function isOnlyStart({ kind, text }: Pick<PastEvent, 'kind' | 'text'>): boolean {
  const length = text?.length ?? 0;
  const isCutSummary = text?.endsWith('…') === true && length >= LIMITS.storedSummaryCharacters - 1;
  return length >= LIMITS.storedRequestCharacters - 1 || (kind === 'prompt' && isCutSummary);
}

/** A session's events in order, of those that were added after the row `after`. What ctxkit blocked did not happen. */
export function pastEvents(ledger: Database, session: string, after = 0): PastEvent[] {
  type Row = Omit<PastEvent, 'call' | 'loaded'> & { call: string; loaded: string | null };
  return ledger.all<Row>(PAST_EVENTS, session, after).map((row) => ({
    ...row,
    text: isOnlyStart(row) ? null : row.text,
    call: fromStored<CallRecord | null>(row.call),
    loaded: fromStored<string[]>(row.loaded ?? '[]'),
  }));
}

/** When the agent's context was last emptied, up to a time. Empty if it never was. */
export function lastCompaction(ledger: Database, session: string, subagent: string | null, until: string): string {
  // What was sent before may have gone to another of them.
  if (subagent === ONE_OF_SEVERAL) return until;
  const sql = "SELECT max(at) FROM events WHERE session_id = ? AND subagent IS ? AND type = 'compaction' AND at <= ?";
  return ledger.column<string | null>(sql, session, subagent, until)[0] ?? '';
}

export interface Unjudged {
  session: string;
  key: string;
  /** What the mark is kept under. A proposed check has its own, beside that of the check in force. */
  slot: string;
  mark: string;
}

/**
 * The sessions that had one of these wordings and have not been judged by this check. Events are judged as they arrive
 * only under the present key, so a session with a former wording is due again whenever it has grown. `current` is null for
 * a check that is only proposed.
 */
export function unjudgedSessions(ledger: Database, current: string | null, keys: string[], check: string): Unjudged[] {
  return ledger.all<Unjudged>(
    `SELECT had.* FROM (
       SELECT DISTINCT session_id AS session, key, key || iif(@current IS NULL, ' ' || @check, '') AS slot,
         @check || iif(key = @current, '', last_seen_at) AS mark
       FROM revisions JOIN deliveries ON fact_id = revisions.id JOIN receipts ON receipts.id = receipt_id
       JOIN sessions ON sessions.id = session_id WHERE key IN (SELECT value FROM json_each(@keys))) AS had
     LEFT JOIN judged ON session_id = session AND judged.key = had.slot WHERE judged.mark IS NOT had.mark`,
    { current, check, keys: JSON.stringify(keys) },
  );
}

export function markJudged(ledger: Database, { session, slot, mark }: Unjudged): void {
  ledger.run('INSERT OR REPLACE INTO judged SELECT id, ?, ? FROM sessions WHERE id = ?', slot, mark, session);
}

export function hasOutcomes(ledger: Database, key: string, check: string): boolean {
  return ledger.number('SELECT 1 FROM outcomes WHERE key = ? AND check_id = ? LIMIT 1', key, check) === 1;
}

/** The receipts that an event's own tool call brought about. */
export function receiptsBroughtBy(ledger: Database, event: string): string[] {
  const sql = `SELECT other.receipt_id FROM events AS own JOIN events AS other USING (session_id, call_id)
    WHERE own.id = ? AND other.receipt_id NOT NULL`;
  return ledger.column<string>(sql, event);
}
