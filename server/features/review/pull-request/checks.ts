import { join } from 'node:path';
import { isLeftOut, isListed } from '#memory/catalog/paths';
import type { Memory } from '#memory/catalog/refresh';
import type { Step } from '#memory/ledger/reports/timeline';
import { sourceAt } from '#memory/sources/formats';
import type { Repository } from '#memory/workspace/repository';
import { compareText, groupBy, memoized } from '#platform/collections';
import { statOrNull } from '#platform/files';
import { fromStored } from '#platform/sqlite';
import { LIMITS } from '#shared/limits';
import type { PullRequestRow } from '#shared/pull-request';
import type { CallRecord, CallStep } from '#shared/sessions';
import type { Committed } from './committed';
import { checkNamer, type NamedCheck } from './known-checks';
import { stepsOnOtherCode } from './other-code';
import type { Range } from './range';
import type { Work } from './session-work';

type Check = PullRequestRow<'commands'>;

interface Run extends NamedCheck {
  work: Work;
  step: Step;
  folder: string | null;
  result: Check['result'];
  isMasked: boolean;
  call: CallRecord;
  /** A later command of its own line may have made the line's edits. */
  isBeforeEdit: boolean;
}

/** They neither fail a line nor edit a file, short of a redirect. */
const PREPARES = /^(cd|pushd|popd|export|unset|set|source|\.|echo|printf|true|sleep)$/;
const FILTERS = /^(head|tail|tee|grep|wc)$/;

function mayFailLine({ words: [program = ''], masked }: CallStep): boolean {
  return !masked && !PREPARES.test(program) && !/^(head|tail|tee)$/.test(program);
}

/** A line has one exit status. It speaks for a step only when no other step could have caused or hidden it. */
function resultOf({ outcome, steps }: CallRecord, step: CallStep): Check['result'] {
  if (step.masked || outcome === 'refused') return 'unknown';
  if (outcome !== 'failed') return outcome;
  return steps.length < LIMITS.storedSteps && steps.filter(mayFailLine).length === 1 ? 'failed' : 'unknown';
}

function runsOf(works: Work[], repository: Repository, memory: Memory, range: Range | null): Run[] {
  const onOtherCode = new Set(
    works.flatMap((work) => (work.shared ? [] : [...stepsOnOtherCode(work, repository, range)])),
  );
  const checksOf = checkNamer(memory);
  const named = memoized((json) => checksOf(fromStored<string[]>(json)));
  const isFolder = memoized(
    (path) =>
      isLeftOut(memory.catalog, path) ||
      [repository, memory.repository].some(({ root }) => statOrNull(join(root, path))?.isDirectory()),
  );
  const inCall = (work: Work, step: Step, call: CallRecord): Run[] =>
    call.steps.flatMap((each, index) => {
      if (onOtherCode.has(each)) return [];
      const folder = each.folder !== null && isFolder(each.folder) ? each.folder : null;
      const result = folder === null ? 'unknown' : resultOf(call, each);
      const isBeforeEdit = call.steps.slice(index + 1).some(({ words: [program = ''] }) => !FILTERS.test(program));
      return named(JSON.stringify(each.words)).map((name) => ({
        ...name,
        work,
        step,
        folder,
        result,
        call,
        isBeforeEdit,
        isMasked: each.masked === true,
      }));
    });
  return works
    .flatMap((work) => work.steps.flatMap((step) => (step.call ? inCall(work, step, step.call) : [])))
    .sort((a, b) => compareText(a.step.order, b.step.order));
}

/** A part that passes does not mend a whole that failed. */
function decidingRun(runs: Run[]): Run | undefined {
  const [last, whole] = [runs.at(-1), runs.findLast(({ hasArguments }) => !hasArguments)];
  return last?.result === 'passed' && whole?.result === 'failed' ? whole : last;
}

/** A link has its own time, since git takes the file that it leads to for another. */
function writtenAt(root: string, path: string): number | undefined {
  return statOrNull(join(root, path), 'lstatSync')?.mtimeMs;
}

/**
 * When a file that the branch changed and kept was last written, which also shows the edits of a person or a script. A
 * time after the last commit is left out, since a checkout sets one too. Git gives only the commit's second, within which
 * a file that now differs is taken to have been written afterwards.
 */
function lastWritten(root: string, range: Range | null, modified: Set<string>): number {
  const second = Math.max(...(range?.commits ?? []).map(({ authoredAt }) => authoredAt));
  const kept = (range?.files ?? []).filter(({ status }) => status !== 'deleted');
  return kept.reduce((latest, { path }) => {
    const time = Math.floor(writtenAt(root, path) ?? 0);
    return time < 1000 * (modified.has(path) ? second : second + 1) ? Math.max(latest, time) : latest;
  }, 0);
}

/** From when on the files held work that the branch lacks. A setting that its user keeps changed is no such work. */
function uncommittedSince(root: string, modified: string[], changed: Set<string>, edits: Step[]): number {
  const edited = new Set(edits.flatMap(({ call }) => call?.edited ?? []));
  return modified
    .filter((path) => (changed.has(path) || edited.has(path)) && sourceAt(path) === null)
    .reduce((first, path) => Math.min(first, writtenAt(root, path) ?? first), Infinity);
}

export interface CheckedWork {
  /** The sessions that changed the branch. */
  works: Work[];
  /** Those too that did not. What they saw of a check is still the latest that is known. */
  everyWork: Work[];
  changed: Set<string>;
  range: Range | null;
}

/** Each of the project's checks once for each folder, with its last result. Failures come first. */
export function checksOf(
  repository: Repository,
  { memory, modified }: Committed,
  { works, everyWork, changed, range }: CheckedWork,
): Check[] {
  const isOfProject = memoized(
    (path) => changed.has(path) || isListed(memory.catalog, path) || isLeftOut(memory.catalog, path),
  );
  const steps = everyWork.flatMap((work) => work.steps);
  const edits = steps.filter(({ call }) => call?.edited_private ?? call?.edited.some(isOfProject));
  const gaps = steps.filter(({ kind }) => kind === 'gap');
  const written = lastWritten(repository.root, range, new Set(modified));
  const diverged = uncommittedSince(repository.root, modified, changed, edits);
  const byName = groupBy(runsOf(everyWork, repository, memory, range), ({ name }) => name);

  const checks = [...byName].flatMap(([command, all]) =>
    [...groupBy(all, ({ folder }) => folder)].flatMap(([folder, own]): Check[] => {
      // A run in an unknown folder may have been in this one.
      const last = decidingRun(all.filter((run) => run.folder === folder || run.folder === null));
      if (folder === null || !last || !own.some(({ work }) => works.includes(work))) return [];
      const { step, call } = last;
      const isOnUncommitted = Date.parse(step.at) >= Math.floor(diverged);
      const result = isOnUncommitted ? 'unknown' : last.result;
      const isLater = ({ order }: Step): boolean => order > step.order;
      const isEditedInLine = last.isBeforeEdit && edits.includes(step);
      return [
        {
          command,
          folder,
          runs: own.length,
          failures: own.filter((run) => run.result === 'failed').length,
          result,
          exit_code: result === 'unknown' ? null : call.exit_code,
          line_failed: call.outcome === 'failed',
          status_hidden: last.isMasked,
          on_uncommitted: isOnUncommitted,
          has_arguments: last.hasArguments,
          edited_since: isEditedInLine || edits.some(isLater) || written > Date.parse(step.at),
          gap_since: gaps.some(isLater),
        },
      ];
    }),
  );
  const rank = ({ result, line_failed }: Check): number => Number(result === 'failed') + Number(line_failed);
  return checks.sort((a, b) => rank(b) - rank(a) || b.runs - a.runs);
}
