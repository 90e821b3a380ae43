import { closeSession } from '#memory/ledger/sessions';
import { observeMessage } from '../usage/citations';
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
