import { CtxkitError } from '#platform/errors';
import { redact } from '#platform/secrets';
import { clip, lineAt, oneLine } from '#platform/text';
import { CANONICAL_RULES, sealOf } from '../../sources/compiled';
import { holdsLine, type Layout, type Range } from './layout';
import type { RuleText } from './rule-text';

/** Further down, such words are about other files. */
const NOTICE_LINES = 6;
const MADE =
  /\bauto-?generated\b|\bautomatically generated\b|\bgenerated (automatically )?(by|from|with)\b|@generated/i;
const KEEP_OUT = /\b(do not|don['’]t|never) (edit|modify)\b|\boverwritten\b/i;
const OF_ITSELF =
  /^\W*(warning\W+|note\W+)?(this (file|document)|auto-?generated|generated (by|from|file)|do not edit\W+(this|generated|auto))/i;

/** The words with which a file says that a tool writes all of it. */
export function generatedNotice({ layout: { markdown } }: { layout: Pick<Layout, 'markdown'> }): string | null {
  const { text, comments, visible, frontMatterEnd } = markdown;
  if (sealOf(text) === 'intact') return `Compiled from ${CANONICAL_RULES}`;
  const last = lineAt(text, frontMatterEnd) + NOTICE_LINES;
  const hidden = comments
    .filter(({ start }) => lineAt(text, start) <= last)
    .map(({ start, end }) => text.slice(start + 4, end - 3))
    // A comment that opens a block speaks only for that block.
    .find(
      (words) =>
        (MADE.test(words) || (/generated/i.test(words) && KEEP_OUT.test(words))) && !/\b(begin|start)\b/i.test(words),
    );
  const shown = visible
    .split('\n', last)
    .find((line) => OF_ITSELF.test(line) && /generated/i.test(line) && KEEP_OUT.test(line));
  const notice = hidden ?? shown;
  return notice === undefined ? null : clip(redact(oneLine(notice)), 200);
}

function generated(message: string): CtxkitError {
  return new CtxkitError('invalid', message, {
    code: 'GENERATED',
    hint: 'An edit there would be overwritten. Change what it is made from.',
  });
}

export function requireHandWritten(file: RuleText): void {
  const notice = generatedNotice(file);
  if (notice !== null) throw generated(`${file.path} is generated: it says “${notice}”.`);
}

/** Refuses when a tool's block in the file has a line that `isMeant`. */
export function refuseGeneratedLines(
  { path, layout }: RuleText,
  isMeant: (text: string, line: number) => boolean,
): void {
  const own = layout.prepared.withTags.split('\n');
  const at = layout.prepared.visible
    .split('\n')
    .findIndex((text, index) => text !== own[index] && isMeant(text, index + 1));
  if (at !== -1) throw generated(`${path}:${at + 1} is in a block that a tool generates.`);
}

export function refuseGeneratedIn(file: RuleText, range: Range): void {
  refuseGeneratedLines(file, (_, line) => holdsLine(range, line));
}
