import { REDACTED } from '#platform/secrets';
import { lineEndOf } from '#platform/text';
import { linesOf, mergePieces, wordsOf } from '#platform/text-diff';
import type { Snapshot } from '../../ledger/history';

/** The text without what a revision did to it. Null when the same lines have changed since. */
export function takenBack(
  { text_before: before, text_after: after, is_new }: Pick<Snapshot, 'text_before' | 'text_after' | 'is_new'>,
  current: string,
): string | null {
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
