import type { Snapshot } from '#memory/ledger/history';
import type { Workspace } from '#memory/workspace';
import type { FileWrite } from '#memory/writer/journal';
import type { Rewrite } from '#memory/writer/plan';
import { withText } from '#memory/writer/rules/splice';
import { readRuleFile, readTarget } from '#memory/writer/target';
import type { RevisionDraft } from '#memory/writer/writer';
import { CtxkitError } from '#platform/errors';
import { REDACTED } from '#platform/secrets';
import { lineEndOf } from '#platform/text';
import { linesOf, mergePieces, wordsOf } from '#platform/text-diff';
import { checkoutFor } from '../origin';

/** The text without what the revision did to it. Null when the same lines have changed since. */
function without({ text_before: before, text_after: after, is_new }: Snapshot, current: string): string | null {
  // Git may have changed every line end on a checkout, and adding a line gives the last one an end.
  const end = lineEndOf(/[\r\n]/.test(current) ? current : before);
  const isOpen = [before, after, current].every((text) => !/[\r\n]$/.test(text));
  const alike = (text: string): string => {
    const own = end === lineEndOf(after) || text === current ? text : text.replaceAll(/\r\n?|\n/g, end);
    return isOpen && own !== '' ? `${own}${end}` : own;
  };
  const mergedBy = (split: (text: string) => string[]): string | null =>
    mergePieces(split(alike(after)), split(alike(current)), split(alike(before)));
  // A line with a secret differs from its snapshot, though nobody has changed it.
  const text = mergedBy(linesOf) ?? (after.includes(REDACTED) ? mergedBy(wordsOf) : null);
  // Rules that were added to a new file since would lose its front matter.
  if (text === null || (is_new === 1 && text !== '')) return null;
  return isOpen ? text.replace(/\r?\n$|\r$/, '') : text;
}

/** Undoes a revision of rule files line by line, so that later edits survive. Null when no file holds it any more. */
export function takeBackRules(
  workspace: Workspace,
  all: Snapshot[],
): Pick<RevisionDraft, 'rewrites' | 'settings' | 'unmade'> | null {
  const placed = all.map((snapshot) => ({ snapshot, checkout: checkoutFor(workspace, snapshot) }));
  const distinct = new Map(placed.map((each) => [`${each.checkout.root}\0${each.snapshot.ctx_path}`, each]));
  const [rewrites, settings, unmade]: [Rewrite[], FileWrite[], Rewrite['target'][]] = [[], [], []];
  for (const { snapshot, checkout } of distinct.values()) {
    const { ctx_path: path, entry, version } = snapshot;
    if (entry === null) {
      // Where a settings file has changed too much, its keys still follow the facts back.
      const target = readTarget(checkout, path);
      settings.push({ target, text: without(snapshot, target.text) ?? target.text });
      continue;
    }
    const { target, file } = readRuleFile(checkout, path);
    const text = without(snapshot, file.text);
    if (text === null) {
      throw new CtxkitError(
        'conflict',
        `Revision ${version} cannot be undone: its lines of ${path} have changed since.`,
        {
          code: 'CHANGED_SINCE',
          hint: 'Undo the later change first, or use `ctxkit revert`.',
        },
      );
    }
    rewrites.push({ target, before: file, after: withText(file, text) });
    if (snapshot.is_new === 1) unmade.push(target);
  }
  const [first, ...others] = rewrites;
  // A resolution may have left the files as they were, and still has its proposals to bring back.
  const wasWritten = all.some(({ text_before, text_after }) => text_before !== text_after);
  const isGone = wasWritten && rewrites.every(({ before, after }) => before === after);
  return first && !isGone ? { rewrites: [first, ...others], settings, unmade } : null;
}
