import type { DueReading, Together } from '#memory/sources/checks/compiled-check';
import { matchesAny } from '#platform/path-pattern';
import { nameOf } from '#platform/repo-path';
import { broken, followed, isConcerned, ofCommand, type Trial, type Verdict } from './action';
import { answerableAt, standingEdits } from './due-steps';
import { isMoment } from './git-steps';
import { after, editsIn, happeningsOf, historyBefore, type Happening } from './history';
import { doesTask } from './tasks';
import { quoted, tense } from './wording';

const WRITES_NOTHING = /^(cd|ls|cat|head|tail|[ef]?grep|rg|find|wc|echo|printf|sed|sort|diff|git|gh|which|pwd|true)$/;

function isUnrecorded({ type }: Happening): boolean {
  return type === 'gap' || type === 'unseen';
}

/** Judged once, at the first edit that it is about. */
export function judgeReading({ files, changed }: DueReading, trial: Trial): Verdict | null {
  const isRelevant = (path: string): boolean =>
    isConcerned(trial, changed, path) && !files.some(({ patterns }) => matchesAny(patterns, path));
  const edit = editsIn(trial.action).find(({ path }) => isRelevant(path));
  if (!edit) return null;
  const history = historyBefore(trial, edit);
  if (history.some((each) => each.type === 'edit' && isRelevant(each.path))) return null;
  // A command's files are recorded only if they exist, so its words are looked at too.
  const seen = history.flatMap((each) => ('path' in each ? each.path : each.type === 'run' ? each.words : []));
  const unread = files.filter(({ patterns }) => !seen.some((path) => matchesAny(patterns, path.replace(/^\.\//, ''))));
  const names = (some: typeof files): string => quoted(some.flatMap(({ globs }) => globs));
  if (unread.length === 0) return followed(`It read ${names(files)}.`);
  const reason = `${edit.path} ${tense(trial.action, 'was', 'would be')} edited without reading ${names(unread)}.`;
  return history.some(isUnrecorded) ? null : broken(reason, edit.path);
}

/** Due at the end of a turn unless the check says otherwise, since the two changes may come in separate commits. */
export function judgeTogether({ changed, also, before }: Together, trial: Trial): Verdict | null {
  const isDue = (each: Happening): boolean => before.some((moment) => isMoment(each, moment));
  const trigger = happeningsOf(trial.action).find(isDue);
  if (!trigger) return null;
  const history = historyBefore(trial, trigger);
  const turn = answerableAt(trigger.type === 'turn_end' ? 'finish' : null, after(history, isDue));
  const isPartner = (path: string): boolean => matchesAny(also.patterns, path);
  const [edit] = standingEdits(turn, (path) => isConcerned(trial, changed, path) && !isPartner(path));
  if (!edit) return null;
  const partner = history.find((each) => 'path' in each && each.type !== 'read' && isPartner(each.path));
  if (partner && 'path' in partner) return followed(`${partner.path} changed with ${edit.path}.`);
  // The record does not have the files that a generator writes.
  const mayWrite = (each: Happening): boolean =>
    each.type === 'run' &&
    (each.words.some(isPartner) ||
      !(
        WRITES_NOTHING.test(nameOf(each.words[0] ?? '')) ||
        (['test', 'lint', 'format', 'typecheck'] as const).some((task) => doesTask(each.words, task))
      ));
  const wasDeclined = turn.some((each) => each.type === 'declined' && each.words.some(isPartner));
  if (wasDeclined || history.some(isUnrecorded) || turn.slice(turn.indexOf(edit)).some(mayWrite)) return null;
  const verdict = broken(`${edit.path} changed, and ${quoted(also.globs, 'or')} did not.`, edit.path);
  return trigger.type === 'run' ? ofCommand(verdict, trigger) : verdict;
}
