import { AgentState } from '#memory/ledger/agent-state';
import { attachReceipt, completeEvent, titleSession } from '#memory/ledger/sessions';
import { sanitize } from '#platform/secrets';
import { LIMITS } from '#shared/limits';
import type { Asked } from '#shared/receipts';
import type { Draft } from '../packs/build-pack';
import type { Phrase } from '../packs/render';
import { selectAgain, selectForRequest, selectStanding, withMore, type Selection } from '../packs/selection';
import { deliver, draftFor, undelivered, type Delivered } from './deliver';
import { selectForPrompt } from './follow-up';
import { greeting, HOW_TO_CITE } from './greeting';
import { recordHostRules } from './host-rules';
import { draftWithRetractions } from './retractions';
import { spineOf } from './spine';
import { addToTimeline, unfinishedEvent, type Visit } from './visit';

// The events that give an agent its bearings: a start, a prompt, a compaction and a subagent's start.

const COMPACTION = 'compaction';

function greetOnce({ state, event }: Visit): Phrase[] {
  state.clear('owed');
  if (state.notes('greeted').length > 0) return [];
  state.note('greeted');
  return greeting(event);
}

function standing({ memory, cwd, config }: Visit): Selection {
  return selectStanding(memory, cwd, config);
}

function deliverIfAny(visit: Visit, draft: Draft, request: string, asked: Asked): Delivered {
  return draft.body.text === '' ? undelivered(draft) : deliver(visit, draft, request, asked);
}

function withReceipt({ ledger }: Visit, event: string, { text, receipt, alreadySent }: Delivered): string {
  attachReceipt(ledger, event, receipt ?? null, alreadySent);
  return text;
}

export function onStart(visit: Visit, source: string): string {
  const event = addToTimeline(visit, { type: 'session_start', kind: 'start', summary: source });
  recordHostRules(visit);
  const draft = draftWithRetractions(visit, standing(visit), greetOnce(visit));
  return withReceipt(visit, event, deliverIfAny(visit, draft, 'Session start', { kind: 'start' }));
}

/** A prompt has a receipt even when it gets no facts, which shows why, and takes the blame for later misses. */
export function onPrompt(visit: Visit, request: string): string {
  const { ledger, state } = visit;
  recordHostRules(visit);
  titleSession(ledger, visit.event.session, request);
  const selection = selectForPrompt(visit, request);
  const event = addToTimeline(visit, { type: 'request', summary: request });
  // A subagent that was asked for in an earlier turn and never started must not lend its task to the next.
  state.clear('task');
  const isOpening = state.clear('owed');
  const draft = isOpening
    ? draftWithRetractions(visit, withMore(selection, standing(visit).ranked), greetOnce(visit))
    : draftFor(visit, selection);
  return withReceipt(visit, event, deliver(visit, draft, request, { kind: 'prompt', isOpening }));
}

export function onCompacting(visit: Visit, trigger: string): string {
  return addToTimeline(visit, { type: 'compaction_start', kind: COMPACTION, summary: trigger, call: COMPACTION });
}

export function onCompacted(visit: Visit): string {
  const { ledger, memory, state } = visit;
  const event = unfinishedEvent(visit, COMPACTION, 'compaction_start') ?? onCompacting(visit, '');
  completeEvent(ledger, event, { type: COMPACTION });
  const { lines, keys } = spineOf(visit);
  state.forgetContext();
  recordHostRules(visit);
  const selection = withMore(standing(visit), selectAgain(memory, keys));
  const draft = draftFor(visit, selection, { preamble: [...greetOnce(visit), ...lines] });
  return withReceipt(visit, event, deliverIfAny(visit, draft, 'After compaction', { kind: 'compaction' }));
}

/** A subagent's start does not carry its task, so the call that asks for it leaves a note. */
export function noteTask({ ledger, event }: Visit, type: string, task: string): void {
  const note = `${sanitize(type, 200)}\n${sanitize(task, LIMITS.storedRequestCharacters)}`;
  new AgentState(ledger, event.session, null).note('task', note);
}

function takeTask({ ledger, event }: Visit, type: string): string {
  const parent = new AgentState(ledger, event.session, null);
  const notes = parent.notes('task');
  const note = notes.find((each) => each.startsWith(`${type}\n`)) ?? notes[0];
  if (note === undefined) return '';
  parent.drop('task', note);
  return note.slice(note.indexOf('\n') + 1);
}

export function onSubagent(visit: Visit, name: string): string {
  const { memory, config, cwd } = visit;
  const request = takeTask(visit, name);
  const event = addToTimeline(visit, {
    type: 'subagent_start',
    kind: 'subagent',
    tool: name,
    summary: request || name,
  });
  recordHostRules(visit);
  const selection = withMore(selectForRequest(memory, { request, cwd, files: [] }, config), standing(visit).ranked);
  const draft = draftFor(visit, selection, { preamble: [HOW_TO_CITE] });
  return withReceipt(
    visit,
    event,
    deliver(visit, draft, request || 'Subagent start', request ? { kind: 'subagent' } : undefined),
  );
}
