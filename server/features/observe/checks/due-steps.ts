import type { DueSteps, KnownCommand } from '#memory/sources/checks/compiled-check';
import { isWithin, joinInside, lineageOf } from '#platform/repo-path';
import { editOf } from '#platform/shell/edits';
import { isInquiry, runsCommand } from '#platform/shell/match';
import type { Moment, Task } from '#shared/checks';
import { listed } from '#shared/listed';
import { broken, followed, isConcerned, ofCommand, worstOf, type Trial, type Verdict } from './action';
import { wasExcused } from './asked';
import { gitArguments, isMoment, mayCommit } from './git-steps';
import { after, happeningsOf, historyBefore, type Change, type Happening, type Run } from './history';
import { doesTask, isRunOf, mayRunOthers, mayStandFor } from './tasks';

/** One thing that is due, whether the check gives its command or only its kind. */
export interface Due {
  name: string;
  isDoneBy: (words: string[]) => boolean;
  mayBeDoneBy: (words: string[]) => boolean;
  /** The task that its own is a form of, such as `test` for `test:ci`. */
  lesser?: string[];
}

type Standing = 'done' | 'unknown' | 'failed' | 'stale' | 'missing';

const TASK_NAMES: Record<Task, string> = {
  test: 'a test',
  lint: 'a linter',
  format: 'a formatter',
  typecheck: 'a type check',
  build: 'a build',
};

function dueCommand(command: KnownCommand, instead: KnownCommand[]): Due {
  const [, lesser] = /^([\w-]+):[\w:-]+$/.exec(command.words.at(-1) ?? '') ?? [];
  return {
    name: `\`${command.text}\``,
    isDoneBy: (words) => [command, ...instead].some((each) => isRunOf(words, each)),
    mayBeDoneBy: (words) => [command, ...instead].some((each) => mayStandFor(words, each)),
    lesser: lesser === undefined ? undefined : [...command.words.slice(0, -1), lesser],
  };
}

function dueTask(task: Task): Due {
  // Compilers check types, and linters often format.
  const covering: Task[] = task === 'typecheck' ? ['build', 'lint'] : task === 'format' ? ['lint'] : [];
  const mayBeDoneBy = (words: string[]): boolean => [task, ...covering].some((each) => doesTask(words, each));
  return { name: TASK_NAMES[task], isDoneBy: (words) => doesTask(words, task) && !isInquiry(words), mayBeDoneBy };
}

export function duesOf({ commands, instead, tasks }: DueSteps): Due[] {
  return [...commands.map((command) => dueCommand(command, instead)), ...tasks.map(dueTask)];
}

function runsAmong(history: Happening[]): Run[] {
  return history.filter((each) => each.type === 'run');
}

function standingOf(due: Due, all: Due[], before: Happening[], fresh: Happening[]): Standing {
  const own = runsAmong(fresh).filter(({ words }) => due.isDoneBy(words));
  if (own.some(({ state, folder }) => state === 'ran' && folder !== null)) return 'done';
  const isOtherDue = (words: string[]): boolean => all.some((other) => other.isDoneBy(words));
  const mayCover = ({ words }: Run): boolean => !isOtherDue(words) && (due.mayBeDoneBy(words) || mayRunOthers(words));
  if (own.some(({ state }) => state !== 'failed') || runsAmong(fresh).some(mayCover)) return 'unknown';
  if (fresh.some(({ type }) => type === 'unseen')) return 'unknown';
  if (own.length > 0) return 'failed';
  const earlier = runsAmong(before).find(({ words }) => due.isDoneBy(words));
  if (!earlier) return 'missing';
  // Fixing what a linter found is an edit after the formatter, and running the linter again commonly checks the layout.
  const wasLinted = runsAmong(fresh).some(({ words, state }) => state !== 'failed' && doesTask(words, 'lint'));
  return wasLinted && doesTask(earlier.words, 'format') ? 'unknown' : 'stale';
}

function capitalized(text: string): string {
  return text.replace(/^[a-z]/, (letter) => letter.toUpperCase());
}

function verdictOn(rule: DueSteps, before: Happening[], fresh: Happening[], edited: string): Verdict | null {
  if (fresh.some(({ type }) => type === 'gap')) return null;
  const all = duesOf(rule);
  const isDeclined = (each: Happening): boolean =>
    each.type === 'declined' && all.some((due) => due.isDoneBy(each.words));
  const standings = all.map((due) => standingOf(due, all, before, fresh));
  const those = (standing: Standing): Due[] => all.filter((_, at) => standings[at] === standing);
  const names = (dues: Due[]): string =>
    listed(
      dues.map(({ name }) => name),
      'and',
    );
  if (those('done').length === all.length) return all.length > 0 ? followed(`It ran ${names(all)}.`) : null;
  // The agent set out to do it, and the user said no.
  if (fresh.some(isDeclined)) return null;
  const [missing, failed, stale] = [those('missing'), those('failed'), those('stale')];
  const lesser = missing.find((due) =>
    runsAmong(fresh).some(({ words }) => runsCommand(words, due.lesser ?? [])),
  )?.lesser;
  const sentences = [
    missing.length > 0 && `${capitalized(names(missing))} ${missing.length > 1 ? 'were' : 'was'} not run.`,
    lesser && `It ran \`${lesser.join(' ')}\`.`,
    failed.length > 0 && `${capitalized(names(failed))} failed.`,
    stale.length > 0 && `${edited} was edited after ${names(stale)}.`,
  ].filter(Boolean);
  return sentences.length > 0 ? broken(sentences.join(' '), edited) : null;
}

/** After these, the edits before them may be gone from the working tree. */
function dropsEdits(happening: Happening): boolean {
  if (happening.type !== 'run') return false;
  const stash = gitArguments(happening, 'stash');
  return stash
    ? !/^(pop|apply|list|show|drop)$/.test(stash[0] ?? '')
    : (gitArguments(happening, 'reset')?.includes('--hard') ?? false);
}

/** The files and folders that a command puts back or removes, as they are written. */
function pathsUndone(run: Run): string[] {
  const edit = editOf(run.words);
  if (edit?.kind === 'removeTree') return edit.paths;
  // The record does not say which files git knew.
  if (gitArguments(run, 'clean')) return ['.'];
  const restored = gitArguments(run, 'restore') ?? gitArguments(run, 'checkout') ?? [];
  return restored.includes('--staged') ? [] : restored;
}

/** A check does not know where the repository lies, so an absolute path is matched by its end. */
function mayMean({ folder }: Run, word: string, path: string): boolean {
  const plain = word.replace(/\/\*?$/, '');
  if (plain.startsWith('/')) return [path, ...lineageOf(path)].some((part) => part && plain.endsWith(`/${part}`));
  const named = folder === null ? null : joinInside(folder, plain);
  return named !== null && isWithin(path, named);
}

/** The edits that still stand: a scratch file that was removed again, or an edit that was put back, calls for nothing. */
export function standingEdits(work: Happening[], isRelevant: (path: string) => boolean): Change[] {
  let edits: Change[] = [];
  let stashed: Change[] = [];
  for (const each of work) {
    if (each.type === 'edit' && isRelevant(each.path)) edits.push(each);
    else if (each.type === 'removal') edits = edits.filter(({ path }) => path !== each.path);
    else if (dropsEdits(each)) [stashed, edits] = [edits, []];
    else if (each.type === 'run') {
      if (/^(pop|apply)$/.test(gitArguments(each, 'stash')?.[0] ?? '')) [edits, stashed] = [[...stashed, ...edits], []];
      const undone = pathsUndone(each);
      edits = edits.filter(({ path }) => !undone.some((word) => mayMean(each, word, path)));
    }
  }
  return edits;
}

/** A push leaves out what came after the last commit, and a turn does not answer for one that the user cut short. */
export function answerableAt(moment: Moment | null, work: Happening[]): Happening[] {
  if (moment === 'finish') return after(work, ({ type }) => type === 'prompt');
  const committed = moment === 'push' ? work.findLastIndex((each) => isMoment(each, 'commit')) : -1;
  return committed === -1 ? work : work.slice(0, committed);
}

function judgeAt(rule: DueSteps, trial: Trial, trigger: Happening, moment: Moment | null): Verdict | null {
  const history = historyBefore(trial, trigger);
  const isRelevant = (path: string): boolean => isConcerned(trial, rule.changed, path);
  let verdict: Verdict | null;
  if (moment === 'edit') {
    const isFirst = !history.some((each) => each.type === 'edit' && isRelevant(each.path));
    verdict = isFirst && trigger.type === 'edit' ? verdictOn(rule, [], history, trigger.path) : null;
  } else {
    const work = after(history, (each) => (moment ? isMoment(each, moment) : isGuarded(rule, each)));
    const isHeld = (edit: Change): boolean =>
      trigger.type !== 'run' ||
      (trigger.worktree === edit.worktree && (moment !== 'commit' || mayCommit(trigger, work, edit.path)));
    const last = standingEdits(answerableAt(moment, work), isRelevant).findLast(isHeld);
    if (!last) return null;
    const at = work.lastIndexOf(last);
    verdict = verdictOn(rule, work.slice(0, at), work.slice(at + 1), last.path);
  }
  return verdict?.outcome === 'broken' && wasExcused([...history, trigger]) ? null : verdict;
}

function isGuarded({ beforeRunning }: DueSteps, happening: Happening): boolean {
  return happening.type === 'run' && beforeRunning.some(({ words }) => runsCommand(happening.words, words));
}

export function judgeSteps(rule: DueSteps, trial: Trial): Verdict | null {
  const verdicts = happeningsOf(trial.action).map((each) => {
    if (each.type === 'run' && (each.state === 'perhaps' || each.folder === null)) return null;
    if (each.type === 'edit' && !isConcerned(trial, rule.changed, each.path)) return null;
    const moment = rule.before.find((candidate) => isMoment(each, candidate)) ?? null;
    const verdict = moment || isGuarded(rule, each) ? judgeAt(rule, trial, each, moment) : null;
    return each.type === 'run' ? ofCommand(verdict, each) : verdict;
  });
  return worstOf(verdicts);
}
