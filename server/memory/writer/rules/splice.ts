import { diffArrays } from 'diff';
import { CtxkitError } from '#platform/errors';
import { lineEndOf } from '#platform/text';
import { closestRewording } from '../../identity';
import { marksOf, type Range, type Shape } from './layout';
import { fromLines, splitLines, type Line, type RuleText } from './rule-text';

export function breaksOut({ path }: RuleText, problem: string, hint?: string): CtxkitError {
  return new CtxkitError('invalid', `The text does not fit its place in ${path}: ${problem}.`, {
    code: 'BREAKS_OUT',
    hint: hint ?? 'Nothing was changed.',
  });
}

export function linesIn({ lines }: RuleText, { line, endLine }: Range): Line[] {
  return lines.slice(line - 1, endLine);
}

/** True also past either end of the file. */
export function isBlankAt({ lines }: RuleText, line: number): boolean {
  return /^[\s>]*$/.test(lines[line - 1]?.text ?? '');
}

/** The empty range after a line. */
export function gapAfter(line: number): Range {
  return { line: line + 1, endLine: line };
}

/** The new lines, each with the end and the origin of the old one that it is, or that it rewords. */
export function succeeding(old: Line[], texts: string[]): Line[] {
  const bare = (text: string): string => text.slice(marksOf(text).join('').length);
  const runs = diffArrays(
    old.map(({ text }) => bare(text)),
    texts.map(bare),
  );
  const lines: Line[] = [];
  let [at, gone]: [number, Line[]] = [0, []];
  for (const { added, removed, count } of runs) {
    const own = added ? [] : old.slice(at, (at += count));
    const candidates = gone.map((line) => ({ line, content: line.text, context: '' }));
    for (const [index, text] of (removed ? [] : texts.slice(lines.length, lines.length + count)).entries()) {
      const sameSize = added ? (gone.length === count ? gone : []) : own;
      lines.push({ ...(sameSize[index] ?? closestRewording({ content: text, context: '' }, candidates)?.line), text });
    }
    gone = removed ? own : [];
  }
  return lines;
}

/** The file with another text, in which its rules are still known. */
export function withText(file: RuleText, text: string): RuleText {
  if (text === file.text) return file;
  const lines = splitLines(text);
  const known = succeeding(
    file.lines,
    lines.map((line) => line.text),
  );
  return fromLines(
    file.path,
    lines.map((line, index) => ({ ...line, origin: known[index]?.origin })),
  );
}

/** Puts lines in place of a range. A file that ends with no line end still does. */
export function replaceLines(file: RuleText, { line, endLine }: Range, added: Line[]): RuleText {
  const { lines, path } = file;
  const usual = lines[line - 2]?.end || lines[line - 1]?.end || lineEndOf(file.text);
  const all = [...lines.slice(0, line - 1), ...added, ...lines.slice(endLine)];
  const open = lines.at(-1)?.end === '' ? all.length - 1 : -1;
  try {
    return fromLines(
      path,
      all.map((each, index) => ({ ...each, end: index === open ? '' : each.end || usual })),
    );
  } catch (error) {
    if (error instanceof CtxkitError) throw breaksOut(file, `it would then be refused (${error.message.slice(0, -1)})`);
    throw error;
  }
}

function cellsOf(node: Shape['node'] | undefined): number {
  return node?.type === 'tableRow' ? node.children.length : 0;
}

/** The first line outside the range that is no longer the part of a list, table, paragraph or code that it was. */
export function firstDisturbed(before: RuleText, after: RuleText, { line, endLine }: Range): number | null {
  const shift = after.lines.length - before.lines.length;
  for (let at = 1; at <= before.lines.length; at++) {
    if (at >= line && at <= endLine) continue;
    const [was, is] = [before.layout.shapes.get(at), after.layout.shapes.get(at < line ? at : at + shift)];
    if (was?.nesting !== is?.nesting || (was?.isFirst && !is?.isFirst)) return at;
  }
  return null;
}

/** The same as `replaceLines`, but it refuses an edit that changes how any other line reads, or that misses its columns. */
export function splice(file: RuleText, range: Range, added: Line[]): RuleText {
  const result = replaceLines(file, range, added);
  const disturbed = firstDisturbed(file, result, range);
  if (disturbed !== null) throw breaksOut(file, `it would change how line ${disturbed} reads`);
  const had = linesIn(file, range).map((_, index) => cellsOf(file.layout.shapes.get(range.line + index)?.node));
  for (const index of added.keys()) {
    const shape = result.layout.shapes.get(range.line + index);
    const [cells, columns] = [cellsOf(shape?.node), cellsOf(shape?.header)];
    if (cells === columns || had.includes(cells)) continue;
    throw breaksOut(
      file,
      `the table has ${columns} columns, and the row would have ${cells}`,
      String.raw`Part the cells with |, and write \| for one inside a cell.`,
    );
  }
  return result;
}
