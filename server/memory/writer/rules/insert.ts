import { lineAt } from '#platform/text';
import { labelsOf } from '#shared/headings';
import type { RulePlace } from '../../ledger/proposals';
import type { Block } from '../../sources/markdown/blocks';
import { asLabel, isLabel, pointsOnward } from '../../sources/markdown/wording';
import { announcesBan } from '../../sources/stance';
import type { RuleEntry, Section } from './entries';
import { findMarked } from './find';
import { requireTitle } from './guard';
import {
  CHECKBOX,
  endOfText,
  holdsLine,
  indented,
  indentUnder,
  isInside,
  isRow,
  rangeOf,
  type Item,
  type Range,
} from './layout';
import { countingOn, countsUp, numberIn, openingOf, renumbered, siblingsOf } from './numbers';
import { asLeadIn, atDepth, newSection, type Passage } from './passage';
import { withoutOuterPipes } from './reword';
import type { Line, RuleText } from './rule-text';
import { breaksOut, gapAfter, isBlankAt, splice } from './splice';

/** The line that a passage goes after, and what it would continue there. */
interface Spot {
  line: number;
  item?: Item;
  isRow?: boolean;
  /** Whether a rule that continues no list starts one. */
  wantsBullet?: boolean;
  context: string;
}

const BLANK: Line = { text: '' };

function put(file: RuleText, line: number, lines: Line[]): RuleText {
  const result = splice(file, gapAfter(line), lines);
  const first = line + 1 + lines.findIndex(({ text }) => !/^[\s>]*$/.test(text));
  if (result.layout.shapes.get(first)?.isFirst) return result;
  throw breaksOut(file, `it would be read as a part of what stands at line ${line}`);
}

function putBlock(file: RuleText, line: number, lines: Line[]): RuleText {
  const [before, after] = [line, line + 1].map((at) => (isBlankAt(file, at) ? [] : [BLANK]));
  return put(file, line, [...(before ?? []), ...lines, ...(after ?? [])]);
}

function marked(lines: Line[], prefix: string): Line[] {
  return lines.map((line, index) => ({
    ...line,
    text: index === 0 ? `${prefix}${line.text}` : indented(line.text, indentUnder(prefix)),
  }));
}

function putItem(file: RuleText, line: number, item: Item, lines: Line[]): RuleText {
  const { outer, mark } = openingOf(file, item);
  const own = countsUp(file, item) ? mark.replace(/\d+/, String(numberIn(file, item) + 1)) : mark;
  const siblings = siblingsOf(file, item);
  const neighbour = siblings[siblings.indexOf(item) + 1] ?? (siblings.length > 1 ? item : undefined);
  const isLoose = line > item.endLine || (neighbour !== undefined && isBlankAt(file, neighbour.line - 1));
  const indent = indentUnder(outer);
  const added = [...(isLoose ? [{ text: indent.trimEnd() }] : []), ...marked(lines, `${indent}${own}`)];
  return put(renumbered(file, countingOn(file, item), 1), line, added);
}

/** A new item of a checklist gets a box like the others. */
function withBox(file: RuleText, item: Item, lines: Line[]): Line[] {
  const { outer, mark } = openingOf(file, item);
  const isChecklist = CHECKBOX.test(file.lines[item.line - 1]?.text.slice(outer.length + mark.length) ?? '');
  return lines.map((line, index) =>
    isChecklist && index === 0 && !CHECKBOX.test(line.text) ? { ...line, text: `[ ] ${line.text}` } : line,
  );
}

function putRow(file: RuleText, line: number, [row, ...others]: Line[]): RuleText {
  if (!row || others.length > 0) throw breaksOut(file, 'a table’s row is one line');
  const above = file.lines[line - 1]?.text ?? '';
  const [opening, closing] = [/^[\s>]*(\| ?)?/.exec(above)?.[0], / ?(?<!\\)\|(?=\s*$)/.exec(above)?.[0]];
  const result = put(file, line, [{ ...row, text: `${opening ?? ''}${withoutOuterPipes(row.text)}${closing ?? ''}` }]);
  if (isRow(result.layout, line + 1)) return result;
  throw breaksOut(file, 'it would not be a row of the table');
}

/** As the file's nearest list has it. */
function bulletOf(file: RuleText, line: number): string | null {
  const bullets = file.layout.items.filter(({ list, depth }) => depth === 1 && !list.ordered);
  const nearest = bullets.findLast((item) => item.line <= line) ?? bullets[0];
  return nearest ? openingOf(file, nearest).mark : null;
}

function putRule(file: RuleText, spot: Spot, passage: Passage): RuleText {
  const { form, lines, header = [] } = passage;
  const labels = (passage.labels ?? []).filter((label) => !labelsOf(spot.context).includes(label));
  const isFree = labels.length === 0;
  if (spot.isRow && isFree && (form === 'row' || !passage.labels)) return putRow(file, spot.line, lines);
  if (spot.item && isFree && (form === 'text' || form === 'item'))
    return putItem(file, spot.line, spot.item, passage.labels ? lines : withBox(file, spot.item, lines));
  const block = file.layout.blocks.find((each) => holdsLine(each, spot.line));
  const bullet = bulletOf(file, spot.line);
  // An item straight after a list would join it, and so come under its lead-in.
  const wouldJoin = block?.node?.type === 'list' && isFree && lines.length === 1;
  const isItem = form === 'item' ? !wouldJoin : form === 'text' && (!isFree || spot.wantsBullet === true);
  const leadIns = labels.flatMap((label) => [{ text: asLeadIn(label) }, BLANK]);
  const body = isItem ? marked(lines, bullet ?? '- ') : [...header, ...lines];
  return putBlock(file, block?.endLine ?? spot.line, [...leadIns, ...body]);
}

function spotAfter({ layout }: RuleText, entry: RuleEntry): Spot {
  const { endLine: line, context } = entry;
  if (isRow(layout, entry.line)) return { line, context, isRow: true };
  const first = layout.items.find((item) => item.line === entry.line);
  const own = layout.items.findLast((item) => item.depth === first?.depth && holdsLine(entry, item.line));
  const holder = layout.items.findLast((item) => isInside(entry, item));
  if (own) return { line, context, item: own };
  if (holder) return { line: holder.endLine, context, item: holder };
  // Nothing comes between a lead-in and its list, so what is to follow the one joins the other.
  const next = layout.blocks.find((block) => block.line > line);
  const last = entry.kind === 'part' ? layout.items.findLast(({ list }) => list === next?.node) : undefined;
  return last ? { line: last.endLine, context, item: last } : { line, context };
}

/** The list that a rule can join and still mean what it says: one with no lead-in, or the only one if it is no ban. */
export function openList({ layout }: RuleText, range: Range): Block | undefined {
  const blocks = layout.blocks.filter((block) => isInside(block, range));
  const lists = blocks.filter(({ node }) => node?.type === 'list');
  const leadInOf = (list: Block): string => {
    const above = blocks[blocks.indexOf(list) - 1];
    return above?.kind === 'prose' ? above.text : '';
  };
  const allowed = lists.filter((list) => !announcesBan(leadInOf(list)));
  const plain = allowed.findLast((list) => !isLabel(leadInOf(list)) && !pointsOnward(leadInOf(list)));
  return plain ?? (lists.length === 1 ? allowed[0] : undefined);
}

function frontMatterLines({ layout: { markdown } }: RuleText): number {
  return markdown.frontMatterEnd === 0 ? 0 : lineAt(markdown.text, markdown.frontMatterEnd);
}

/** What stands under a heading before any other. With no section, before the first heading. */
export function ownRange(file: RuleText, section: Section | undefined): Range {
  if (section) return { line: section.headingEnd + 1, endLine: section.ownEnd };
  const top = frontMatterLines(file);
  return { line: top + 1, endLine: endOfText(file.layout, top, file.sections[0]?.line ?? Infinity) };
}

function spotUnder(file: RuleText, section: Section | undefined, { form, lines, header }: Passage): Spot {
  const { layout, facts } = file;
  const range = ownRange(file, section);
  const context = [...(section?.headings ?? []), asLabel(section?.fields.title ?? '')].join(' › ');
  const blocks = layout.blocks.filter((block) => isInside(block, range));
  const [{ text } = BLANK] = lines;
  const cells = withoutOuterPipes(text).split(/(?<!\\)\|/).length;
  const isCells = form === 'row' || text.replaceAll(/`[^`]*`/g, '').includes('|');
  const table = blocks.findLast(({ node }) => node?.type === 'table' && node.children[0]?.children.length === cells);
  // A row says something else under other column titles.
  const titlesOf = (line: Line | undefined): string | undefined => line?.text.replaceAll(/[\s|>]/g, '').toLowerCase();
  const isAlike = table && (!header || titlesOf(header[0]) === titlesOf(file.lines[table.line - 1]));
  if (table && isCells && isAlike) return { line: table.endLine, context, isRow: true };
  const list = openList(file, range)?.node;
  const item = layout.items.findLast((each) => each.list === list);
  if (!item) {
    const wantsBullet = blocks.length === 0 && (bulletOf(file, range.line) !== null || facts.length === 0);
    const [previous, last] = [blocks.at(-2), blocks.at(-1)];
    const isDivided = previous !== undefined && last?.kind === 'break' && !last.isApart;
    return { line: isDivided ? previous.endLine : range.endLine, context, wantsBullet };
  }
  const fact = facts.findLast((each) => holdsLine(each, item.line));
  const isOwn = fact && list && fact.line >= rangeOf(list).line;
  return { line: Math.max(item.endLine, isOwn ? fact.endLine : 0), context: fact?.context ?? context, item };
}

/** The depth of the file's chapters. A lone heading above all the others is its title. */
export function chapterDepth({ sections }: RuleText): number | null {
  const [title, ...rest] = sections;
  if (!title) return null;
  const least = Math.min(...rest.map(({ depth }) => depth));
  if (rest.length === 0) return Math.max(title.depth, 2);
  return least;
}

export function putLast(file: RuleText, lines: Line[]): RuleText {
  return putBlock(file, endOfText(file.layout, frontMatterLines(file), Infinity), lines);
}

/** At this depth a section is a part of no other, though it may stand under the file's title. */
function topDepth(file: RuleText): number {
  const [first] = file.sections;
  return Math.min(chapterDepth(file) ?? 2, first && first.depth > 1 ? first.depth : 6);
}

function putSection(file: RuleText, passage: Passage, parent: Section | undefined, after?: RuleEntry): RuleText {
  const sibling = after && file.sections.findLast((section) => holdsLine(section, after.line));
  const depth = sibling?.depth ?? (parent ? parent.depth + 1 : topDepth(file));
  const [end, lines] = [(sibling ?? parent)?.endLine, atDepth(passage, depth)];
  return end === undefined ? putLast(file, lines) : putBlock(file, end, lines);
}

export function sectionAt(file: RuleText, { under, heading }: RulePlace): Section | undefined {
  const found = under && findMarked(file, under);
  return (
    file.sections.find((section) => section === found) ??
    file.sections.find(({ fields }) => heading !== undefined && asLabel(fields.title ?? '') === asLabel(heading))
  );
}

/** Puts a passage after a rule or, when that is gone or none is named, under a heading. A missing heading is made. */
export function insert(file: RuleText, place: RulePlace, passage: Passage): RuleText {
  const after = place.after && findMarked(file, place.after);
  const section = sectionAt(file, place);
  if (!after && !section && place.heading !== undefined) {
    const headed = putSection(file, newSection(requireTitle(file, place.heading), undefined, 2), undefined);
    if (!sectionAt(headed, place)) throw breaksOut(file, 'the heading would not read as it was given');
    return insert(headed, place, passage);
  }
  if (passage.form === 'section') return putSection(file, passage, section, after);
  return putRule(file, after ? spotAfter(file, after) : spotUnder(file, section, passage), passage);
}
