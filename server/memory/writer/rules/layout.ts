import type { List, ListItem, Nodes, RootContent } from 'mdast';
import { parseBlocks } from '#platform/markdown/blocks';
import { linesOf, parseMarkdown, type Markdown } from '#platform/markdown/document';
import { topBlocksOf, type Block } from '../../sources/markdown/blocks';
import { prepareMarkdown, type PreparedMarkdown } from '../../sources/markdown/prepare';

export interface Range {
  line: number;
  endLine: number;
}

export interface Item extends Range {
  node: ListItem;
  list: List;
  depth: number;
}

/** What one line is a part of. */
export interface Shape {
  /** The kinds of block that hold it, outermost first, such as `list/listItem/paragraph`. */
  nesting: string;
  node: Nodes;
  isFirst: boolean;
  /** For a table's row: that table's header. */
  header?: Nodes;
}

/** How a rule file's lines are put together, as its reader sees them. */
export interface Layout {
  markdown: Markdown;
  prepared: PreparedMarkdown;
  nodes: RootContent[];
  blocks: Block[];
  items: Item[];
  shapes: Map<number, Shape>;
}

const HOLDERS = ['list', 'listItem', 'blockquote', 'table'];

export function rangeOf(node: Nodes): Range {
  const [line, endLine] = linesOf(node);
  return { line, endLine };
}

export function isInside(inner: Range, outer: Range): boolean {
  return outer.line <= inner.line && inner.endLine <= outer.endLine;
}

export function holdsLine({ line, endLine }: Range, wanted: number): boolean {
  return line <= wanted && wanted <= endLine;
}

/** For text with `\n` line ends. */
export function layoutOf(text: string, hasImports: boolean): Layout {
  const markdown = parseMarkdown(text);
  const prepared = prepareMarkdown(markdown, hasImports);
  const parsed = prepared.text === markdown.visible ? markdown.blocks : parseBlocks(prepared.text);
  const nodes = 'code' in parsed ? [] : parsed;
  const [items, shapes]: [Item[], Layout['shapes']] = [[], new Map()];
  const visit = (node: Nodes, above: Nodes[]): void => {
    const [parent, range] = [above.at(-1), rangeOf(node)];
    if (node.type === 'listItem' && parent?.type === 'list')
      items.push({ ...range, node, list: parent, depth: above.length });
    if ('children' in node && HOLDERS.includes(node.type)) {
      for (const child of node.children) visit(child, [...above, node]);
      return;
    }
    const nesting = [...above, node].map(({ type }) => type).join('/');
    const header = parent?.type === 'table' ? parent.children[0] : undefined;
    for (let line = range.line; line <= range.endLine; line++)
      shapes.set(line, { nesting, node, isFirst: line === range.line, header });
  };
  for (const node of nodes) visit(node, []);
  return { markdown, prepared, nodes, blocks: topBlocksOf(prepared, nodes), items, shapes };
}

/** Whether the line is a table's row, other than its header. */
export function isRow({ shapes }: Layout, line: number): boolean {
  const shape = shapes.get(line);
  return shape?.header !== undefined && shape.header !== shape.node;
}

/** Whether the line is between a code block's fences. */
export function isInCode({ shapes }: Layout, line: number): boolean {
  const shape = shapes.get(line);
  return shape?.node.type === 'code' && !shape.isFirst;
}

/**
 * The last line of the team's own text that follows `line` and comes before `limit`. It stops short of a tag that is
 * not closed by then, so that what is moved or added there never splits a pair of tags.
 */
export function endOfText({ prepared }: Layout, line: number, limit: number): number {
  const lines = prepared.withTags.split('\n');
  const closings = prepared.tags.filter(({ from, to }) => from < line && line < to).map(({ to }) => to);
  const bound = Math.min(limit, lines.length + 1, ...closings);
  const opening = prepared.tags.find(({ from, to }) => line < from && from < bound && to >= bound);
  let end = (opening?.from ?? bound) - 1;
  while (end > line && lines[end - 1]?.trim() === '') end--;
  return end;
}

const MARK = /[ \t]*(?:>|(?:[-*+]|\d{1,9}[.)]|#{1,6})(?=[ \t]))[ \t]*/gy;

/** The quote marks, bullets, numbers and heading marks that a line opens with, each with the spaces around it. */
export function marksOf(line: string): string[] {
  return line.match(MARK) ?? [];
}

/** The box that an item of a checklist opens with. */
export const CHECKBOX = /^\[[ xX]\] /;

/** What keeps a further line inside the item or quote whose first line opens with `prefix`. */
export function indentUnder(prefix: string): string {
  // Git takes a space before a tab for a fault.
  return prefix.replaceAll(/[^>\t]/g, ' ').replaceAll(/(?<=^|\t) +(?=\t)/g, ({ length }) => '\t'.repeat(length / 4));
}

export function indented(line: string, indent: string): string {
  return line === '' ? indent.trimEnd() : `${indent}${line}`;
}
