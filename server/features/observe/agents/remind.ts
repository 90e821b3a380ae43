import { lastCompaction } from '#memory/ledger/outcomes';
import { addReminder, markRepaired, unrepairedReminders, wasTold, type Fault } from '#memory/ledger/reminders';
import { redact } from '#platform/secrets';
import { fromStored } from '#platform/sqlite';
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

/** The line for a break and the way to record that it was sent. Null when the agent is not to hear of it, or not again. */
function reminderOf(agent: Agent, untold: Untold): { line: string; record: () => void } | null {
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
  const line = `ctxkit reminder: ${by === 'turn' ? 'your last turn' : 'you'} broke ${cited}`;
  const told = { ...untold, at: entry.at, isRepairable: isRepairable(condition, path) };
  return {
    line: by === 'history' ? `${line} ${KEEP_HISTORY}` : line,
    record: () => addReminder(ledger, { ...told, kind: 'reminded' }),
  };
}

/**
 * The facts for a live event, led by a line for each rule that the agent has broken. A line that cannot go now, as at
 * the end of a turn, waits for the next call or prompt. Call it in the transaction that recorded the event.
 */
export function withReminders(agent: Agent, { event }: Recorded, facts: string): string {
  const { entry, host, state, config } = agent;
  if (event === null || !config.get('hooks.serve') || !host?.heeds.includes('context_after_call')) return facts;
  if (entry.type === 'after_tool') noteRepairs(agent, entry, event);
  const fresh = agent.breaks.map((each) => untoldOf(agent, event, each));
  const canTell = (entry.type === 'after_tool' && !entry.isUnheard) || entry.type === 'prompt';
  const waiting = canTell ? state.notes('untold').map((note) => fromStored<Untold>(note)) : [];
  if (waiting.length > 0) state.clear('untold');
  const lines: string[] = [];
  for (const untold of [...waiting, ...fresh]) {
    const reminder = reminderOf(agent, untold);
    if (!reminder) continue;
    const bytes = Buffer.byteLength([...lines, reminder.line, facts].join('\n'));
    if (canTell && lines.length < HOOK_LIMITS.citedRules && bytes <= HOOK_LIMITS.answerBytes) {
      lines.push(reminder.line);
      reminder.record();
    } else state.note('untold', JSON.stringify(untold));
  }
  return [...lines, facts].filter(Boolean).join('\n');
}
