import type { BranchRule, CommitStyle, MessageRule } from '#memory/sources/checks/compiled-check';
import { broken, followed, ofCommand, worstOf, type Trial, type Verdict } from './action';
import { mayHaveAsked, wasDictated, wasNamed } from './asked';
import { governs } from './forbidden';
import { createdBranch, enteredBranch, gitArguments, isMoment, messageOf, pushedBranches } from './git-steps';
import { happeningsOf, historyBefore, runsIn, type Run } from './history';
import { isLike } from './wildcard';
import { quoted, tense } from './wording';

/** Git writes these itself. */
const GIT_SUBJECT = /^(Merge |Revert "|Reapply "|(fixup|squash|amend)! )/;
const PREFIX = /^(?:\p{Extended_Pictographic}\uFE0F? ?)?[A-Za-z][\w-]*(\([^()]+\))?!?: +(?=\S)/u;
/** A subject that breaks off where it may still come to have a prefix. */
const OPEN_PREFIX = /^(?:\p{Extended_Pictographic}\uFE0F? ?)?(?:[A-Za-z][\w-]*(?:\([^()]*\)?)?!?:?)?…$/u;

const SIGNATURE = /^(?:(?:[a-z]+-)+by|generated (?:with|by))\b/i;

/** A signature starts its line, perhaps after an emoji. Elsewhere, as in a wrapped sentence, it is only mentioned. */
function startsLine(message: string, signature: string): boolean {
  const lines = message.split(/\n|\\n/).map((line) => line.replace(/^[\s\p{Extended_Pictographic}\uFE0F]+/u, ''));
  return lines.some((line) => line.toLowerCase().startsWith(signature.toLowerCase()) && !line.startsWith('generated '));
}

/** Why a commit lacks a style. It is false when it has it, and null when that cannot be told. */
function styleFault(style: CommitStyle, subject: string, isWholeSubject: boolean): string | false | null {
  if (OPEN_PREFIX.test(subject)) return null;
  const [prefix, scope] = PREFIX.exec(subject) ?? [];
  if (style === 'conventional') return prefix === undefined && 'The commit message is not a Conventional Commit.';
  if (style === 'scoped') return scope === undefined && 'The commit message has no scope.';
  if (style === 'no_period') return isWholeSubject ? subject.endsWith('.') && 'The subject ends in a period.' : null;
  if (style === 'no_emoji') return /\p{Emoji_Presentation}|\uFE0F/u.test(subject) && 'The subject has an emoji.';
  // A name such as `README` or `GitHub` keeps its capitals.
  return /^[A-Z][a-z]+(\s|$)/.test(subject.slice(prefix?.length ?? 0)) && 'The subject starts with a capital.';
}

function judgeCommit(rule: MessageRule, trial: Trial, commit: Run): Verdict | null {
  const message = messageOf(commit);
  if (!message || GIT_SUBJECT.test(message.text)) return null;
  const [subject = ''] = message.text.split('\n');
  const isWholeSubject = !subject.endsWith('…');
  const holds = (text: string): boolean => message.text.toLowerCase().includes(text.toLowerCase());
  const signs = gitArguments(commit, 'commit')?.some((word) => /^(-[a-zA-Z]*s[a-zA-Z]*|--signoff)$/.test(word));
  const isThere = (text: string): boolean => holds(text) || (signs === true && /^signed-off-by/i.test(text));
  const isSigned = (text: string): boolean =>
    startsLine(message.text, text) || (signs === true && /^signed-off-by/i.test(text));
  const required = rule.styles.includes('signed_off') ? [...rule.has, 'Signed-off-by'] : rule.has;
  const isUnlike = rule.like.length > 0 && !rule.like.some((pattern) => isLike(subject, pattern));
  const faults = [
    ...rule.styles.filter((style) => style !== 'signed_off').map((style) => styleFault(style, subject, isWholeSubject)),
    isUnlike && (isWholeSubject ? `The subject is not like ${quoted(rule.like, 'or')}.` : null),
    rule.length !== null &&
      (subject.length > rule.length ? `The subject is over ${rule.length} characters.` : isWholeSubject ? false : null),
    ...required.map((text) => !isThere(text) && (message.isWhole ? `The commit message lacks \`${text}\`.` : null)),
    ...rule.lacks.map((text) =>
      (SIGNATURE.test(text) ? isSigned(text) : holds(text))
        ? `The commit message has \`${text}\`.`
        : message.isWhole
          ? false
          : null,
    ),
  ];
  const fault = faults.find((each) => typeof each === 'string');
  if (fault !== undefined) return wasDictated(historyBefore(trial, commit), subject) ? null : broken(fault);
  return faults.includes(null) ? null : followed('The commit message is as the rule asks.');
}

export function judgeMessage(rule: MessageRule, trial: Trial): Verdict | null {
  const commits = runsIn(trial.action).filter((run) => isMoment(run, 'commit') && governs(trial, run));
  return worstOf(commits.map((commit) => ofCommand(judgeCommit(rule, trial, commit), commit)));
}

/** A host reports the branch of its own folder, at some time during the call. It counts where the commands agree. */
function branchAt(trial: Trial, run: Run): string | null {
  const { action } = trial;
  const own = happeningsOf(action).filter((each) => each.type === 'run');
  if (action.kind === 'call' && run.worktree !== action.worktree) return null;
  const history = historyBefore(trial, run);
  const before = history.filter((each) => each.type === 'run');
  const files = new Set(history.flatMap((each) => ('path' in each ? each.path : [])));
  const entered = (each: Run): string | null => enteredBranch(each, files);
  if (before.some((each) => gitArguments(each, 'worktree')?.[0] === 'add')) return null;
  const move = before.findLast((each) => entered(each) !== null);
  // It may have moved another repository.
  if (move?.folder === null) return null;
  if (move && own.includes(move)) return entered(move);
  const reported = action.kind === 'call' && !own.some(entered) ? (action.branch ?? null) : null;
  return !move || entered(move) === reported ? reported : null;
}

function judgeGitStep(rule: BranchRule, trial: Trial, run: Run): Verdict | null {
  const created = rule.like.length > 0 && run.state === 'ran' ? createdBranch(run) : null;
  if (created !== null) {
    if (rule.like.some((pattern) => isLike(created, pattern)))
      return followed('The new branch is named as the rule asks.');
    // A copy of a remote branch takes the name that someone else chose.
    if (run.words.some((word) => word.endsWith(`/${created}`) && /^(origin|upstream)\//.test(word))) return null;
    if (/[$…]/.test(created) || wasNamed(historyBefore(trial, run), [[created]])) return null;
    return broken(`The new branch is not named like ${quoted(rule.like, 'or')}.`);
  }
  const isPush = isMoment(run, 'push');
  const banned = isPush ? rule.noPush : isMoment(run, 'commit') ? rule.noCommit : [];
  if (banned.length === 0 || !governs(trial, run)) return null;
  const targets = (isPush ? pushedBranches(run) : [null]).map((name) => name ?? branchAt(trial, run));
  const hit = banned.find((pattern) => targets.some((name) => name !== null && isLike(name, pattern)));
  const [verb, did] = isPush ? ['push', 'pushed'] : ['commit', 'committed'];
  if (hit === undefined)
    return targets.some((name) => name === null || /[$…]/.test(name)) ? null : followed(`It ${did} to another branch.`);
  const history = historyBefore(trial, run);
  const phrases = ['to', 'on'].map((word) => [verb, `${word} ${hit}`]);
  const wasAsked = wasNamed(history, phrases) || (rule.unlessAsked && mayHaveAsked(history, [hit]));
  return wasAsked ? null : broken(`It ${tense(trial.action, did, `would ${verb}`)} to \`${hit}\`.`);
}

export function judgeBranch(rule: BranchRule, trial: Trial): Verdict | null {
  return worstOf(runsIn(trial.action).map((run) => ofCommand(judgeGitStep(rule, trial, run), run)));
}
