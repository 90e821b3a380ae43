import type { Memory } from '#memory/catalog/refresh';
import type { AgentState } from '#memory/ledger/agent-state';
import { addEvent, type NewEvent } from '#memory/ledger/sessions';
import type { Config } from '#memory/workspace/config';
import type { Database } from '#platform/sqlite';
import type { AgentEvent } from './events';

/** One event being handled, inside one transaction on the ledger. */
export interface Visit {
  event: AgentEvent;
  ledger: Database;
  memory: Memory;
  /** As this host's agent sees it. */
  config: Config;
  state: AgentState;
  /** The agent's working folder, as a repository path. */
  cwd: string;
}

export function addToTimeline({ ledger, event }: Visit, entry: Omit<NewEvent, 'session'>): string {
  return addEvent(ledger, { ...entry, session: event.session, subagent: event.subagent });
}

/** The agent's latest event of this call, if it has not had its outcome yet. */
export function unfinishedEvent({ ledger, event }: Visit, call: string, type: string): string | undefined {
  const sql =
    'SELECT id FROM events WHERE session_id = ? AND call_id = ? AND subagent IS ? AND type = ? ORDER BY rowid DESC';
  return ledger.column<string>(sql, event.session, call, event.subagent, type)[0];
}
