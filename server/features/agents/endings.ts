import type { Memory } from '#memory/catalog/refresh';
import { closeSession, findSession } from '#memory/ledger/sessions';
import type { Database } from '#platform/sqlite';
import { observeMessage } from '../usage/citations';
import type { AgentEvent } from './events';
import { addToTimeline, type Visit } from './visit';

// None of these answers the host: context from the end of a turn would force another one.

/** The end of a turn, or of one task on the agent's list. Ids in what it says are citations. */
export function onWorkDone(visit: Visit, type: 'turn_end' | 'task_done', text: string): void {
  const { session, subagent } = visit.event;
  const event = addToTimeline(visit, { type, kind: 'turn_end', summary: text });
  observeMessage(visit.ledger, { session, subagent, event, text });
}

export function onEnd(visit: Visit, reason: string): void {
  addToTimeline(visit, { type: 'session_close', summary: reason });
  if (visit.config.get('hooks.sessionEnd.close')) closeSession(visit.ledger, visit.event.session);
}

const WORK = "SELECT 1 FROM events WHERE session_id = ? AND kind IN ('edit', 'run') AND rowid > ? LIMIT 1";
/** The latest one is the ending that has just been recorded. */
const ENDING_BEFORE =
  "SELECT rowid FROM events WHERE session_id = ? AND kind = 'turn_end' ORDER BY rowid DESC LIMIT 1 OFFSET 1";
const ADRIFT = "SELECT 1 FROM links JOIN facts ON row = links.fact WHERE kind = 'gone' AND source LIKE '%.ctx' LIMIT 1";

/** The folder whose `.ctx` files this event should update. Null when the settings want none, or nothing has happened. */
export function upkeepScope(ledger: Database, memory: Memory, { host, session, happening }: AgentEvent): string | null {
  const isEnd = happening.type === 'end';
  if (!isEnd && happening.type !== 'turn_end' && happening.type !== 'task_done') return null;
  const config = memory.config.for(host);
  const isWanted = config.get(isEnd ? 'hooks.sessionEnd.propose_final_update' : 'auto_update.proposal_on_complete');
  const known = isWanted && config.get('auto_update.enabled') ? findSession(ledger, session) : undefined;
  if (!known) return null;
  const hasWorked = ledger.number(WORK, session, isEnd ? 0 : ledger.number(ENDING_BEFORE, session)) === 1;
  if (!hasWorked && memory.catalog.number(ADRIFT) === 0) return null;
  return isEnd && config.get('hooks.sessionEnd.propose_scope') === 'cwd' ? known.working_dir : '';
}
