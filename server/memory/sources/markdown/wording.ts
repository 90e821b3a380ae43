import type { List, Nodes } from 'mdast';
import { clip, oneLine } from '#platform/text';
import { hasTinyCount, joinedIfTiny } from './tiny-lists';

// How a block of Markdown reads when it is served.

/** Every fact under a label stores it, so one that is absurdly long is cut. */
const LONGEST_LABEL = 2000;
/** Nobody wraps prose narrower than this, so a shorter line was ended on purpose. */
const WRAPPED_LINE = 55;
const LONGEST_TITLE = 40;

const CODE_LINE = /[{};]$|^(\/\/|\/\*|\$ |\})|\s(\/\/|#) /;
const SENTENCE_END = /[.!?。！？][*_)"”]{0,4}$/;
const POINTS_ONWARD = /\b(following|below|as follows)\b|以下|下列|如下/i;

export function rawOf(text: string, { position }: Nodes): string {
  return text.slice(position?.start.offset, position?.end.offset);
}

/** Its lines, without the indent and the quote marks of what holds it. */
function dedented(text: string, node: Nodes): string {
  const indent = new RegExp(`\\n[ \\t>]{0,${(node.position?.start.column ?? 1) - 1}}`, 'g');
  return rawOf(text, node).replaceAll(indent, '\n').trim();
}

/** Whether lines that have no fence around them are code all the same. */
export function looksLikeCode(lines: string[]): boolean {
  const marked = lines.filter((line) => CODE_LINE.test(line.trim().replaceAll(/`[^`]*`/g, '`')));
  return marked.length > 0 && marked.length >= lines.length / 4;
}

/** Whether it is sentences, as no command or row of a tree is. */
export function readsAsProse(text: string): boolean {
  return /^(\p{Lu}\p{Ll}*,? |\p{Lo})/u.test(text) && endsSentence(text) && !looksLikeCode(text.split('\n'));
}

export function isBoldLine(text: string): boolean {
  return /^[^\p{L}\p{N}*_\n]{0,4}(\*\*|__)(?:(?!\1).)+\1[:：]?$/u.test(text);
}

/** Whether the text is unfinished without what follows it. */
export function isLabel(text: string): boolean {
  const ending = text.slice(-20);
  return (
    /[:：](\*\*|__|\*|<\/b>|<\/strong>)?$|<\/(summary|h\d)>$/.test(ending) ||
    (isBoldLine(text) && !SENTENCE_END.test(ending))
  );
}

/** A few words on a line of their own, as plain text has for a heading. */
export function isTitle(text: string): boolean {
  return text.length <= LONGEST_TITLE && /^[^\p{Ll}\n`|][^\n`|:]*$/u.test(text) && !endsSentence(text);
}

export function endsSentence(text: string): boolean {
  return SENTENCE_END.test(text.slice(-8));
}

/** Only its words show that "The following are forbidden." speaks of the paragraphs after it. */
export function pointsOnward(text: string): boolean {
  return text.length <= 200 && POINTS_ONWARD.test(text);
}

/** Whether it goes on with the sentence before it, as "or this:" does between two examples. */
export function carriesOn(text: string): boolean {
  return /^(\p{Ll}|(Or|And|Nor)\b)/u.test(text) && text.length <= LONGEST_TITLE;
}

/** A lead-in such as "and also:", which says nothing but that the one before it still holds. */
export function isConjunction(text: string): boolean {
  return /^\W*(and|or|nor|also)( also| this| these)?\W*$/i.test(text);
}

/** An item that takes back part of the one before it, so that neither is true alone. */
export function qualifies(text: string): boolean {
  return /^\W*((exceptions?|instead|otherwise|however)\**[:,]|but |例外)/i.test(text);
}

export function asLabel(text: string): string {
  const plain = oneLine(text).replaceAll(/(`[^`]*`)|\*\*|<\/?(?:details|summary|b|strong|h\d)>/g, '$1');
  return clip(plain.trim().replace(/[:：]$/, ''), LONGEST_LABEL);
}

/** Joins the lines that were wrapped, and keeps the breaks that were meant. */
function unwrapped(paragraph: string): string {
  const written = paragraph.split('\n');
  if (written.length > 1 && looksLikeCode(written)) return paragraph;
  const lines = written.map(oneLine);
  // Wrapped lines are about equally long. Ragged ones with no full stop are each a sentence.
  const widest = lines.reduce((most, { length }) => Math.max(most, length), 0);
  const isRagged = lines.slice(0, -1).some(({ length }) => length < widest / 2);
  if (lines.length > 2 && isRagged && !lines.some(endsSentence)) return lines.join('\n');
  const parted = lines.map((line, index) => {
    const before = lines[index - 1];
    if (before === undefined) return line;
    const startsAnew = /^(\*\*[^*]+\*\*[:：]|\*\*[^*]+[:：]\*\*|[•・|]|\p{Extended_Pictographic})/u.test(line);
    const runsOn = /^\p{Ll}/u.test(line) && before.includes(' ') && !isLabel(before) && !endsSentence(before);
    return `${runsOn || (before.length >= WRAPPED_LINE && !startsAnew) ? ' ' : '\n'}${line}`;
  });
  return parted.join('');
}

export function numberOf({ ordered, start }: List, index: number): string {
  return ordered ? `${(start ?? 1) + index}. ` : '';
}

export function wordingOf(text: string, node: Nodes): string {
  if (node.type === 'paragraph') return unwrapped(dedented(text, node));
  if (node.type === 'listItem') return node.children.map((child) => wordingOf(text, child)).join('\n');
  if (node.type === 'tableRow') return oneLine(rawOf(text, node)).replaceAll(/^\| ?| ?\|$/g, '');
  return dedented(text, node);
}

/** A list of single words, such as names of languages, on one line. Null for any other. */
export function asOneLine(text: string, list: List): string | null {
  if (!hasTinyCount(list.children)) return null;
  return joinedIfTiny(list.children.map((item, index) => `${numberOf(list, index)}${wordingOf(text, item)}`));
}

/** A whole list, with each item unwrapped. */
export function listWording(text: string, list: List): string {
  const items = list.children.map((item, index) => {
    const mark = numberOf(list, index) || '- ';
    return `${mark}${wordingOf(text, item).replaceAll(/\n(?!\n)/g, `\n${' '.repeat(mark.length)}`)}`;
  });
  return items.join('\n');
}
