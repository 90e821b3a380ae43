import { CtxkitError } from '#platform/errors';
import type { Block } from '../../sources/markdown/blocks';
import { depthOfRow } from '../../sources/markdown/code-blocks';
import { isLabel } from '../../sources/markdown/wording';
import type { RuleEntry } from './entries';
import { gainsLabel } from './labels';
import { isInCode, isInside, isRow, rangeOf, type Range } from './layout';
import { countingOn, renumbered } from './numbers';
import type { RuleText } from './rule-text';
import { firstDisturbed, isBlankAt, replaceLines, splice } from './splice';

/** Takes the lines out with one of the blank lines around them, or leaves a blank one where two blocks would join. */
function cut(file: RuleText, { line, endLine }: Range): RuleText {
  // A code block's fences are like the ends of a file.
  const code = isInCode(file.layout, line) ? file.layout.shapes.get(line)?.node : undefined;
  const fences = code && rangeOf(code);
  const isLast = endLine >= (fences ? fences.endLine - 1 : file.lines.length);
  const isAfterGap = isBlankAt(file, line - 1);
  const isApart = (isAfterGap || fences?.line === line - 1) && isBlankAt(file, endLine + 1);
  const range = isLast
    ? { line: Math.max(1, line - Number(isAfterGap)), endLine }
    : { line, endLine: endLine + Number(isApart) };
  const result = replaceLines(file, range, []);
  return firstDisturbed(file, result, range) === null ? result : splice(file, { line, endLine }, [{ text: '' }]);
}

/** The lead-in that introduces nothing but this entry. */
function ownLeadIn({ layout, facts }: RuleText, entry: RuleEntry): Block | undefined {
  const block = layout.blocks.findLast(({ endLine }) => endLine < entry.line);
  const isAlone = layout.blocks.some(({ line, endLine }) => line === entry.line && endLine <= entry.endLine);
  return block?.kind === 'prose' && isAlone && !facts.some((fact) => isInside(block, fact)) ? block : undefined;
}

/** A table's only row takes the header along. */
function withSpentHeader({ layout }: RuleText, entry: RuleEntry): RuleEntry {
  const header = isRow(layout, entry.line) ? layout.shapes.get(entry.line)?.header : undefined;
  const isOnly = header && rangeOf(header).line + 2 === entry.line && !isRow(layout, entry.endLine + 1);
  return isOnly ? { ...entry, line: entry.line - 2 } : entry;
}

export function removeEntry(file: RuleText, given: RuleEntry): RuleText {
  const entry = withSpentHeader(file, given);
  if (entry.kind === 'file') return replaceLines(file, { line: 1, endLine: file.lines.length }, []);
  const { layout } = file;
  const item = layout.items.find((each) => each.line === entry.line && each.endLine === entry.endLine);
  const counted = item ? renumbered(file, countingOn(file, item), -1) : file;
  const result = cut(counted, entry);
  const [own = 0, next = 0] = [entry.line - 1, entry.endLine].map((at) => depthOfRow(file.lines[at]?.text ?? ''));
  if (isInCode(layout, entry.line) && (next > own || gainsLabel(file, result)))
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
