import type { Host } from '#hosts/host';
import type { Memory } from '#memory/catalog/refresh';
import { AgentState } from '#memory/ledger/agent-state';
import { addEvent, type NewEvent } from '#memory/ledger/events';
import type { Delivery } from '#memory/ledger/receipts';
import { findSession, sessionOfSubagent } from '#memory/ledger/sessions';
import type { Config } from '#memory/workspace/config';
import type { Database } from '#platform/sqlite';
import type { Ruling } from '../checks/outcomes';
import type { RuleFiles } from '../host-files/rule-files';
import type { Entry } from './entry';
import { withHiddenSubagent } from './hidden-subagents';
import { configuredHost } from './live-host';

/**
 * Lives as long as what was read about a session can be trusted: for one event of a hook, or for all the entries of one
 * imported session. A cache can be keyed on it.
 */
export interface SessionCache {
  /** Rises whenever a receipt is written for the session. */
  receipts: number;
  /** For a past session: the rule files as they were at an entry. */
  ruleFilesAt?: (entry: Entry) => RuleFiles;
  /** A receipt for each set of rule facts that a host has loaded. The sessions of one import share it. */
  hostReceipts?: Map<string, string>;
  /** Where a path leads on the disk. The sessions of one import share it. */
  realPathOf?: (path: string) => string | null;
  /** The files whose rule files have been looked for, by subagent. An agent is missing until those of its start have. */
  explored?: Map<string | null, Set<string>>;
}

export interface Break {
  delivery: Delivery;
  ruling: Ruling;
}

/** A session's main agent or one of its subagents, while one of its events is handled in one transaction. */
export interface Agent {
  entry: Entry;
  /** Undefined for a caller of the API, of which nothing is known. */
  host: Host | undefined;
  ledger: Database;
  memory: Memory;
  /** As this agent sees it. */
  config: Config;
  state: AgentState;
  session: SessionCache;
  /** Recording the event adds each rule that it broke. */
  breaks: Break[];
}

/** For a subagent that another started, Copilot CLI names that one in place of the session. */
function inOwnSession(ledger: Database, entry: Entry): Entry {
  if (entry.origin !== 'hook' || entry.subagent === null || findSession(ledger, entry.session)) return entry;
  return { ...entry, session: sessionOfSubagent(ledger, entry.session) ?? entry.session };
}

export function agentOf(
  ledger: Database,
  memory: Memory,
  given: Entry,
  session: SessionCache = { receipts: 0 },
): Agent {
  const host = configuredHost(given, () => findSession(ledger, given.session)?.working_dir ?? given.folder);
  const entry = withHiddenSubagent(ledger, host, inOwnSession(ledger, given));
  const state = new AgentState(ledger, entry.session, entry.subagent);
  return {
    entry,
    host,
    ledger,
    memory,
    config: memory.config.for(entry.agent ?? undefined),
    state,
    session,
    breaks: [],
  };
}

export function addToTimeline({ ledger, entry }: Agent, event: Omit<NewEvent, 'session'>): string {
  const { id, origin, at, session, subagent } = entry;
  return addEvent(ledger, { id, origin, at, session, subagent, ...event });
}
