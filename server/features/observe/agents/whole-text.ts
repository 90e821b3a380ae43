import { AgentState } from '#memory/ledger/agent-state';
import { sanitize } from '#platform/secrets';
import { LIMITS } from '#shared/limits';
import type { Agent } from './agent';

// An event's summary is the start of what was said, on one line. Its payload keeps the rest, to read in its session.

const WITHHELD = 'Not kept, since the session had touched a private file.';

interface WholeText {
  text?: string;
  is_cut?: true;
}

function fitsSummary(text: string): boolean {
  return text.trimEnd().length < LIMITS.storedSummaryCharacters;
}

/** Undefined when the summary says it all. */
export function wholeText(said: string): WholeText | undefined {
  if (fitsSummary(said)) return undefined;
  const text = sanitize(said, LIMITS.storedMessageCharacters);
  return { text, is_cut: said.length > LIMITS.storedMessageCharacters || undefined };
}

function sessionState({ ledger, entry }: Agent): AgentState {
  return new AgentState(ledger, entry.session, null);
}

export function notePrivateCall(agent: Agent): void {
  const state = sessionState(agent);
  if (state.notes('private').length === 0) state.note('private');
}

/** An agent that has seen a file which is never logged may quote it, so from then on none of its words are kept. */
export function agentText(agent: Agent, said: string): { summary: string; payload?: WholeText } {
  if (said !== '' && sessionState(agent).notes('private').length > 0) return { summary: WITHHELD };
  return { summary: said, payload: wholeText(said) };
}
