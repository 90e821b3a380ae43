import { redact, redactKeepingLines } from '#platform/secrets';
import { oneLine } from '#platform/text';
import type { EntryFields } from '#shared/ctx';
import type { Fact } from '../../fact';
import type { RuleKind } from '../../ledger/proposals';
import { textId } from '../../sources/ctx/reader';
import { depthOf, type Block } from '../../sources/markdown/blocks';
import { asLabel, numberOf, rawOf, wordingOf } from '../../sources/markdown/wording';
import type { Entry } from '../ctx-text';
import { keyOf } from '../fields';
import { endOfText, holdsLine, isRow, rangeOf, type Layout, type Range } from './layout';

/** Something in a rule file that one operation can change. */
export interface RuleEntry extends Entry, Range {
  kind: RuleKind;
  /** A fact's own. For a section, the headings above it. */
  context: string;
  /** The titles of the sections that hold it, outermost first. */
  headings: string[];
}

export interface Section extends RuleEntry {
  depth: number;
  /** The last line of its heading, and the last before its first subsection. */
  headingEnd: number;
  ownEnd: number;
}

export const WHOLE_FILE = 'file';

type Draft = Range & Pick<RuleEntry, 'kind' | 'key' | 'fields' | 'context'>;

function textIn(lines: string[], line: number, endLine: number): EntryFields {
  const content = lines
    .slice(line - 1, endLine)
    .join('\n')
    .trim();
  return content === '' ? {} : { content };
}

function titleOf({ prepared }: Layout, { node }: Block): string {
  const words = node?.type === 'heading' ? node.children.map((child) => rawOf(prepared.text, child)) : [];
  return redact(oneLine(words.join('')));
}

function sectionsOf(layout: Layout, lines: string[]): Section[] {
  const headings = layout.blocks.filter(({ kind }) => kind === 'heading');
  const sections: Section[] = [];
  for (const [index, block] of headings.entries()) {
    const { line, endLine: headingEnd } = block;
    const depth = depthOf(block);
    const next = headings.slice(index + 1).find((other) => depthOf(other) <= depth);
    const endLine = endOfText(layout, headingEnd, next?.line ?? Infinity);
    const fields = { title: titleOf(layout, block), ...textIn(lines, headingEnd + 1, endLine) };
    const above = titlesOver(sections, line);
    sections.push({
      section: 'rules',
      kind: 'section',
      key: keyOf('rules', fields),
      index,
      fields,
      line,
      endLine,
      context: above.join(' › '),
      headings: above,
      depth,
      headingEnd,
      ownEnd: endOfText(layout, headingEnd, headings[index + 1]?.line ?? Infinity),
    });
  }
  return sections;
}

function titlesOver(sections: Section[], line: number): string[] {
  return sections.filter((section) => holdsLine(section, line)).map(({ fields }) => asLabel(fields.title ?? ''));
}

/** The steps, rows and paragraphs that are less than a fact, and the lead-ins. A piece's key names its part. */
function partsOf(layout: Layout, facts: Fact[]): Draft[] {
  const { prepared, items, shapes } = layout;
  const leaves = [...shapes]
    .filter(
      ([line, { nesting, isFirst }]) => isFirst && (/^(blockquote\/)*paragraph$/.test(nesting) || isRow(layout, line)),
    )
    .map(([, { node }]) => ({ node, number: '' }));
  const steps = items.map(({ node, list }) => ({ node, number: numberOf(list, list.children.indexOf(node)) }));
  return [...steps, ...leaves].flatMap(({ node, number }): Draft[] => {
    const range = rangeOf(node);
    const content = redact(wordingOf(prepared.text, node)).trim();
    const fact = facts.find(({ endLine }) => endLine >= range.line);
    if (content === '' || (fact?.line === range.line && fact.content === content)) return [];
    const name = textId(`${number}${content}`);
    const piece = fact?.pieces?.find(({ line, entryId }) => line === range.line && entryId.startsWith(name));
    const key = piece?.entryId ?? textId(content);
    return [{ ...range, kind: 'part', key, fields: { content }, context: fact?.context ?? '' }];
  });
}

/** Facts come first, so that each keeps the key that it is served under. */
export function entriesOf(layout: Layout, facts: Fact[]): { entries: RuleEntry[]; sections: Section[] } {
  const lines = redactKeepingLines(layout.markdown.text).split('\n');
  const taken = new Set<string>();
  const withOwnKey = <Each extends Draft>(entry: Each): Each => {
    let { key } = entry;
    for (let count = 2; taken.has(key); count++) key = `${entry.key}~${count}`;
    taken.add(key);
    return { ...entry, key };
  };
  const sections = sectionsOf(layout, lines).map(withOwnKey);
  const served = facts.map(({ entryId: key, line, endLine, context, content }): Draft => {
    return { kind: 'fact', key, line, endLine, context, fields: { content } };
  });
  const hasText = (text: string): boolean => text.trim() !== '';
  const [line, endLine] = [lines.findIndex(hasText) + 1, lines.findLastIndex(hasText) + 1];
  const whole: Draft[] =
    line === 0
      ? []
      : [{ kind: 'file', key: WHOLE_FILE, line, endLine, context: '', fields: textIn(lines, line, endLine) }];
  const rules = [...served, ...partsOf(layout, facts), ...whole].map(withOwnKey).map((draft, index): RuleEntry => {
    const others = sections.filter((section) => draft.kind !== 'file' && section.line !== draft.line);
    return { ...draft, section: 'rules', index, headings: titlesOver(others, draft.line) };
  });
  return { entries: [...rules, ...sections], sections };
}
