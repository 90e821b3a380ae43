import type { Host } from '#hosts/host';
import { AgentState } from '#memory/ledger/agent-state';
import { ONE_OF_SEVERAL } from '#memory/ledger/events';
import { newId } from '#platform/ids';
import type { Database } from '#platform/sqlite';
import type { Entry } from './entry';

// Gemini CLI reports a subagent's calls as its parent's. What is sent to one of them must still be sent to the other.

/** Gives a call to the subagent that is at work, if there is one. */
export function withHiddenSubagent(ledger: Database, host: Host | undefined, entry: Entry): Entry {
  if (!host?.hidesSubagents || entry.origin !== 'hook' || !('call' in entry)) return entry;
  if (host.delegatingTools.includes(entry.call.tool)) return entry;
  const running = new AgentState(ledger, entry.session, null).notes('running');
  const subagent = running.length > 1 ? ONE_OF_SEVERAL : running[0]?.split(' ')[0];
  return subagent === undefined ? entry : { ...entry, subagent };
}

/** Returns the id that stands in for the host's. */
export function beginHiddenSubagent(parent: AgentState, call: string): string {
  const subagent = newId('sub');
  parent.note('running', `${subagent} ${call}`);
  return subagent;
}

export function endHiddenSubagent(parent: AgentState, call: string): void {
  const note = parent.notes('running').find((each) => each.endsWith(` ${call}`));
  if (note !== undefined) parent.drop('running', note);
}
