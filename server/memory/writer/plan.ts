import { join } from 'node:path';
import { memoized } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { statOrNull } from '#platform/files';
import type { Change, RuleChange } from '../ledger/proposals';
import type { Succession } from '../ledger/successors';
import { diffCtx, type CtxText } from './ctx-text';
import { applyChanges } from './edit';
import { wordingOf } from './fields';
import type { FileWrite } from './journal';
import { applyRuleChanges } from './rules/apply';
import { requireHandWritten } from './rules/generated';
import { rekeySettings } from './rules/rekey';
import { ruleWrites, type RuleRewrite } from './rules/revision';
import { isRuleText, parseRuleText } from './rules/rule-text';
import { readRuleFile, type Target } from './target';

/** One checkout's copy of a `.ctx` or a rule file, before and after. */
export interface Rewrite {
  target: Target;
  before: CtxText;
  after: CtxText;
  formerKeys?: RuleChange['formerKeys'];
  /** It holds no rules, and only its links change. */
  isPage?: boolean;
  /** The entries of a `.ctx` that another has now. */
  moves?: Move[];
}

export type Move = Omit<Succession, 'at'>;

export function movesIn(path: string, changes: Change[]): Move[] {
  return changes.flatMap(({ section, key, before, after, movedTo }) => {
    if (!movedTo || !before || after) return [];
    const successor = `${movedTo.path}#${section}/${movedTo.key}`;
    return { key: `${path}#${section}/${key}`, successor, content: wordingOf(section, before) };
  });
}

/** The settings whose keys follow a `.ctx`'s entries to their new file. */
export function settingsAfter({ target, moves = [] }: Rewrite, given: FileWrite[] = []): FileWrite[] {
  const own = given.filter((write) => write.target.checkout.root === target.checkout.root);
  return rekeySettings(target.checkout, new Map(moves.map(({ key, successor }) => [key, successor])), own);
}

/** Writing there would bring back a file that someone has moved or deleted, with nothing else in it. */
function requireStillThere({ path, bytes }: Target, changes: Change[]): void {
  const places = changes.flatMap(({ rule }) => [rule?.place ?? [], rule?.to ?? []].flat());
  if (bytes !== null || !places.some((place) => place.path === path && !place.isNew)) return;
  throw new CtxkitError('conflict', `${path} is no longer there.`, {
    code: 'FILE_GONE',
    hint: 'Switch to the branch that has it, or reject this and propose it for the file that took its place.',
  });
}

/**
 * What the changes make of their file, which comes first, and of any file that they move something to, copy or relink.
 * `pending` are files as earlier revisions of the same write leave them.
 */
export function planChanges(
  target: Target,
  file: CtxText,
  changes: Change[],
  pending: FileWrite[] = [],
): [Rewrite, ...Rewrite[]] {
  if (!isRuleText(file))
    return [{ target, before: file, after: applyChanges(file, changes), moves: movesIn(file.path, changes) }];
  const read = memoized((path) => {
    const onDisk = path === file.path ? { target, file } : readRuleFile(target.checkout, path);
    const written = pending.findLast((write) => write.target.absolute === onDisk.target.absolute);
    const opened = written ? { target: written.target, file: parseRuleText(path, written.text) } : onDisk;
    requireStillThere(opened.target, changes);
    requireHandWritten(opened.file);
    return opened;
  });
  const [after, ...others] = applyRuleChanges(
    read(file.path).file,
    changes,
    (path) => read(path).file,
    (path) => statOrNull(join(target.checkout.root, path)) !== null,
  );
  const pages = changes.flatMap(({ rule }) => rule?.linkers ?? []).flatMap(({ path, isPage }) => (isPage ? path : []));
  return [
    {
      target: read(file.path).target,
      before: read(file.path).file,
      after,
      formerKeys: changes.flatMap(({ rule }) => rule?.formerKeys ?? []),
    },
    ...others.map((other) => ({
      target: read(other.path).target,
      before: read(other.path).file,
      after: other,
      isPage: pages.includes(other.path),
    })),
  ];
}

export function changesAnything(rewrites: Rewrite[]): boolean {
  return rewrites.some(({ before, after }) => before !== after);
}

export function ruleRewritesIn(rewrites: Rewrite[]): RuleRewrite[] {
  return rewrites.flatMap(({ before, after, ...rest }) =>
    isRuleText(before) && isRuleText(after) ? { ...rest, before, after } : [],
  );
}

/** One checkout's rewrites as a diff, with the settings whose keys follow them. */
export function diffOfPlan(rewrites: Rewrite[]): string {
  const rules = ruleRewritesIn(rewrites);
  const writes =
    rules.length > 0
      ? ruleWrites(rules).writes
      : rewrites.flatMap((each) => [{ target: each.target, text: each.after.text }, ...settingsAfter(each)]);
  return writes.map(({ target, text }) => diffCtx(target.path, target.text, text)).join('');
}
