import { AgentState } from '#memory/ledger/agent-state';
import { completeEvent, eventTypeOf, unfinishedEvent } from '#memory/ledger/events';
import { closeSession, findSession, isOpen, openPastSession, openSession, titleSession } from '#memory/ledger/sessions';
import { resolveInside } from '#platform/files';
import { GAP_CAUSES } from '#shared/vocabulary';
import { STARTED } from '../checks/past-actions';
import { observeMessage } from '../usage/citations';
import { observeAction } from '../usage/observe';
import { addToTimeline, type Agent } from './agent';
import type { EntryOf } from './entry';
import { confirmRuleFile, settleGuesses } from './guessed-rules';
import { forgetContext, recordHostRules, recordToldRules } from './host-rules';
import { recordLostStart } from './lost-start';
import { recordCall, recordCallStart } from './record-call';
import { isRepeat } from './repeats';
import { unreportedCompaction } from './unreported-compaction';
import { agentText, keptTask, wholeText } from './whole-text';

/** What recording an event tells the step that serves it. */
export interface Recorded {
  /** Its place on the timeline. Null for an event that has none. */
  event: string | null;
  /** What the agent was asked: a prompt, or a subagent's task. */
  request?: string;
  /** The call had its facts when it began. */
  wasServed?: boolean;
}

const COMPACTION = 'compaction';
const COMPACTION_START = 'compaction_start';

function recordRulesLoaded(agent: Agent, named: string): void {
  recordHostRules(agent);
  const path = named && resolveInside(agent.memory.repository.root, named);
  if (path) confirmRuleFile(agent, path);
}

function recordPrompt(agent: Agent, request: string): Recorded {
  recordHostRules(agent);
  // Codex gives a subagent its task as a prompt, which no person wrote.
  if (agent.entry.subagent !== null) {
    const task = agentText(agent, request);
    return {
      event: addToTimeline(agent, { type: 'subagent_task', kind: 'subagent', ...task }),
      request: keptTask(agent, request),
    };
  }
  titleSession(agent.ledger, agent.entry.session, request);
  // A subagent that was asked for in an earlier turn and never started must not lend its task to the next.
  agent.state.clear('task');
  agent.state.clear('running');
  return { event: addToTimeline(agent, { type: 'request', summary: request, payload: wholeText(request) }), request };
}

function recordCompacting(agent: Agent, trigger: string): string {
  return addToTimeline(agent, { type: COMPACTION_START, kind: COMPACTION, summary: trigger, call: COMPACTION });
}

function recordCompacted(agent: Agent): Recorded {
  const { ledger, entry } = agent;
  const event = unfinishedEvent(ledger, entry, COMPACTION, COMPACTION_START) ?? recordCompacting(agent, '');
  completeEvent(ledger, event, { type: COMPACTION });
  forgetContext(agent);
  recordHostRules(agent);
  return { event };
}

/** What follows a compaction is then owed, as for a host that takes no answer at one. */
function recordUnreportedCompaction(agent: Agent): void {
  const entry = unreportedCompaction(agent);
  if (!entry) return;
  recordCompacted({ ...agent, entry });
  for (const topic of ['compacted', 'owed'] as const) agent.state.note(topic);
}

/** A hook is not told a subagent's task, so it is taken from the note that the call which asked for it left. */
function takeTask(agent: Agent, name: string): string {
  const parent = new AgentState(agent.ledger, agent.entry.session, null);
  const notes = parent.notes('task');
  const note = notes.find((each) => each.startsWith(`${name}\n`)) ?? notes[0];
  if (note !== undefined) parent.drop('task', note);
  return note?.slice(note.indexOf('\n') + 1) ?? '';
}

function recordSubagent(agent: Agent, name: string, request = takeTask(agent, name)): Recorded {
  const event = addToTimeline(agent, {
    type: 'subagent_start',
    kind: 'subagent',
    tool: name,
    ...(request ? agentText(agent, request) : { summary: name }),
  });
  recordHostRules(agent);
  return { event, request: keptTask(agent, request) };
}

function recordSubagentEnd(agent: Agent, { type, message, session, subagent }: EntryOf<'subagent_end'>): Recorded {
  const event = addToTimeline(agent, {
    type,
    kind: 'subagent',
    ...agentText(agent, message),
  });
  observeMessage(agent.ledger, { session, subagent, event, text: message });
  return { event };
}

/** The end of a turn, or of one task on the agent's list. Ids in what it says are citations. */
function recordAnswer(agent: Agent, entry: EntryOf<'turn_end' | 'task_done'>): Recorded {
  const { type, message, session, subagent, isBlocked } = entry;
  const { summary, payload: whole } = agentText(agent, message);
  const payload = isBlocked ? { ...whole, is_blocked: true } : whole;
  const event = addToTimeline(agent, { type, kind: 'turn_end', summary, payload });
  observeMessage(agent.ledger, { session, subagent, event, text: message });
  if (type === 'turn_end' && subagent === null && !isBlocked) observeAction(agent, { event, action: { kind: type } });
  return { event };
}

function recordActivity(agent: Agent): Recorded {
  const { entry, ledger, config } = agent;
  switch (entry.type) {
    case 'start': {
      const event = addToTimeline(agent, { type: 'session_start', kind: 'start', summary: entry.source });
      recordHostRules(agent);
      return { event };
    }
    case 'prompt':
      return recordPrompt(agent, entry.text);
    case 'before_tool':
      return recordCallStart(agent, entry);
    case 'after_tool':
      return recordCall(agent, entry);
    case 'rules_loaded':
      recordRulesLoaded(agent, entry.path);
      return { event: null };
    case 'compacting':
      return { event: recordCompacting(agent, entry.trigger) };
    case 'compacted':
      return recordCompacted(agent);
    case 'subagent':
      return recordSubagent(agent, entry.name, entry.task);
    case 'subagent_end':
      return recordSubagentEnd(agent, entry);
    case 'task_done':
    case 'turn_end':
      return recordAnswer(agent, entry);
    case 'gap': {
      const { cause } = entry;
      return {
        event: addToTimeline(agent, { type: 'gap', kind: 'gap', summary: GAP_CAUSES[cause], payload: { cause } }),
      };
    }
    case 'end': {
      const event = addToTimeline(agent, { type: 'session_close', summary: entry.reason });
      if (config.get('hooks.sessionEnd.close')) closeSession(ledger, entry.session, entry.at);
      return { event };
    }
  }
}

/**
 * Puts an event in the ledger with its evidence, wherever it came from and however late. Null for one that is there
 * already. It sends the agent nothing. Call it in a transaction.
 */
export function recordEntry(agent: Agent): Recorded | null {
  const { ledger, entry } = agent;
  const { session: id, root, folder, branch, at } = entry;
  const known = eventTypeOf(ledger, entry.id);
  if (known !== undefined && !(known === STARTED && entry.type === 'after_tool')) return null;
  if (entry.type === 'end' && !isOpen(ledger, id)) return null;
  // A caller of the API starts and ends its sessions itself.
  const open = { hook: openSession, transcript: openPastSession, api: null }[entry.origin];
  const isNew = entry.origin !== 'transcript' && !findSession(ledger, id);
  open?.(ledger, { id, root, folder, branch, agent: entry.agent, at });
  if (isNew) recordLostStart(agent);
  if (isRepeat(agent)) return null;
  // The host reports its files in a burst, each of which may be about to confirm one.
  if (entry.type !== 'rules_loaded') settleGuesses(agent);
  recordUnreportedCompaction(agent);
  const recorded = recordActivity(agent);
  if (entry.type !== 'after_tool') recordToldRules(agent);
  return recorded;
}
