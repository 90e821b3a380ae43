import { join } from 'node:path';
import { memoized } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { statOrNull } from '#platform/files';
import type { Change, RuleChange } from '../ledger/proposals';
import { diffCtx, type CtxText } from './ctx-text';
import { applyChanges } from './edit';
import { applyRuleChanges } from './rules/apply';
import { requireHandWritten } from './rules/generated';
import { ruleWrites, type RuleRewrite } from './rules/revision';
import { isRuleText } from './rules/rule-text';
import { readRuleFile, type Target } from './target';

/** One checkout's copy of a `.ctx` or a rule file, before and after. */
export interface Rewrite {
  target: Target;
  before: CtxText;
  after: CtxText;
  formerKeys?: RuleChange['formerKeys'];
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

/** What the changes make of their file, which comes first, and of any rule file that they move something to or copy. */
export function planChanges(target: Target, file: CtxText, changes: Change[]): [Rewrite, ...Rewrite[]] {
  if (!isRuleText(file)) return [{ target, before: file, after: applyChanges(file, changes) }];
  const read = memoized((path) => {
    const opened = path === file.path ? { target, file } : readRuleFile(target.checkout, path);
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
  return [
    { target, before: file, after, formerKeys: changes.flatMap(({ rule }) => rule?.formerKeys ?? []) },
    ...others.map((other) => ({ target: read(other.path).target, before: read(other.path).file, after: other })),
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
    rules.length > 0 ? ruleWrites(rules).writes : rewrites.map(({ target, after }) => ({ target, text: after.text }));
  return writes.map(({ target, text }) => diffCtx(target.path, target.text, text)).join('');
}
