import { AgentState } from '#memory/ledger/agent-state';
import { completeEvent, ONE_OF_SEVERAL, traceOfCall, unfinishedEvent, type NewEvent } from '#memory/ledger/events';
import { resolveInside } from '#platform/files';
import { sanitize } from '#platform/secrets';
import { LIMITS } from '#shared/limits';
import type { CallOutcome } from '#shared/sessions';
import { actionOfCall, STARTED } from '../checks/past-actions';
import { isDescribed } from '../sessions/stored-call';
import { observeMessage } from '../usage/citations';
import { observeAction, type Observed } from '../usage/observe';
import { addToTimeline, type Agent } from './agent';
import type { EntryOf } from './entry';
import { withdrawGuessAt } from './guessed-rules';
import { beginHiddenSubagent, endHiddenSubagent } from './hidden-subagents';
import { recordCallRules, recordHostRules, recordToldRules } from './host-rules';
import type { Recorded } from './record';
import { agentText, keptTask, notePrivateCall } from './whole-text';

export type CallEntry = EntryOf<'before_tool' | 'after_tool'>;

const FINISHED: Record<CallOutcome, string> = {
  passed: 'tool_success',
  unknown: 'tool_success',
  failed: 'tool_failure',
  refused: 'tool_refused',
};

export function touchedFiles({ memory }: Agent, { touched }: CallEntry): string[] {
  return touched.slice(0, LIMITS.requestFiles).filter((path) => resolveInside(memory.repository.root, path) !== null);
}

export function eventOfCall({ callId, call: { tool, kind, summary, record } }: CallEntry): Omit<NewEvent, 'session'> {
  const type = FINISHED[record.outcome];
  return { type, kind, tool, summary, isRedacted: true, call: callId, exitCode: record.exit_code, payload: record };
}

export function isKeptAtStart({ host }: Agent, { call }: CallEntry): boolean {
  return host?.mayLoseResults === true && call.kind === 'run';
}

/** Most calls stay off the timeline for now, since they may yet be refused. */
export function recordCallStart(agent: Agent, entry: CallEntry): Recorded {
  if (entry.delegates && agent.host?.hidesSubagents) {
    const { type: tool, task } = entry.delegates;
    const subagent = beginHiddenSubagent(agent.state, entry.callId);
    addToTimeline(agent, {
      type: 'subagent_start',
      kind: 'subagent',
      subagent,
      tool,
      summary: agentText(agent, task).summary || tool,
    });
  } else if (entry.delegates) {
    const note = `${sanitize(entry.delegates.type, 200)}\n${sanitize(keptTask(agent, entry.delegates.task), LIMITS.storedRequestCharacters)}`;
    new AgentState(agent.ledger, entry.session, null).note('task', note);
  }
  recordHostRules(agent);
  recordCallRules(agent, entry);
  return { event: isKeptAtStart(agent, entry) ? addToTimeline(agent, { ...eventOfCall(entry), type: STARTED }) : null };
}

/** A call as it is judged: before anything of it is cut or left out, where that is still at hand. */
export function observedIn(
  { call: { record, isPrivate }, whole, touched, branch }: CallEntry,
  event: string,
): Observed {
  const [stored, privatePaths] = [actionOfCall(record), touched.filter((path) => !record.files.includes(path))];
  const kept = { event, privatePaths: isPrivate ? privatePaths : undefined };
  if (stored.kind !== 'call') return { ...kept, action: stored };
  if (!whole) return { ...kept, action: { ...stored, branch } };
  const steps = stored.steps.map((step, index) => {
    const { words = step.words, standardInput } = whole.steps[index] ?? {};
    return { ...step, words, standardInput };
  });
  return { ...kept, action: { ...stored, ...whole, steps, branch } };
}

export function recordCall(agent: Agent, entry: CallEntry): Recorded {
  const { ledger } = agent;
  const { session, callId, report } = entry;
  const { outcome } = entry.call.record;
  if (entry.call.isPrivate) notePrivateCall(agent);
  recordHostRules(agent);
  // It is not known which of them has what an earlier call brought, so each call gets its facts again.
  if (entry.subagent === ONE_OF_SEVERAL) agent.state.releaseSent();
  else if (outcome === 'failed' || outcome === 'refused') withdrawGuessAt(agent, callId);
  else recordCallRules(agent, entry);
  if (agent.host?.hidesSubagents) endHiddenSubagent(agent.state, callId);
  recordToldRules(agent, callId);
  // The agent reads a hook's answer beside the call's result, so the call is no evidence for what it brought.
  const { receipts: lateReceipts, hasBegun } = traceOfCall(ledger, entry, callId);

  const started = hasBegun ? unfinishedEvent(ledger, entry, callId, STARTED) : undefined;
  if (started) completeEvent(ledger, started, eventOfCall(entry));
  const worded = isDescribed(entry.call) ? { summary: agentText(agent, entry.call.summary).summary } : {};
  const event = started ?? addToTimeline(agent, { ...eventOfCall(entry), ...worded });

  observeAction(agent, { ...observedIn(entry, event), lateReceipts });
  if (report) observeMessage(ledger, { session, event, subagent: report.subagent, text: report.message });
  return { event, wasServed: started !== undefined && lateReceipts.length > 0 };
}
