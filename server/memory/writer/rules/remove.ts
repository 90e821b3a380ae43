import { CtxkitError } from '#platform/errors';
import { labelsOf } from '#shared/headings';
import type { Block } from '../../sources/markdown/blocks';
import { isLabel } from '../../sources/markdown/wording';
import type { RuleEntry } from './entries';
import { isInCode, isInside, isRow, type Range } from './layout';
import { countingOn, renumbered } from './numbers';
import { originOf, type RuleText } from './rule-text';
import { firstDisturbed, isBlankAt, replaceLines, splice } from './splice';

/** Takes the lines out with one of the blank lines around them, or leaves a blank one where two blocks would join. */
function cut(file: RuleText, { line, endLine }: Range): RuleText {
  const isLast = endLine >= file.lines.length;
  const isApart = isBlankAt(file, line - 1) && isBlankAt(file, endLine + 1);
  const range = isLast
    ? { line: Math.max(1, line - Number(isApart)), endLine }
    : { line, endLine: endLine + Number(isApart) };
  const result = replaceLines(file, range, []);
  return firstDisturbed(file, result, range) === null ? result : splice(file, { line, endLine }, [{ text: '' }]);
}

/** Whether a fact now stands under words that it did not, as when "Never:" has lost its list and meets the next one. */
function gainsLabel(before: RuleText, after: RuleText): boolean {
  const originAt = (file: RuleText, line: number): string => file.lines[line - 1]?.origin ?? originOf('', line);
  const contexts = new Map(before.facts.map(({ line, context }) => [originAt(before, line), labelsOf(context)]));
  return after.facts.some(({ line, context }) => {
    const had = contexts.get(originAt(after, line));
    return had !== undefined && labelsOf(context).some((label) => !had.includes(label));
  });
}

/** The lead-in that introduces nothing but this entry. */
function ownLeadIn({ layout, facts }: RuleText, entry: RuleEntry): Block | undefined {
  const block = layout.blocks.findLast(({ endLine }) => endLine < entry.line);
  const isAlone = layout.blocks.some(({ line, endLine }) => line === entry.line && endLine <= entry.endLine);
  return block?.kind === 'prose' && isAlone && !facts.some((fact) => isInside(block, fact)) ? block : undefined;
}

export function removeEntry(file: RuleText, entry: RuleEntry): RuleText {
  if (entry.kind === 'file') return replaceLines(file, { line: 1, endLine: file.lines.length }, []);
  const { layout } = file;
  const item = layout.items.find((each) => each.line === entry.line && each.endLine === entry.endLine);
  const counted = item ? renumbered(file, countingOn(file, item), -1) : file;
  const result = cut(counted, entry);
  if (isInCode(layout, entry.line) && gainsLabel(file, result))
    throw new CtxkitError('invalid', `The rows below ${file.path}:${entry.line} depend on it.`, {
      hint: 'Remove those first.',
    });
  if (entry.kind === 'section' || isRow(layout, entry.line) || isInCode(layout, entry.line)) return result;
  const leadIn = ownLeadIn(file, entry);
  const saysNoMore = leadIn !== undefined && isLabel(leadIn.text) && !/[.!?。]\s/.test(leadIn.text);
  const isSpent =
    saysNoMore && result.facts.some(({ line, endLine }) => line === leadIn.line && endLine === leadIn.endLine);
  return leadIn && (isSpent || gainsLabel(file, result))
    ? cut(counted, { line: leadIn.line, endLine: entry.endLine })
    : result;
}
