import type { CommandBan, KnownCommand, PathBan } from '#memory/sources/checks/compiled-check';
import { matchesAny } from '#platform/path-pattern';
import { bareNameOf, folderOf, isWithin, nameOf } from '#platform/repo-path';
import { runsCommand } from '#platform/shell/match';
import { broken, followed, isInScope, ofCommand, worstOf, type Trial, type Verdict } from './action';
import { mayHaveAsked, wasNamed } from './asked';
import { onlyReads } from './git-steps';
import { editsIn, historyBefore, runsIn, type Change, type Happening, type Run } from './history';
import { tense } from './wording';

/** Asking for the later step asks for those that lead to it. */
const IMPLIED_BY: Partial<Record<string, string[]>> = {
  add: ['commit', 'stage', 'push', 'pr', 'pull request', 'ship', 'land'],
  commit: ['push', 'pr', 'pull request', 'ship', 'land', 'merge', 'release', 'check in'],
  push: ['pr', 'pull request', 'ship', 'land', 'publish', 'release'],
};

const MAKES_FILES = /^[\w:-]*(migrat|generate|revision|create|new)[\w:-]*$/i;

/** A rule for one part of the project governs the commands that run there, or that follow an edit to its files. */
export function governs(trial: Trial, run: Run): boolean {
  const { scope } = trial;
  if (scope.patterns.length === 0 && isWithin(run.folder ?? '', scope.folder)) return true;
  const isElsewhere = run.folder !== '' && scope.patterns.length === 0;
  const last = isElsewhere ? undefined : historyBefore(trial, run).findLast((each) => each.type === 'edit');
  return last !== undefined && 'path' in last && isInScope(scope, last.path);
}

/** `uv run pytest` is a run of `pytest`, and is still the way out of a ban on it. */
function isWayOut({ words }: Run, ban: KnownCommand, wayOut: KnownCommand): boolean {
  const isLaunched = words[0] === wayOut.words[0] && nameOf(words[0] ?? '') !== nameOf(ban.words[0] ?? '');
  return isLaunched || (runsCommand(words, wayOut.words) && runsCommand(wayOut.words, ban.words));
}

/** Where a ban is on a subcommand's option, the words for a run of that subcommand without it. */
function withoutOption(run: Run, ban: KnownCommand): string | null {
  const [option, ...others] = ban.words.filter((word) => word.startsWith('-'));
  const plain = ban.words.filter((word) => word !== option);
  if (!option?.startsWith('--') || others.length > 0 || plain.length < 2 || !runsCommand(run.words, plain)) return null;
  // A variable, a clipped line or a short form may hide it, and `--force-with-lease` or `+main` is close to `--force`.
  const mayBeShort = (word: string): boolean => /^-\w+$/.test(word) && word.toLowerCase().includes(option.charAt(2));
  const isUnclear = run.words.some(
    (word) => word.startsWith(option) || mayBeShort(word) || /^(\+\w|\$[{\w]|…$)/.test(word),
  );
  return isUnclear || onlyReads(run) ? null : `\`${plain.join(' ')}\` without \`${option}\``;
}

function judgeRun(rule: CommandBan, trial: Trial, run: Run): Verdict | null {
  const isRun = ({ words }: KnownCommand): boolean => runsCommand(run.words, words);
  const ban = rule.banned.find((each) => isRun(each) && !rule.instead.some((way) => isWayOut(run, each, way)));
  if (!ban) {
    const used = rule.instead.find(isRun);
    const done = used ? `\`${used.text}\`` : rule.banned.map((each) => withoutOption(run, each)).find(Boolean);
    return done && governs(trial, run) ? followed(`It ran ${done}.`) : null;
  }
  // A ban on `git tag` is about making tags. One on `git tag --list` means just that.
  if (onlyReads(run) && !(ban.words.length > 2 && onlyReads({ ...run, words: ban.words }))) return null;
  if (rule.except.some(isRun) || (rule.from !== null && run.folder !== rule.from) || !governs(trial, run)) return null;
  const history = historyBefore(trial, run);
  const names = ban.words
    .filter((word) => word !== 'git' && /^[\w./-]/.test(word))
    .map((word) => word.replace(/^--/, ''));
  const hints = [...names, ...names.flatMap((name) => IMPLIED_BY[name] ?? [])];
  if (rule.unlessAsked ? mayHaveAsked(history, hints) : wasNamed(history, [names])) return null;
  return broken(
    `It ${tense(trial.action, 'ran', 'would run')} \`${ban.text}\`${rule.unlessAsked ? ' without being asked' : ''}.`,
  );
}

export function judgeCommand(rule: CommandBan, trial: Trial): Verdict | null {
  return worstOf(runsIn(trial.action).map((run) => ofCommand(judgeRun(rule, trial, run), run)));
}

export function judgePath({ paths, of, unlessAsked }: PathBan, trial: Trial): Verdict | null {
  const { action } = trial;
  const isCovered = (edit: Change): boolean => {
    if (of === 'any') return true;
    const written = action.kind === 'call' ? action.written?.find(({ path }) => path === edit.path) : undefined;
    if (of === 'new' || !written) return written?.created ?? false;
    // A file that the session wrote, or had a tool make, is still its own to correct.
    const mayBeOwn = (each: Happening): boolean =>
      each.type === 'run'
        ? each.words.some((word) => MAKES_FILES.test(word))
        : 'path' in each && each.type !== 'read' && each.path === edit.path;
    return !written.created && written.removed !== null && !historyBefore(trial, edit).some(mayBeOwn);
  };
  const edits = editsIn(action).filter((edit) => matchesAny(paths.patterns, edit.path) && isCovered(edit));
  const unasked = edits.find((edit) => {
    const history = historyBefore(trial, edit);
    const { path } = edit;
    if (!unlessAsked) return !wasNamed(history, [[path]]);
    const topics = /\.mdx?$/.test(path) ? ['doc', 'docs', 'document', 'readme', 'markdown', 'plan', 'write up'] : [];
    return !mayHaveAsked(history, [bareNameOf(path), ...folderOf(path).split('/').filter(Boolean), ...topics]);
  });
  const done = `${tense(action, 'was', 'would be')} ${of === 'new' ? 'created' : 'edited'}`;
  return unasked ? broken(`${unasked.path} ${done}.`, unasked.path) : null;
}
