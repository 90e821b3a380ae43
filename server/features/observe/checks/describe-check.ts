import { conditionsOf, listOf, type CommitStyle } from '#memory/sources/checks/compiled-check';
import { TEST_FILES } from '#memory/sources/checks/places';
import { WEB } from '#memory/sources/checks/spans';
import type { Check, Condition, Moment, Task } from '#shared/checks';
import { listed } from '#shared/listed';
import { quoted } from './wording';

type Texts = string | string[] | undefined;

const MOMENTS: Record<Moment, string> = {
  commit: '`git commit`',
  push: '`git push`',
  pull_request: 'opening a pull request',
  edit: 'its first edit',
  finish: 'the end of its turn',
};
const TASKS: Record<Task, string> = {
  test: 'tests',
  lint: 'a linter',
  format: 'a formatter',
  typecheck: 'a type check',
  build: 'a build',
};
const STYLES: Record<CommitStyle, string> = {
  conventional: 'is a Conventional Commit',
  scoped: 'names a scope',
  lower_case: 'starts its subject in lower case',
  no_period: 'has no period after its subject',
  no_emoji: 'has no emoji in its subject',
  signed_off: 'is signed off',
};

function anyOf(texts: Texts): string {
  return quoted(listOf(texts), 'or');
}

/** The words around a value, or nothing without it. */
function around(before: string, value: string, after = ''): string {
  return value === '' ? '' : `${before}${value}${after}`;
}

function files(written: Texts): string {
  const named = (globs: string[]): string => {
    const hasTests = TEST_FILES.every((glob) => globs.includes(glob));
    const others = globs
      .filter((glob) => !hasTests || !TEST_FILES.includes(glob))
      .map((glob) => (glob === `*.{${WEB.join(',')}}` ? 'JavaScript or TypeScript' : `\`${glob}\``));
    return listed(hasTests ? [...others, 'tests'] : others, 'or');
  };
  const kept = listOf(written).filter((glob) => !glob.startsWith('!'));
  const leftOut = listOf(written).flatMap((glob) => (glob.startsWith('!') ? glob.slice(1) : []));
  return `${named(kept) || 'source code'}${around(' other than ', named(leftOut))}`;
}

function steps({ run, run_any, instead, before, before_running, when_changed }: Condition): string {
  const moments = listOf<Moment>(before ?? (before_running ? [] : 'finish'));
  const when = [...moments.map((moment) => MOMENTS[moment]), ...listOf(before_running).map((text) => `\`${text}\``)];
  const due = [...listOf(run).map((text) => `\`${text}\``), ...listOf(run_any).map((task) => TASKS[task])];
  const target = when_changed ? ` to ${files(when_changed)}` : '';
  const start =
    moments.join() === 'edit'
      ? `Before its first edit${target}`
      : `After the last edit${target} and before ${listed(when, 'or')}`;
  return `${start}, the agent runs ${listed(due, 'and')}${around(', or ', anyOf(instead))}.`;
}

function describeCondition(condition: Condition): string {
  const { never_run, never_edit, never_create, never_add, never_import, read, when_changed, also_change } = condition;
  const asked = condition.unless_asked ? ', unless it is asked to' : '';
  if (never_run) {
    const limits = around(' from ', anyOf(condition.from)) + around(', other than ', anyOf(condition.except));
    return `The agent does not run ${anyOf(never_run)}${limits}${asked}.${around(' It runs ', anyOf(condition.instead), ' instead.')}`;
  }
  if (never_edit) return `The agent does not edit ${files(never_edit)}${asked}.`;
  if (condition.never_change)
    return `The agent does not change existing files in ${files(condition.never_change)}${asked}.`;
  if (never_create) return `The agent does not create ${files(never_create)}${asked}.`;
  if (condition.run ?? condition.run_any) return steps(condition);
  if (read) return `Before its first edit to ${files(when_changed)}, the agent reads ${quoted(listOf(read))}.`;
  if (also_change) {
    const moments = listOf<Moment>(condition.before).map((moment) => MOMENTS[moment]);
    const [work, when] = moments.length > 0 ? ['Work', ` before ${listed(moments, 'or')}`] : ['A turn', ''];
    return `${work} that changes ${files(when_changed)} also changes ${files(also_change)}${when}.`;
  }
  if (never_add ?? never_import) {
    const banned = [
      anyOf(listOf(never_add).map((text) => text.replaceAll('\\*', '*').trim())),
      around('an import of ', anyOf(never_import)),
    ].filter(Boolean);
    return `The agent does not add ${banned.join(', or ')} to ${files(condition.in)}${asked}.`;
  }
  const { never_commit_to, never_push_to, branch_like, subject_length } = condition;
  const moves = [around('commit to ', anyOf(never_commit_to)), around('push to ', anyOf(never_push_to))];
  const message = [
    ...listOf(condition.commit_style).map((style) => STYLES[style]),
    around('has a subject like ', anyOf(condition.subject_like)),
    subject_length ? `has a subject of at most ${subject_length} characters` : '',
    around('holds ', quoted(listOf(condition.message_has))),
    around('does not hold ', anyOf(condition.message_lacks)),
  ];
  const sentences = [
    around('The agent does not ', listed(moves.filter(Boolean), 'or'), `${asked}.`),
    around('A new branch is named like ', anyOf(branch_like), '.'),
    around('Each commit message ', listed(message.filter(Boolean), 'and'), '.'),
  ];
  return sentences.filter(Boolean).join(' ');
}

/** A check in plain words, with its commands and patterns as Markdown code spans. */
export function describeCheck(check: Check): string {
  return conditionsOf(check).map(describeCondition).join(' ');
}
