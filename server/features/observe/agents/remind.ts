import { lastCompaction } from '#memory/ledger/outcomes';
import { addReminder, markRepaired, unrepairedReminders, wasTold, type Fault } from '#memory/ledger/reminders';
import { redact } from '#platform/secrets';
import { fromStored } from '#platform/sqlite';
import { oneLine } from '#platform/text';
import { HOOK_LIMITS } from '#shared/limits/hooks';
import { isMoment } from '../checks/git-steps';
import { runsIn } from '../checks/history';
import { rulingOn } from '../checks/outcomes';
import { PastActions } from '../checks/past-actions';
import { isRepairable, repairs } from '../checks/repairs';
import type { Agent, Break } from './agent';
import { citation } from './citation';
import { isMutedFor, ruleInForce } from './in-force';
import type { Recorded } from './record';
import { observedIn, type CallEntry } from './record-call';

/** A break of which the agent has yet to hear. */
interface Untold extends Fault {
  /** The wording that it had. */
  fact: string;
  event: string;
  /** What broke it. `history` is a call that committed or pushed. */
  by: 'call' | 'history' | 'turn';
}

const KEEP_HISTORY =
  'Do not rewrite history to repair it: no amend, reset, rebase or force-push. Put it right from here on.';

function untoldOf({ entry }: Agent, event: string, { delivery, ruling }: Break): Untold {
  const runs = 'call' in entry ? runsIn(observedIn(entry, event).action) : null;
  const isHistory = runs?.some((run) => isMoment(run, 'commit') || isMoment(run, 'push'));
  const [path, reason] = [ruling.path === undefined ? null : redact(ruling.path), redact(ruling.reason)];
  const by = runs === null ? 'turn' : isHistory ? 'history' : 'call';
  return { key: delivery.key, fact: delivery.id, event, condition: ruling.condition, path, reason, by };
}

function noteRepairs(agent: Agent, entry: CallEntry, event: string): void {
  const { ledger, memory, host } = agent;
  const open = unrepairedReminders(ledger, entry.session);
  if (open.length === 0) return;
  const past = new PastActions(ledger, entry.session, host);
  const deed = { ...observedIn(entry, event), past, memory };
  for (const reminder of open) {
    const rule = ruleInForce(agent, reminder.key);
    const condition = rule?.check.compiled.conditions[reminder.condition];
    if (!rule || !condition) continue;
    const alone = { ...rule.check, compiled: { ...rule.check.compiled, conditions: [condition] } };
    const isFollowed = (): boolean => rulingOn(alone, '', deed)?.outcome === 'followed';
    const sequel = { action: deed.action, earlier: () => past.before(event), path: reminder.path, isFollowed };
    if (repairs(condition, sequel)) markRepaired(ledger, reminder);
  }
}

function canRemind({ config, host }: Agent): boolean {
  return config.get('hooks.serve') && !!host?.heeds.includes('context_after_call');
}

function keepUntold({ state }: Agent, untold: Untold): void {
  state.note('untold', JSON.stringify(untold));
}

interface Reminder {
  line: string;
  /** Goes after the line of another rule that was broken in the same way, since rule files often say a thing twice. */
  postscript: string;
  record: () => void;
}

/** Null when the agent is not to hear of the break, or not again. */
function reminderOf(agent: Agent, untold: Untold, isLate: boolean): Reminder | null {
  const { ledger, entry, memory } = agent;
  const rule = ruleInForce(agent, untold.key);
  const condition = rule?.check.compiled.conditions[untold.condition];
  if (!rule || !condition || rule.onBreak === 'record') return null;
  // The check that it broke was read from words that the file no longer has.
  if (rule.fact.id !== untold.fact && !memory.checks.get(untold.key)?.own) return null;
  const since = lastCompaction(ledger, entry.session, entry.subagent, entry.at);
  if (wasTold(ledger, entry, untold, since) || isMutedFor(agent, rule)) return null;
  const { by, path, reason } = untold;
  const cited = citation(rule.fact, rule.check, untold.condition, reason);
  const breaker = by === 'turn' ? 'your last turn' : isLate ? 'an earlier call' : 'you';
  const line = `ctxkit reminder: ${breaker} broke ${cited}`;
  const told = { ...untold, at: entry.at, isRepairable: isRepairable(condition, path) };
  return {
    line: by === 'history' ? `${line} ${KEEP_HISTORY}` : line,
    postscript: `The same goes for ${oneLine(rule.fact.source)}:${rule.fact.line}.`,
    record: () => addReminder(ledger, { ...told, kind: 'reminded' }),
  };
}

/**
 * The facts for a live event, led by a line for each rule that the agent has broken. A line that cannot go now, as at
 * the end of a turn, waits for the next call or prompt. Call it in the transaction that recorded the event.
 */
export function withReminders(agent: Agent, { event }: Recorded, facts: string): string {
  const { entry, state } = agent;
  if (event === null || !canRemind(agent)) return facts;
  if (entry.type === 'after_tool') noteRepairs(agent, entry, event);
  const fresh = agent.breaks.map((each) => untoldOf(agent, event, each));
  const canTell = (entry.type === 'after_tool' && !entry.isUnheard) || entry.type === 'prompt';
  const waiting = canTell ? state.notes('untold').map((note) => fromStored<Untold>(note)) : [];
  if (waiting.length > 0) state.clear('untold');
  const lines = new Map<string, string>();
  for (const untold of [...waiting, ...fresh]) {
    const reminder = reminderOf(agent, untold, untold.event !== event);
    if (!reminder) continue;
    const fault = `${untold.event} ${untold.reason}`;
    const twin = lines.get(fault);
    const added = twin === undefined ? reminder.line : reminder.postscript;
    const bytes = Buffer.byteLength([...lines.values(), added, facts].join('\n'));
    if (canTell && (twin !== undefined || lines.size < HOOK_LIMITS.citedRules) && bytes <= HOOK_LIMITS.answerBytes) {
      lines.set(fault, twin === undefined ? added : `${twin} ${added}`);
      reminder.record();
    } else keepUntold(agent, untold);
  }
  return [...lines.values(), facts].filter(Boolean).join('\n');
}

/** For an event that was recorded after its answer had gone. What it broke is told with the next call or prompt. */
export function remindLater(agent: Agent, { event }: Recorded): void {
  if (event === null || !canRemind(agent)) return;
  if (agent.entry.type === 'after_tool') noteRepairs(agent, agent.entry, event);
  for (const each of agent.breaks) keepUntold(agent, untoldOf(agent, event, each));
}
