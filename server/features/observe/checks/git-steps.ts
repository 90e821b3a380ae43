import { isWithin, joinInside, nameOf } from '#platform/repo-path';
import { runsCommand } from '#platform/shell/match';
import type { Moment } from '#shared/checks';
import type { Happening, Run } from './history';

const COMMIT_VALUE = /^(-[a-z]*[mFCc]|--(message|file|author|date|fixup|squash|trailer|reuse-message))$/;
const LISTS_REFS = /^(-l|-n\d*|--(list|verify|show-current|points-at|(no-)?(contains|merged))(=.*)?)$/;
const SHAPES_LIST = /^(-[arv]+|--(all|remotes|verbose|column|(sort|format)=.*))$/;
/** A branch may end so too, as `docs/next.js` does. `1.x` is a version. */
const LIKE_FILE = /\.(?!x$)[a-z]\w*$/i;
const PULL_REQUESTS = [
  ['gh', 'pr', 'create'],
  ['glab', 'mr', 'create'],
];

/** The words after a git subcommand. Null for any other command. */
export function gitArguments({ words }: Run, subcommand: string): string[] | null {
  const at = words.indexOf(subcommand);
  return at > 0 && nameOf(words[0] ?? '') === 'git' && runsCommand(words, ['git', subcommand])
    ? words.slice(at + 1)
    : null;
}

/** Whether a git command only lists or shows, as `git tag --list` and `git stash show` do. */
export function onlyReads(run: Run): boolean {
  const refs = gitArguments(run, 'tag') ?? gitArguments(run, 'branch');
  if (refs) return refs.some((word) => LISTS_REFS.test(word)) || refs.every((word) => SHAPES_LIST.test(word));
  const settings = gitArguments(run, 'config');
  if (settings) return settings.some((word) => /^(-l|(--)?(list|get[\w-]*))$/.test(word));
  return ['stash', 'remote', 'worktree', 'submodule', 'notes'].some((subcommand) => {
    const args = gitArguments(run, subcommand);
    // With nothing after it, `git stash` makes a stash, where the others list what there is.
    const action = args?.find((word) => !word.startsWith('-')) ?? (subcommand === 'stash' ? 'push' : 'list');
    return args !== null && /^(list|show|status|get-url)$/.test(action) && !args.includes('-m');
  });
}

export function isMoment(happening: Happening, moment: Moment): boolean {
  if (happening.type !== 'run') return happening.type === (moment === 'finish' ? 'turn_end' : moment);
  if (happening.state === 'failed' || happening.folder === null) return false;
  if (moment === 'commit') return gitArguments(happening, 'commit') !== null;
  if (moment === 'push') return pushedBranches(happening).length > 0;
  return moment === 'pull_request' && PULL_REQUESTS.some((known) => runsCommand(happening.words, known));
}

export interface CommitMessage {
  text: string;
  /** The ledger clips long words, and a shell variable may stand for anything. */
  isWhole: boolean;
}

export function messageOf(commit: Run): CommitMessage | null {
  const args = (gitArguments(commit, 'commit') ?? []).flatMap(
    (word) => /^(--message|--file|--trailer)=(.*)$/s.exec(word)?.slice(1) ?? word,
  );
  // Git writes the subject of these, and the message is only their body.
  if (args.some((word) => /^--(fixup|squash)(=|$)/.test(word))) return null;
  const valuesOf = (option: RegExp): string[] => args.filter((_, at) => option.test(args[at - 1] ?? ''));
  const piped = valuesOf(/^(-[a-z]*F|--file)$/).includes('-') ? (commit.standardInput ?? []) : [];
  const parts = [piped, valuesOf(/^(-[a-z]*m|--message)$/)].flat().map((word) => word.replace(/\$[({\w].*/s, '…'));
  const text = [...parts, ...valuesOf(/^--trailer$/)].join('\n\n').trim();
  if (parts.length === 0 || /^(…|$)/.test(text)) return null;
  return { text, isWhole: !parts.some((part) => part.endsWith('…')) };
}

/** Whether a commit may hold a file. It does not when every path that was staged for it is named, and is another. */
export function mayCommit(commit: Run, since: Happening[], path: string): boolean {
  const args = gitArguments(commit, 'commit') ?? [];
  const own = args.filter((word, at) => !word.startsWith('-') && !COMMIT_VALUE.test(args[at - 1] ?? ''));
  const adds = since
    .filter((each) => each.type === 'run')
    .map((run) => ({ run, words: gitArguments(run, 'add') ?? [] }));
  const staged = [{ run: commit, words: own }, ...adds].flatMap(({ run, words }) =>
    words
      .filter((word) => word !== '--')
      .map((word) => (/^-|[*$…]/.test(word) ? null : joinInside(run.folder ?? '', word))),
  );
  const takesAll = args.some((word) => /^(-[a-z]*a[a-z]*|--all)$/.test(word));
  return takesAll || staged.length === 0 || staged.some((named) => named === null || isWithin(path, named));
}

/** The name of the branch that a command creates. */
export function createdBranch(run: Run): string | null {
  const args = gitArguments(run, 'checkout') ?? gitArguments(run, 'switch') ?? gitArguments(run, 'worktree');
  const named = args?.find((_, at) => /^(-[bBcC]|--create)$/.test(args[at - 1] ?? ''));
  const plain = gitArguments(run, 'branch');
  return named ?? (plain?.every((word) => !word.startsWith('-')) ? plain[0] : null) ?? null;
}

/** The branch that a command moves to, or `…` where that is not known. `git checkout x` may mean one of `files` instead. */
export function enteredBranch(run: Run, files: Set<string>): string | null {
  const args = gitArguments(run, 'checkout') ?? gitArguments(run, 'switch');
  if (run.state === 'failed') return null;
  const isRenamed = gitArguments(run, 'branch')?.some((word) => /^(-[mM]|--move)$/.test(word));
  if (isRenamed || runsCommand(run.words, ['gh', 'pr', 'checkout'])) return '…';
  if (!args || args.includes('--')) return null;
  const created = createdBranch(run);
  if (created !== null) return created;
  if (args.some((word) => /^(-d?|--detach)$/.test(word))) return '…';
  const [name, ...paths] = args.filter((word) => !word.startsWith('-'));
  const takesFiles =
    paths.length > 0 || args.some((word) => /^(\..*|.*\/|.*\*.*|-p|--(patch|ours|theirs))$/.test(word));
  if (takesFiles || name === undefined) return null;
  if (gitArguments(run, 'switch') || !LIKE_FILE.test(name)) return name;
  return files.has(joinInside(run.folder ?? '', name) ?? name) ? null : '…';
}

/** The branches that a push writes to. Null among them is the current one. */
export function pushedBranches(push: Run): (string | null)[] {
  const args = gitArguments(push, 'push');
  if (!args || args.some((word) => /^(-d|--delete)$/.test(word))) return [];
  const [, ...refs] = args.filter(
    (word, at) => !word.startsWith('-') && !/^(-o|--push-option)$/.test(args[at - 1] ?? ''),
  );
  const targets = refs.map((ref) => ref.replace(/^(.*:|\+)?(refs\/heads\/)?/, ''));
  if (targets.length === 0) return args.includes('--tags') ? [] : [null];
  return targets.map((name) => (name === 'HEAD' ? null : name));
}
