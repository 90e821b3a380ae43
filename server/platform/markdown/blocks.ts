import type { List, Nodes, RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmTableFromMarkdown } from 'mdast-util-gfm-table';
import { gfmTable } from 'micromark-extension-gfm-table';
import { LIMITS } from '#shared/limits';
import { memoized } from '../collections';
import { lineAt, type Refusal } from '../text';

// The parser's time grows with the square of the nesting, and of the lists and quotes in its input. So it is given a
// window of lines at a time, and each window starts again at the last block of the one before, which may be unfinished.

// Rule files indent prose inside XML-like tags, so neither HTML blocks nor indented code are wanted. Inline
// markup is served as written; not parsing it also avoids the parser's slow cases.
const UNWANTED = ['htmlFlow', 'htmlText', 'codeIndented', 'attention', 'labelStartLink', 'labelStartImage', 'labelEnd'];
const PARSER = { extensions: [gfmTable(), { disable: { null: UNWANTED } }], mdastExtensions: [gfmTableFromMarkdown()] };

const WINDOW_LINES = 100;
const WINDOWS_REMEMBERED = 400;
const CONTAINER = String.raw`[ \t]{0,4}(?:>|[-*+][ \t]|\d{1,9}[.)][ \t])`;
const TOO_DEEP = new RegExp(
  String.raw`^(?:${CONTAINER}){${LIMITS.markdownDepth + 1}}|^[ \t]{${LIMITS.markdownIndent + 1},}[-*+] `,
  'm',
);

interface Place {
  offset: number;
  line: number;
}

/** Blank lines cost little, and are not counted. */
function windowEnd(text: string, start: number, lines: number): number {
  const line = /\S[^\r\n]*/g;
  line.lastIndex = start;
  for (let count = 0; count < lines; count++) if (!line.test(text)) return text.length;
  return line.lastIndex;
}

/** A window that ends with the next heading is the same text in most versions of a file, and is parsed once for all. */
function sectionEnd(text: string, start: number, end: number): number {
  const heading = /\n#{2,3} [^\r\n]*/.exec(text.slice(start, end));
  return heading ? start + heading.index + heading[0].length : end;
}

/** As JSON, since each use moves the nodes to its own place. */
const parsedWindow = memoized((text) => JSON.stringify(fromMarkdown(text, PARSER).children), WINDOWS_REMEMBERED);

function shift(node: Nodes, by: Place): void {
  if (node.position) {
    const moved = ({ line, column, offset = 0 }: (typeof node.position)['start']): Place & { column: number } => ({
      line: line + by.line - 1,
      column,
      offset: offset + by.offset,
    });
    node.position = { start: moved(node.position.start), end: moved(node.position.end) };
  }
  if ('children' in node) for (const child of node.children) shift(child, by);
}

function lineStartOf({ position }: Nodes): Place {
  const { line = 1, column = 1, offset = 0 } = position?.start ?? {};
  return { line, offset: offset - column + 1 };
}

function isTooLong({ type, position }: Nodes): boolean {
  const lines = position ? position.end.line - position.start.line + 1 : 0;
  return (type === 'listItem' || type === 'blockquote') && lines > LIMITS.markdownItemLines;
}

function extend(list: List, rest: List): void {
  list.children.pop();
  for (const item of rest.children) list.children.push(item);
  if (list.position && rest.position) list.position.end = rest.position.end;
}

/** The blocks of a document, or why it is past a limit. */
export function parseBlocks(text: string, windowLines = WINDOW_LINES): RootContent[] | Refusal {
  const deep = text.search(TOO_DEEP);
  if (deep !== -1) return { code: 'TOO_DEEP', line: lineAt(text, deep), message: 'is nested too deeply' };

  const blocks: RootContent[] = [];
  for (let start: Place = { offset: 0, line: 1 }, lines = windowLines; ;) {
    const most = windowEnd(text, start.offset, lines);
    const end = lines === windowLines ? sectionEnd(text, start.offset, most) : most;
    const nodes: RootContent[] = JSON.parse(parsedWindow(text.slice(start.offset, end)));
    for (const node of nodes) shift(node, start);
    const parts = nodes.flatMap((node): Nodes[] => (node.type === 'list' ? node.children : [node]));
    const long = parts.find(isTooLong);
    if (long) {
      const message = `has a list item or a quote of over ${LIMITS.markdownItemLines} lines; split it`;
      return { code: 'TOO_LARGE', line: lineStartOf(long).line, message };
    }
    const last = parts.at(-1);
    if (end < text.length && parts.length < 2) {
      lines *= 2;
      continue;
    }
    const [open, first] = [blocks.at(-1), nodes[0]];
    if (open?.type === 'list' && first?.type === 'list') extend(open, first);
    else blocks.splice(-1, 1, ...nodes.slice(0, 1));
    for (const node of nodes.slice(1)) blocks.push(node);
    if (end === text.length || !last) return blocks;
    [start, lines] = [lineStartOf(last), windowLines];
  }
}
