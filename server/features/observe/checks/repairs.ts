import type { CompiledCondition } from '#memory/sources/checks/compiled-check';
import { matchesAny, type PathPattern } from '#platform/path-pattern';
import type { Action } from './action';
import { codeGained } from './added-code';
import { duesOf, standingEdits } from './due-steps';
import { after, happeningsOf, runsIn, type Happening } from './history';

/** An action that comes after a break. `path` is the file that the break was about. */
export interface Sequel {
  action: Action;
  earlier: () => Action[];
  path: string | null;
  /** Whether the action follows the condition that was broken. */
  isFollowed: () => boolean;
}

/** A command that has run cannot be taken back, so a ban with nothing to run instead has no repair. */
export function isRepairable(condition: CompiledCondition, path: string | null): boolean {
  if (condition.kind === 'command') return condition.instead.length > 0;
  return path !== null || !['path', 'code', 'steps'].includes(condition.kind);
}

/** Whether an action puts a break right. History is not to be rewritten, so for a commit it is the next that must hold. */
export function repairs(condition: CompiledCondition, { action, earlier, path, isFollowed }: Sequel): boolean {
  const own = happeningsOf(action);
  const all = (): Happening[] => [...earlier().flatMap(happeningsOf), ...own];
  const has = (happenings: Happening[], patterns: PathPattern[], isRead: boolean): boolean =>
    happenings.some((each) => 'path' in each && (each.type === 'read') === isRead && matchesAny(patterns, each.path));
  switch (condition.kind) {
    case 'steps': {
      const dues = duesOf(condition);
      if (!runsIn(action).some(({ words }) => dues.some((due) => due.isDoneBy(words)))) return false;
      const fresh = after(all(), (each) => each.type === 'edit' && each.path === path);
      return dues.every((due) =>
        fresh.some((each) => each.type === 'run' && each.state === 'ran' && due.isDoneBy(each.words)),
      );
    }
    case 'path':
      return path !== null && standingEdits([{ type: 'edit', path }, ...own], (each) => each === path).length === 0;
    case 'code': {
      const written = action.kind === 'call' ? action.written?.find((each) => each.path === path) : undefined;
      if (!written?.removed) return false;
      const lost = codeGained(condition, { ...written, added: written.removed, removed: written.added });
      return lost.texts.length + lost.modules.length > 0;
    }
    case 'together':
      return has(own, condition.also.patterns, false);
    case 'reading':
      return (
        condition.files.some(({ patterns }) => has(own, patterns, true)) &&
        condition.files.every(({ patterns }) => has(all(), patterns, true))
      );
    default:
      return isFollowed();
  }
}
