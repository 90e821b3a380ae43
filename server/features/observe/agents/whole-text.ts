import { AgentState } from '#memory/ledger/agent-state';
import { latestRequest } from '#memory/ledger/events';
import { sanitize } from '#platform/secrets';
import type { Database } from '#platform/sqlite';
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

export function hasSeenPrivate(ledger: Database, session: string): boolean {
  return new AgentState(ledger, session, null).notes('private').length > 0;
}

export function notePrivateCall({ ledger, entry: { session } }: Agent): void {
  if (!hasSeenPrivate(ledger, session)) new AgentState(ledger, session, null).note('private');
}

/** What a subagent's facts are chosen for, and its receipt names. The user's request stands in for words that are not kept. */
export function keptTask({ ledger, entry: { session } }: Agent, task: string): string {
  return hasSeenPrivate(ledger, session) ? (latestRequest(ledger, session)?.summary ?? '') : task;
}

/** An agent that has seen a file which is never logged may quote it, so from then on none of its words are kept. */
export function agentText(agent: Agent, said: string): { summary: string; payload?: WholeText } {
  if (said !== '' && hasSeenPrivate(agent.ledger, agent.entry.session)) return { summary: WITHHELD };
  return { summary: said, payload: wholeText(said) };
}
