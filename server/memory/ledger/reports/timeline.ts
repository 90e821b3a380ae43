import { CtxkitError } from '#platform/errors';
import { fromStored, type Database } from '#platform/sqlite';
import type { CallRecord, EventDetail, SessionEvent, SessionSummary } from '#shared/sessions';
import type { EventKind } from '#shared/vocabulary';
import { REVISION_COLUMNS, revisionSummary, type RevisionRow } from '../revisions';
import { missedFacts } from './misses';

export const TOOL_KINDS: EventKind[] = ['read', 'edit', 'run', 'tool'];

/** Sums over rows of `events`. */
export const EVENT_COUNTS = `total(kind = 'prompt') AS prompt_count,
  total(kind IN ('${TOOL_KINDS.join("', '")}')) AS tool_call_count, total(type = 'tool_failure') AS failure_count`;
export type EventCounts = Pick<SessionSummary, 'prompt_count' | 'tool_call_count' | 'failure_count'>;

/** From `events` joined to `receipts`, these columns make an `EventRow`. */
export const EVENT_COLUMNS = `events.id, type AS event_type, kind, at AS created_at, origin, request AS request_text, receipt_id,
  tool AS tool_name, summary, coalesce(total_tokens, 0) AS token_count, coalesce(budget_tokens, 0) AS budget,
  exit_code, events.subagent, coalesce(served_facts, 0) AS served_facts, already_sent,
  (SELECT count(DISTINCT fact_id) FROM evidence WHERE event_id = events.id) AS evidence_facts,
  (SELECT count(*) FROM misses WHERE event_id = events.id) AS misses`;
export type EventRow = Omit<SessionEvent, 'payload' | 'failed'>;

export function withOutcome<Row extends EventRow>(row: Row): Row & { failed: boolean } {
  return { ...row, failed: row.event_type === 'tool_failure' };
}

/** From `events` joined to `receipts`: as much of a prompt as was kept. */
const PROMPT_TEXT = "coalesce(payload ->> 'text', request, summary)";

type PayloadRow = EventRow & { payload: string | null };

function toEvent(row: PayloadRow): SessionEvent {
  return { ...withOutcome(row), payload: row.payload && fromStored<unknown>(row.payload) };
}

const EVENTS = 'events LEFT JOIN receipts ON receipts.id = receipt_id WHERE events.session_id = ?';

/** A session's events, oldest first. */
export function timelineOf(ledger: Database, session: string, hasPayloads: boolean): SessionEvent[] {
  const sql = `SELECT ${EVENT_COLUMNS}, ${hasPayloads ? '' : 'NULL AS'} payload FROM ${EVENTS} ORDER BY at, seq`;
  return ledger.all<PayloadRow>(sql, session).map(toEvent);
}

function factsBorneOut(ledger: Database, event: string): EventDetail['bore_out'] {
  const rows = ledger.all<RevisionRow & { receipt_id: string; found: string }>(
    `SELECT ${REVISION_COLUMNS}, line, receipt_id, json_group_array(json_object('kind', kind, 'detail', detail, 'at', at)) AS found
     FROM evidence JOIN deliveries USING (receipt_id, fact_id) JOIN revisions ON revisions.id = fact_id
     WHERE event_id = ? GROUP BY fact_id ORDER BY source, line`,
    event,
  );
  return rows.map((row) => ({ ...revisionSummary(row), receipt_id: row.receipt_id, evidence: fromStored(row.found) }));
}

/** One event, with all that was said in it and the facts that it bore out or went without. */
export function showEvent(ledger: Database, session: string, id: string): EventDetail {
  const row = ledger.get<PayloadRow & { text: string | null; is_text_cut: number | null }>(
    `SELECT ${EVENT_COLUMNS}, payload, payload ->> 'is_cut' AS is_text_cut, CASE
       WHEN kind = 'prompt' THEN ${PROMPT_TEXT}
       WHEN kind IN ('subagent', 'turn_end') THEN coalesce(payload ->> 'text', summary) END AS text
     FROM ${EVENTS} AND events.id = ?`,
    session,
    id,
  );
  if (!row) throw new CtxkitError('not_found', `Session ${session} has no event ${id}.`);
  return {
    ...toEvent(row),
    text: row.text,
    is_text_cut: row.text !== null && row.is_text_cut === 1,
    bore_out: factsBorneOut(ledger, id),
    missed: missedFacts(ledger, 'event_id', id),
  };
}

export interface Step {
  id: string;
  kind: 'prompt' | 'edit' | 'run' | 'commit' | 'gap';
  at: string;
  /** Sorts the steps of any sessions by time. */
  order: string;
  /** A whole prompt, a commit's subject or a gap's cause. */
  text: string;
  commit: string | null;
  branch: string | null;
  call: CallRecord | null;
}

/** A call's summary is its command line, which is never read here. */
const STEPS = `
  SELECT events.id, kind, at, at || printf('%06d', seq) AS "order", call_id AS "commit", payload ->> 'branch' AS branch,
    CASE kind WHEN 'prompt' THEN ${PROMPT_TEXT} WHEN 'edit' THEN '' WHEN 'run' THEN '' ELSE summary END AS text,
    iif(kind IN ('edit', 'run') AND json_type(payload, '$.steps') = 'array', payload, 'null') AS call
  FROM events LEFT JOIN receipts ON receipts.id = receipt_id
  WHERE events.session_id = ? AND kind IN ('prompt', 'edit', 'run', 'commit', 'gap') AND type != 'tool_start'
  ORDER BY at, seq`;

/** What a session was asked, and what it edited, ran and committed. */
export function stepsOfSession(ledger: Database, session: string): Step[] {
  const rows = ledger.all<Omit<Step, 'call'> & { call: string }>(STEPS, session);
  return rows.map((row) => ({ ...row, call: fromStored<CallRecord | null>(row.call) }));
}

/** What a session was asked. With no session, what any was asked from `since` on. */
export function promptTexts(ledger: Database, session: string | null, since: string): string[] {
  return ledger.column(
    `SELECT ${PROMPT_TEXT} FROM events LEFT JOIN receipts ON receipts.id = receipt_id
     WHERE kind = 'prompt' AND ${session === null ? 'at >= ?' : 'events.session_id = ?'}`,
    session ?? since,
  );
}
