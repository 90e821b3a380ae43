import { programTriggers, type CompiledCheck, type CompiledCondition } from '#memory/sources/checks/compiled-check';
import { memoized, unique } from '#platform/collections';
import type { Action, CheckScope, Trial, Verdict } from './action';
import { judgeCode } from './added-code';
import { mayHaveAsked } from './asked';
import { judgeBranch, judgeMessage } from './commits';
import { judgeReading, judgeTogether } from './due-files';
import { judgeSteps } from './due-steps';
import { judgeCommand, judgePath } from './forbidden';
import { happeningsOf } from './history';

function judgeCondition(condition: CompiledCondition, trial: Trial): Verdict | null {
  switch (condition.kind) {
    case 'command':
      return judgeCommand(condition, trial);
    case 'path':
      return judgePath(condition, trial);
    case 'steps':
      return judgeSteps(condition, trial);
    case 'reading':
      return judgeReading(condition, trial);
    case 'code':
      return judgeCode(condition, trial);
    case 'together':
      return judgeTogether(condition, trial);
    case 'message':
      return judgeMessage(condition, trial);
    case 'branch':
      return judgeBranch(condition, trial);
  }
}

/** Only a check that has one of these among its `triggers` can have an outcome. Most actions have none. */
export function triggersOf(action: Action): string[] {
  if (action.kind !== 'call') return action.kind === 'turn_end' ? ['turn_end'] : [];
  if (action.isInferred) return [];
  const programs = action.steps.flatMap(({ words }) => programTriggers(words));
  return unique(action.edited.length > 0 ? ['edit', ...programs] : programs);
}

/**
 * A verdict for each condition of a check, null where it does not apply or cannot be told. `earlier` gives the session's
 * actions before this one, oldest first. It is called at most once, and only when the outcome depends on them.
 * `isIgnored` may start git, so it is asked only before an accusation.
 */
export function judge(
  check: CompiledCheck,
  scope: CheckScope,
  action: Action,
  earlier: () => Action[],
  isIgnored: (path: string) => boolean = () => false,
): (Verdict | null)[] {
  let history: Action[] | undefined;
  const trial = { scope, action, earlier: (): Action[] => (history ??= earlier()), isScratch: () => false };
  return check.conditions.map((condition) => {
    let verdict = judgeCondition(condition, trial);
    if (verdict?.path !== undefined && condition.kind !== 'path' && isIgnored(verdict.path))
      verdict = judgeCondition(condition, { ...trial, isScratch: memoized(isIgnored) });
    if (verdict?.outcome !== 'broken' || !condition.request) return verdict;
    return mayHaveAsked(trial.earlier().flatMap(happeningsOf), condition.request) ? null : verdict;
  });
}
