import type { Memory } from '#memory/catalog/refresh';
import type { FactCheck, OwnCheck } from '#memory/fact';
import { LEFT_OUT } from '#memory/ledger/call-record';
import { addOutcome } from '#memory/ledger/outcomes';
import type { Delivery } from '#memory/ledger/receipts';
import type { Database } from '#platform/sqlite';
import { worstOf, type Action, type ActionStep, type Verdict } from './action';
import { isGitIgnored } from './ignored';
import { judge, triggersOf } from './judge';
import type { PastActions } from './past-actions';

/** One action, at its place in a session's record. */
export interface Deed {
  event: string;
  action: Action;
  past: Pick<PastActions, 'before' | 'isWaitingAt'>;
  memory: Memory;
  /** Set for a call of which the ledger may keep no content: the paths of it that may not be named. */
  privatePaths?: string[];
}

export function isTriggered({ compiled }: FactCheck, triggers: string[]): boolean {
  return compiled.triggers.some((trigger) => triggers.includes(trigger));
}

/** The ledger keeps only the start of a long word, so a commit's message cannot be judged from a step that was cut. */
function isCut(action: Action): boolean {
  const hasCutWord = ({ words }: ActionStep): boolean => words.some((word) => word.endsWith(LEFT_OUT));
  return action.kind === 'call' && !action.written && action.steps.some(hasCutWord);
}

function fitToKeep(reason: string, content: string, privatePaths: string[] | undefined): string {
  if (!privatePaths) return reason;
  const unnamed = privatePaths.reduce((text, path) => text.replaceAll(path, LEFT_OUT), reason);
  return unnamed.replaceAll(/`([^`]*)`|“([^”]*)”|"([^"]*)"/g, (whole) =>
    content.includes(whole.slice(1, -1)) ? whole : LEFT_OUT,
  );
}

/** A check's verdict, with the place of the condition that gave it. It names nothing private. */
export type Ruling = Verdict & { condition: number };

/** `content` is the wording of the check's fact. */
export function rulingOn(
  check: FactCheck,
  content: string,
  { event, action, past, privatePaths, memory }: Deed,
): Ruling | null {
  if (!isTriggered(check, triggersOf(action))) return null;
  if (action.kind === 'turn_end' && past.isWaitingAt(event)) return null;
  const [earlier, isIgnored] = [
    (): Action[] => past.before(event),
    (path: string): boolean => isGitIgnored(memory, path),
  ];
  const verdicts = judge(check.compiled, check.scope, action, earlier, isIgnored).map((verdict, index) =>
    check.compiled.conditions[index]?.kind === 'message' && isCut(action) ? null : verdict,
  );
  const verdict = worstOf(verdicts);
  if (!verdict) return null;
  const [reason, path] = [fitToKeep(verdict.reason, content, privatePaths), privatePaths ? undefined : verdict.path];
  return { ...verdict, reason, path, condition: verdicts.indexOf(verdict) };
}

/** Applies a check to an action of an agent that had its fact, and keeps the outcome if there is one. */
export function recordOutcome(ledger: Database, delivery: Delivery, check: OwnCheck, deed: Deed): Ruling | null {
  const ruling = rulingOn(check, delivery.content, deed);
  if (!ruling) return null;
  const { outcome, reason, command, condition } = ruling;
  const step = (outcome === 'broken' && check.steps?.[condition]?.entryId) || null;
  addOutcome(ledger, {
    key: delivery.key,
    fact: delivery.id,
    check: check.id,
    event: deed.event,
    outcome,
    reason,
    step,
    command,
  });
  return ruling;
}
