import type { Draft } from '#features/packs/build-pack';
import { selectAgain, selectStanding, withMore, type Selection } from '#features/packs/selection';
import { attachReceipt, latestRequest } from '#memory/ledger/events';
import type { Asked } from '#shared/receipts';
import type { Agent } from './agent';
import { deliver, draftFor, NOTHING, undelivered, type Sent } from './deliver';
import { selectInTurn, type Turn } from './follow-up';
import { settledRuleFiles } from './host-rules';
import type { Recorded } from './record';
import type { CallEntry } from './record-call';
import { draftWithRetractions } from './retractions';
import { serveCall } from './serve-tool';
import { spineOf } from './spine';

function turnOf({ memory, config, host, entry, state }: Agent): Turn {
  return { memory, config, host, cwd: entry.folder, loaded: settledRuleFiles({ state }) };
}

function standing({ memory, entry, config }: Agent): Selection {
  return selectStanding(memory, entry.folder, config);
}

function deliverIfAny(agent: Agent, draft: Draft, request: string, asked: Asked): Sent {
  return draft.body.text === '' ? undelivered(draft) : deliver(agent, draft, request, asked);
}

function serveStart(agent: Agent): Sent {
  if (agent.host?.losesStartContext) {
    agent.state.note('owed');
    return NOTHING;
  }
  agent.state.clear('owed');
  const draft = draftWithRetractions(agent, standing(agent));
  return deliverIfAny(agent, draft, 'Session start', { kind: 'start' });
}

/** A prompt has a receipt even when it gets no facts. That shows why, and a fact that is missed later is counted on it. */
function servePrompt(agent: Agent, request: string, event: string | null): Sent {
  const selection = selectInTurn(
    turnOf(agent),
    request,
    latestRequest(agent.ledger, agent.entry.session, event)?.summary,
  );
  agent.state.clear('unanswered');
  const isOpening = agent.state.clear('owed');
  const draft = isOpening
    ? draftWithRetractions(agent, withMore(selection, standing(agent).ranked))
    : draftFor(agent, selection);
  return deliver(agent, draft, request, { kind: 'prompt', isOpening });
}

function serveCompacted(agent: Agent): Sent {
  agent.state.clear('owed');
  agent.state.clear('compacted');
  const { lines, keys } = spineOf(agent);
  const selection = withMore(standing(agent), selectAgain(agent.memory, keys));
  const draft = draftFor(agent, selection, { preamble: lines });
  return deliverIfAny(agent, draft, 'After compaction', { kind: 'compaction' });
}

function serveSubagent(agent: Agent, request: string): Sent {
  const forTask = selectInTurn(turnOf(agent), request);
  const draft = draftFor(agent, withMore(forTask, standing(agent).ranked));
  return deliver(agent, draft, request || 'Subagent start', request ? { kind: 'subagent' } : undefined);
}

/** A prompt that came before the index was ready gets its facts with the first tool call after it. */
function serveUnanswered(agent: Agent): string {
  const prompt = agent.state.notes('unanswered').at(-1);
  const event = prompt === undefined ? undefined : latestRequest(agent.ledger, agent.entry.session)?.id;
  if (prompt === undefined || event === undefined) return '';
  const sent = servePrompt(agent, prompt, event);
  attachReceipt(agent.ledger, event, sent);
  return sent.text;
}

/** A host that takes no answer at a compaction is given it with the first call that brings nothing of its own. */
function serveCallOrCompacted(agent: Agent, entry: CallEntry): Sent {
  const sent = serveCall(agent, entry);
  return sent.text === '' && agent.state.notes('compacted').length > 0 ? serveCompacted(agent) : sent;
}

function send(agent: Agent, { event, request = '', wasServed }: Recorded): Sent {
  const { entry } = agent;
  switch (entry.type) {
    case 'start':
      return serveStart(agent);
    case 'prompt':
      return servePrompt(agent, request, event);
    case 'compacted':
      return serveCompacted(agent);
    case 'subagent':
      return serveSubagent(agent, request);
    case 'before_tool':
    case 'after_tool':
      return wasServed ? NOTHING : serveCallOrCompacted(agent, entry);
    default:
      // Context at the end of a turn would force another one.
      return NOTHING;
  }
}

/** The text for a live event that has just been recorded, with its receipt. Call it in the same transaction. */
export function serveEntry(agent: Agent, recorded: Recorded): string {
  if (!agent.config.get('hooks.serve')) {
    agent.state.clear('unanswered');
    return '';
  }
  if ('isUnheard' in agent.entry && agent.entry.isUnheard) {
    if (agent.entry.type === 'compacted') for (const topic of ['compacted', 'owed'] as const) agent.state.note(topic);
    return '';
  }
  const overdue = 'call' in agent.entry ? serveUnanswered(agent) : '';
  if (overdue !== '') return overdue;
  const sent = send(agent, recorded);
  if (recorded.event !== null && sent !== NOTHING) attachReceipt(agent.ledger, recorded.event, sent);
  return sent.text;
}
