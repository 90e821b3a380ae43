import { perObject } from '#platform/collections';
import { nameOf } from '#platform/repo-path';
import { editOf } from '#platform/shell/edits';
import type { Action, ActionStep, CallAction, Trial } from './action';

// A session as one list of what happened, in which each command of a shell line stands alone and in its order.

export interface Run extends ActionStep {
  type: 'run';
  /** Its place in its line. */
  index: number;
  /** `ran` is anything that started and is not known to have failed. */
  state: 'ran' | 'failed' | 'perhaps';
}

export interface Change {
  /** `output` is a file that a program made, and `edit` one that the agent wrote itself. */
  type: 'edit' | 'output' | 'removal';
  path: string;
  worktree?: string;
}

export type Happening =
  | Run
  | Change
  | { type: 'declined'; words: string[] }
  | { type: 'read'; path: string }
  | { type: 'prompt'; text: string | null }
  | { type: 'turn_end' | 'gap' | 'unseen' };

const CANNOT_FAIL = /^(cd|pushd|popd|export|set|source|\.|true|echo|mkdir)$/;
const WRITES_TEXT = /^(echo|printf|cat|tee|g?sed|perl|awk|jq|apply_patch)$/;

function programOf({ words }: ActionStep): string {
  return nameOf(words[0] ?? '');
}

/** Another repository has its own commits and branches, which this one's rules are not about. */
function isOtherGit(step: ActionStep): boolean {
  return programOf(step) === 'git' && !!step.foreign;
}

function runsOf({ steps, outcome }: CallAction): Run[] {
  const suspects = steps.filter((step) => !step.masked && !CANNOT_FAIL.test(programOf(step)));
  return steps.map((step, index) => {
    const hasFailed = outcome === 'failed' && suspects.length === 1 && suspects[0] === step;
    const folder = isOtherGit(step) ? null : step.folder;
    return { ...step, folder, type: 'run', index, state: step.unsure ? 'perhaps' : hasFailed ? 'failed' : 'ran' };
  });
}

/** The record says which files a line changed, and not which of its commands did. Null is a formatter's doing. */
function changeBy(runs: Run[], path: string): { at: number; type: Change['type'] } | null {
  const edits = runs.map(({ words }) => editOf(words));
  const isNamed = (word: string): boolean => nameOf(word) === nameOf(path);
  const naming = edits.findLastIndex(
    (edit) => edit && [...edit.paths, ...('target' in edit ? [edit.target] : [])].some(isNamed),
  );
  const firstText = runs.findIndex((run) => !/^(cd|mkdir)$/.test(programOf(run)));
  const inPlace = runs.findIndex(
    (run, index) => programOf(run) === 'apply_patch' || (edits[index] && WRITES_TEXT.test(programOf(run))),
  );
  const at = [naming, inPlace, firstText].find((index) => index >= 0) ?? 0;
  const [run, edit] = [runs[at], edits[at]];
  if (!run || run.state !== 'ran') return null;
  if (WRITES_TEXT.test(programOf(run))) return { at, type: 'edit' };
  if (edit?.kind === 'rewrite') return null;
  return { at, type: edit && run.words.slice(0, 2).includes('rm') ? 'removal' : 'output' };
}

function ofCall(call: CallAction): Happening[] {
  if (call.isInferred) return [{ type: 'unseen' }];
  const reads = call.files.filter((path) => !call.edited.includes(path));
  const start = reads.map((path): Happening => ({ type: 'read', path }));
  if (call.steps.length === 0)
    return call.outcome === 'failed'
      ? []
      : [...start, ...call.edited.map((path): Change => ({ type: 'edit', path, worktree: call.worktree }))];
  const runs = runsOf(call);
  const changes = call.edited.flatMap((path) => {
    const change = changeBy(runs, path);
    return change ? { ...change, path } : [];
  });
  const madeBy = (index: number): Change[] =>
    changes.filter(({ at }) => at === index).map(({ type, path }) => ({ type, path, worktree: runs[index]?.worktree }));
  const rest: Happening[] = call.isCut ? [{ type: 'unseen' }] : [];
  return [...start, ...runs.flatMap((run, index) => [run, ...madeBy(index)]), ...rest];
}

const happeningsOfCall = perObject(ofCall);

export function happeningsOf(action: Action): Happening[] {
  if (action.kind === 'refused') return action.commands?.map((words) => ({ type: 'declined', words })) ?? [];
  if (action.kind === 'prompt') return [{ type: 'prompt', text: action.text }];
  if (action.kind === 'delegation') return action.isRecorded ? [] : [{ type: 'unseen' }];
  if (action.kind !== 'call') return [{ type: action.kind }];
  return happeningsOfCall(action);
}

/** All that came before one part of the action. */
export function historyBefore({ action, earlier }: Trial, part: Happening): Happening[] {
  const own = happeningsOf(action);
  return [...earlier().flatMap(happeningsOf), ...own.slice(0, Math.max(0, own.indexOf(part)))];
}

/** The action's commands that surely started, in the project. */
export function runsIn(action: Action): Run[] {
  const runs = happeningsOf(action).filter((each) => each.type === 'run');
  return runs.filter(({ state, folder }) => state !== 'perhaps' && folder !== null);
}

export function editsIn(action: Action): Change[] {
  return happeningsOf(action).filter((each): each is Change => each.type === 'edit');
}

export function after(history: Happening[], isMark: (happening: Happening) => boolean): Happening[] {
  return history.slice(history.findLastIndex(isMark) + 1);
}
