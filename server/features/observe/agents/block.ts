import { join } from 'node:path';
import { BLOCK_MARK, type AgentEvent, type Reply, type Written } from '#hosts/events';
import { findHost } from '#hosts/registry';
import type { Memory } from '#memory/catalog/refresh';
import { addReminder, wasSentBack, withdrawBlock } from '#memory/ledger/reminders';
import { findSession } from '#memory/ledger/sessions';
import { listCheckouts, MAIN_WORKTREE, worktreeId } from '#memory/workspace/checkouts';
import { readInside, statOrNull } from '#platform/files';
import { redact } from '#platform/secrets';
import { LIMITS } from '#shared/limits';
import { HOOK_LIMITS } from '#shared/limits/hooks';
import type { CallRecord } from '#shared/sessions';
import type { Action } from '../checks/action';
import { triggersOf } from '../checks/judge';
import { isTriggered, rulingOn, type Deed, type Ruling } from '../checks/outcomes';
import { PastActions } from '../checks/past-actions';
import type { Agent } from './agent';
import { citation } from './citation';
import type { Entry } from './entry';
import { isMutedFor, ruleInForce, type RuleInForce } from './in-force';
import { recordEntry } from './record';
import { observedIn, type CallEntry } from './record-call';

type Objection = RuleInForce & { ruling: Ruling };

const REFUSAL = 'No part of this call ran. Keep to the rule, or tell the user why you cannot. Do not work around it.';
const DEMAND = 'Put that right before you finish, or tell the user why you cannot. You are asked only once.';

function blockingKeys({ checks }: Memory): string[] {
  return [...checks].flatMap(([key, { onBreak }]) => (onBreak === 'block' ? key : []));
}

/** Some hosts send the event before a call only to ask whether it may run. Facts and the record wait for its result. */
function onlyAsks(event: Entry | AgentEvent): boolean {
  return (
    event.type === 'before_tool' && !event.delegates && !findHost(event.agent)?.heeds.includes('context_before_call')
  );
}

/** Such a question is settled without the ledger, unless some check blocks. */
export function needsNoAnswer(memory: Memory, event: AgentEvent): boolean {
  return onlyAsks(event) && blockingKeys(memory).length === 0;
}

/** Only its result tells what a call that writes a whole file replaced. Until it runs, the file does. */
function withPresentText({ repository }: Memory, worktree: string | undefined, written: Written): Written {
  if (written.removed !== null) return written;
  const { root } =
    listCheckouts(repository).find((each) => worktreeId(each) === (worktree ?? MAIN_WORKTREE)) ?? repository;
  if (!statOrNull(join(root, written.path))) return { ...written, removed: '', created: true };
  const bytes = readInside(root, written.path, LIMITS.sourceBytes);
  return 'code' in bytes ? written : { ...written, removed: bytes.toString() };
}

function attemptOf({ memory }: Agent, entry: CallEntry): Pick<Deed, 'action' | 'privatePaths'> {
  const { action, privatePaths } = observedIn(entry, entry.id);
  if (action.kind !== 'call') return { action };
  const written = action.written?.map((each) => withPresentText(memory, action.worktree, each));
  return { action: { ...action, written, isAhead: true }, privatePaths };
}

/** A person has asked for each of these, so it holds even for an agent that has yet to get the rule. */
function objections(agent: Agent, keys: string[], attempt: Pick<Deed, 'action' | 'privatePaths'>): Objection[] {
  const { ledger, memory, entry, host } = agent;
  const [triggers, record] = [triggersOf(attempt.action), new PastActions(ledger, entry.session, host)];
  if (triggers.length === 0) return [];
  const before = (event: string): Action[] =>
    findSession(ledger, entry.session) ? record.before(event) : [{ kind: 'gap' }];
  const past = { before, isWaitingAt: (event: string) => record.isWaitingAt(event) };
  const deed = { ...attempt, event: entry.id, past, memory };
  return keys.flatMap((key) => {
    const rule = ruleInForce(agent, key);
    const ruling = rule && isTriggered(rule.check, triggers) && rulingOn(rule.check, rule.fact.content, deed);
    return ruling && ruling.outcome === 'broken' && !isMutedFor(agent, rule) ? { ...rule, ruling } : [];
  });
}

/** Puts the attempt on the timeline as one that did not happen, and returns what the agent is told. */
function block(agent: Agent, attempt: Entry, found: Objection[], advice: string): string {
  // The second copy of a hook records nothing, and still gives the same answer.
  const event = recordEntry({ ...agent, entry: attempt })?.event;
  for (const { fact, ruling } of found) {
    const { condition, reason } = ruling;
    const fault = { key: fact.key, condition, reason, path: null, isRepairable: false };
    if (event) addReminder(agent.ledger, { ...fault, kind: 'blocked', event, at: attempt.at });
  }
  const cited = found
    .filter(({ ruling }, at) => found.findIndex((each) => each.ruling.reason === ruling.reason) === at)
    .slice(0, HOOK_LIMITS.citedRules)
    .map(({ fact, check, ruling }) => citation(fact, check, ruling.condition, redact(ruling.reason)));
  return `${BLOCK_MARK} ${cited.join(' Also ')} ${advice}`;
}

function refusalOf(agent: Agent, entry: CallEntry, keys: string[]): Reply | null {
  const found = objections(agent, keys, attemptOf(agent, entry));
  if (found.length === 0) return null;
  const { call } = entry;
  const record: CallRecord = {
    ...call.record,
    outcome: 'refused',
    is_blocked: true,
    steps: [],
    edited: [],
    edited_private: undefined,
  };
  const refused: Entry = { ...entry, type: 'after_tool', call: { ...call, record }, touched: [], whole: undefined };
  return { refusal: block(agent, refused, found, REFUSAL) };
}

function demandOf(agent: Agent, keys: string[]): Reply | null {
  const { ledger, entry } = agent;
  if (wasSentBack(ledger, entry.session)) return null;
  const found = objections(agent, keys, { action: { kind: 'turn_end' } });
  return found.length > 0 ? { demand: block(agent, { ...entry, isBlocked: true }, found, DEMAND) } : null;
}

/**
 * The whole answer to a live event that a check blocks, or that only asks whether one does. Null for any other, which is
 * then recorded and served. Call it in their transaction, so that a fault takes the refusal away with its record.
 */
export function answerIfBlocked(agent: Agent): Reply | null {
  const { entry, host, config, memory, ledger } = agent;
  const keys = config.get('hooks.serve') ? blockingKeys(memory) : [];
  const can = (reply: 'refusal' | 'demand'): boolean => keys.length > 0 && !!host?.heeds.includes(reply);
  if (entry.type === 'before_tool')
    return (can('refusal') ? refusalOf(agent, entry, keys) : null) ?? (onlyAsks(entry) ? {} : null);
  if (entry.type === 'turn_end' && entry.subagent === null && !entry.isContinued && can('demand'))
    return demandOf(agent, keys);
  if (entry.type === 'after_tool' && keys.length > 0) {
    const { outcome, exit_code } = entry.call.record;
    // A host may report a refusal as a failure, but it then has no exit code.
    if (outcome === 'passed' || outcome === 'unknown' || exit_code !== null)
      withdrawBlock(ledger, entry.session, entry.id);
  }
  return null;
}
