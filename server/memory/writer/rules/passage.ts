import { CtxkitError } from '#platform/errors';
import { findSecrets } from '#platform/secrets';
import { labelsOf } from '#shared/headings';
import { asLabel, endsSentence } from '../../sources/markdown/wording';
import { announcesBan } from '../../sources/stance';
import type { RuleEntry, Section } from './entries';
import { holdsLine, isInCode, isRow, layoutOf, marksOf, rangeOf } from './layout';
import { relinked, type Journey } from './links';
import { prefixOf, withoutBullet } from './reword';
import type { Line, RuleText } from './rule-text';
import { linesIn } from './splice';

/** Lines on their way into a file, without the bullet, indent and line ends that the place will give them. */
export interface Passage {
  /** `text` becomes an item in a list and a paragraph elsewhere. An `item` stays one, and a `block` stands alone. */
  form: 'text' | 'item' | 'row' | 'block' | 'section';
  lines: Line[];
  /** For a row: the two lines that head its table. */
  header?: Line[];
  /** The lead-ins that it means something else without. */
  labels?: string[];
}

export function newLines(text: string): Line[] {
  return text.split('\n').map((line) => ({ text: line }));
}

export function newRule(content: string): Passage {
  const bare = withoutBullet(content);
  return { form: /^([-*+]|\d+[.)]) /.test(bare) ? 'block' : 'text', lines: newLines(bare) };
}

export function newSection(title: string, content: string | undefined, depth: number): Passage {
  return { form: 'section', lines: newLines(`${'#'.repeat(depth)} ${title}${content ? `\n\n${content}` : ''}`) };
}

/** A section whose own heading has this depth, with those inside it as far below as they were. */
export function atDepth({ lines }: Passage, depth: number): Line[] {
  const headings = layoutOf(lines.map(({ text }) => text).join('\n'), false).blocks.flatMap(({ node }) =>
    node?.type === 'heading' ? { ...rangeOf(node), depth: node.depth } : [],
  );
  const shift = depth - (headings[0]?.depth ?? depth);
  if (shift === 0) return lines;
  return lines.flatMap((line, index) => {
    const heading = headings.find((each) => holdsLine(each, index + 1));
    if (!heading || index + 1 > heading.line) return heading?.endLine === index + 1 ? [] : line;
    return { ...line, text: `${'#'.repeat(Math.min(6, heading.depth + shift))} ${line.text.replace(/^\s*#+\s+/, '')}` };
  });
}

function without(lines: Line[], prefix: string): Line[] {
  const indent = new RegExp(`^[ \\t${prefix.includes('>') ? '>' : ''}]{0,${prefix.length}}`);
  return lines.map(({ text, origin }, index) => ({
    text: index === 0 ? text.slice(prefix.length) : text.replace(indent, ''),
    origin,
  }));
}

function labelsFor({ layout }: RuleText, { context, headings, line }: RuleEntry): string[] {
  const tags = layout.prepared.tags.map(({ name }) => asLabel(name));
  const labels = labelsOf(context).slice(0, isRow(layout, line) ? -1 : undefined);
  return labels.filter((label) => announcesBan(label) || ![...headings, ...tags].includes(label));
}

export function asLeadIn(label: string): string {
  return endsSentence(label) ? label : `${label}:`;
}

/** The passage as it has to be written in another file. */
export function carried(journey: Journey, passage: Passage): Passage {
  const { lines, header = [], labels } = passage;
  const all = [...header, ...lines];
  const texts = relinked(journey, all.map(({ text }) => text).join('\n')).split('\n');
  const written = all.map((line, index) => ({ ...line, text: texts[index] ?? '' }));
  return {
    ...passage,
    lines: written.slice(header.length),
    header: passage.header && written.slice(0, header.length),
    labels: labels?.map((label) => relinked(journey, label)),
  };
}

/** An entry as it is written, with its wraps and comments. */
export function passageOf(file: RuleText, entry: RuleEntry | Section): Passage {
  const { layout } = file;
  const { line, endLine, kind, fields } = entry;
  const lines = linesIn(file, entry);
  if (kind === 'section') return { form: 'section', lines: without(lines, '') };
  const [labels, shape, prefix] = [labelsFor(file, entry), layout.shapes.get(line), prefixOf(file, entry)];
  if (isInCode(layout, line) || (shape?.node.type === 'heading' && line === endLine)) {
    // Such a rule is moved in the words that it is served in.
    if (lines.some(({ text }) => findSecrets(text).length > 0))
      throw new CtxkitError('invalid', `${file.path}:${line} holds what looks like a secret.`, {
        code: 'SECRET',
        hint: 'Move it by hand.',
      });
    const own = newLines(fields.content ?? '').map((each) => ({ ...each, origin: lines[0]?.origin }));
    return { form: own.length > 1 ? 'block' : 'text', lines: own, labels };
  }
  const trimmed = (some: Line[]): Line[] =>
    some.map(({ text, origin }) => ({ text: text.replace(/^[\s>]*/, ''), origin }));
  if (shape?.header && isRow(layout, line)) {
    const top = rangeOf(shape.header).line;
    const header = trimmed(linesIn(file, { line: top, endLine: top + 1 })).map(({ text }) => ({ text }));
    return { form: 'row', lines: trimmed(lines), header, labels };
  }
  const item = layout.items.find((each) => each.line === line);
  const isBare = marksOf(fields.content ?? '').length === 0;
  if (item && isBare && item.endLine >= endLine) return { form: 'item', lines: without(lines, prefix), labels };
  const isParagraph = !item && isBare && shape?.node.type === 'paragraph' && rangeOf(shape.node).endLine >= endLine;
  const outer = item ? prefix.slice(0, (item.node.position?.start.column ?? 1) - 1) : prefix;
  return { form: isParagraph ? 'text' : 'block', lines: without(lines, outer), labels };
}
