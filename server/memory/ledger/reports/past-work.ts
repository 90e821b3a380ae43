import { fromStored, LIST, type Database } from '#platform/sqlite';
import type { CallRecord } from '#shared/sessions';
import { VIA_HOST, type EventKind } from '#shared/vocabulary';

// What happened in the latest sessions, as the suggestions about rule files read it.

const OF_SESSIONS = `session_id IN ${LIST}`;

export interface PastSession {
  id: string;
  agent: string | null;
  started_at: string;
}

/** Newest first. A pack that was asked for outside any session is not one. */
export function latestSessions(ledger: Database, limit: number): PastSession[] {
  const sql = `SELECT id, agent_id AS agent, started_at FROM sessions WHERE id NOT GLOB 'rcpt_*'
    ORDER BY last_seen_at DESC, id LIMIT ?`;
  return ledger.all(sql, limit);
}

/** The rule files that the host loaded for each session's main agent. */
export function filesLoaded(ledger: Database, sessions: string[]): { session: string; path: string }[] {
  const sql = `SELECT DISTINCT session_id AS session, file.value AS path
    FROM receipts JOIN receipt_details ON receipt_id = receipts.id, json_each(detail, '$.files') AS file
    WHERE ${OF_SESSIONS} AND via = '${VIA_HOST}' AND subagent IS NULL`;
  return ledger.all(sql, JSON.stringify(sessions));
}

export interface PastEvidence {
  session: string;
  /** Of the wording that the agent had. */
  key: string;
  event: string | null;
  kind: string;
  detail: string;
}

export function evidenceIn(ledger: Database, sessions: string[]): PastEvidence[] {
  const sql = `SELECT session_id AS session, key, event_id AS event, kind, detail
    FROM receipts CROSS JOIN evidence ON receipt_id = receipts.id CROSS JOIN revisions ON revisions.id = fact_id
    WHERE ${OF_SESSIONS}`;
  return ledger.all(sql, JSON.stringify(sessions));
}

export interface PastStep {
  id: string;
  subagent: string | null;
  kind: EventKind;
  files: string[];
}

/** A session's calls, answers and compactions, in order. A call that did not succeed has no files. */
export function stepsOf(ledger: Database, session: string): PastStep[] {
  const sql = `SELECT id, subagent, kind, coalesce(iif(type = 'tool_success', payload -> 'files', NULL), '[]') FROM events
    WHERE session_id = ? AND kind IN ('read', 'edit', 'run', 'turn_end', 'compaction') ORDER BY at, seq`;
  return ledger
    .tuples<[string, string | null, EventKind, string]>(sql, session)
    .map(([id, subagent, kind, files]) => ({ id, subagent, kind, files: fromStored(files) }));
}

export interface PastPrompt {
  id: string;
  text: string;
  at: string;
  seq: number;
}

export function promptsOf(ledger: Database, session: string): PastPrompt[] {
  const sql = `SELECT id, coalesce(payload ->> 'text', summary) AS text, at, seq FROM events
    WHERE session_id = ? AND kind = 'prompt' AND subagent IS NULL ORDER BY at, seq`;
  return ledger.all(sql, session);
}

/** The edits and commands that were made or tried between two prompts. */
export function workBetween(
  ledger: Database,
  session: string,
  from: PastPrompt,
  to: PastPrompt,
): { kind: EventKind; summary: string; call: CallRecord }[] {
  const sql = `SELECT kind, summary, payload FROM events WHERE session_id = ? AND kind IN ('run', 'edit')
    AND payload NOT NULL AND (at, seq) > (?, ?) AND (at, seq) < (?, ?) ORDER BY at, seq`;
  return ledger
    .tuples<[EventKind, string, string]>(sql, session, from.at, from.seq, to.at, to.seq)
    .map(([kind, summary, payload]) => ({ kind, summary, call: fromStored(payload) }));
}
