import { CtxkitError } from '#platform/errors';
import { REDACTED } from '#platform/secrets';
import { alignSides, wordsOf } from '#platform/text-diff';
import type { EntryFields } from '#shared/ctx';
import { fenced } from '#shared/fenced';
import { readsAsProse } from '../../sources/markdown/wording';
import type { RuleEntry, Section } from './entries';
import { requireBody, requireRule, requireTitle } from './guard';
import { gainsLabel } from './labels';
import { CHECKBOX, indented, indentUnder, isInCode, isRow, marksOf, type Range } from './layout';
import type { RuleText } from './rule-text';
import { breaksOut, gapAfter, isBlankAt, linesIn, replaceLines, splice, succeeding } from './splice';

// A rule is served without its bullet, wraps, padding, comments and secrets. So a rewording is a three-way merge: the
// served words are the base, and the file and the new words are its two sides.

const FENCE = /^(`{3,}|~{3,}).*\n|\n(`{3,}|~{3,})$/g;
const COMMENT = /<!--[^]*?-->/g;

function spacesAround(text: string): [lead: string, trail: string] {
  return [text.slice(0, text.length - text.trimStart().length), text.slice(text.trimEnd().length)];
}

/** Where both changed the served words, the new ones go between what the file has around the old. */
function inPlaceOf(base: string, written: string, wanted: string, indent: (text: string) => string): string {
  const [[baseLead, baseTrail], [lead, trail], core] = [spacesAround(base), spacesAround(wanted), wanted.trim()];
  if (core === '') return wanted === ' ' && /^\s/.test(written) ? spacesAround(written)[0] : indent(wanted);
  const words = wordsOf(base.trim());
  const [first, last] = [words[0], words.at(-1)];
  if (first === undefined || last === undefined)
    return trail === base ? `${indent(lead + core)}${written}` : `${written}${indent(core + trail)}`;
  const [from, to] = [written.indexOf(first), written.lastIndexOf(last)];
  const before = lead === baseLead && from !== -1 ? written.slice(0, from) : indent(lead);
  const after = trail === baseTrail && to !== -1 ? written.slice(to + last.length) : indent(trail);
  return `${before}${indent(core)}${after}`;
}

function merged(file: RuleText, served: string, written: string, wanted: string, indent = ''): string {
  const lines = (text: string): string =>
    text.replaceAll(/\n(?=(\n?))/g, (_, blank) => `\n${blank ? indent.trimEnd() : indent}`);
  if (written === served) return lines(wanted);
  const parts = alignSides(wordsOf(served), [wordsOf(written), wordsOf(wanted)]).map(({ base, sides }) => {
    const [inFile = '', inNew = ''] = sides;
    if (inNew === base) return { part: inFile, hidden: [] };
    const part = inFile === base ? lines(inNew) : inPlaceOf(base, inFile, inNew, lines);
    const hidden = (inFile.match(COMMENT) ?? []).filter((each) => !base.includes(each) && !part.includes(each));
    return { part, hidden };
  });
  // A comment whose words are gone goes to the end of its line, where it parts no sentence.
  const text = parts.reduceRight((rest, { part, hidden }) => {
    const words = part.trimEnd();
    const comments = hidden.map((comment) => ` ${comment}`).join('');
    return `${words}${`${part.slice(words.length)}${rest}`.replace(/ *$/m, (trail) => `${comments}${trail}`)}`;
  }, '');
  if (!text.includes(REDACTED) || written.includes(REDACTED) || !served.includes(REDACTED)) return text;
  throw new CtxkitError('invalid', `The change touches what looks like a secret in ${file.path}.`, {
    code: 'SECRET',
    hint: 'Take the secret out of the text, or edit the file by hand.',
  });
}

function textOf(file: RuleText, range: Range): string {
  return linesIn(file, range)
    .map(({ text }) => text)
    .join('\n');
}

/** What stands before the rule's own words on its first line. */
export function prefixOf(file: RuleText, { line, fields: { content = '' } }: RuleEntry): string {
  const text = file.lines[line - 1]?.text ?? '';
  if (isInCode(file.layout, line))
    return text.slice(0, Math.max(0, text.indexOf(content.replace(FENCE, '').split(/\s/)[0] ?? '')));
  const marks = marksOf(text);
  const prefix = marks.slice(0, Math.max(0, marks.length - marksOf(content).length)).join('');
  const padding = isRow(file.layout, line) ? /^\s*(\| ?)?/ : /^\s*/;
  return `${prefix}${padding.exec(text.slice(prefix.length))?.[0] ?? ''}`;
}

export function withoutBullet(content: string): string {
  const [mark = ''] = marksOf(content);
  const isOneItem = /^[-*+\d]/.test(mark) && !/\n([-*+]|\d+[.)]) /.test(content);
  return isOneItem ? content.slice(mark.length).replaceAll(new RegExp(`\\n {1,${mark.length}}`, 'g'), '\n') : content;
}

export function withoutOuterPipes(content: string): string {
  return content.replace(/^\| ?([^]*?) ?\|$/, '$1');
}

/** New words in the form that the rule is served in, whether or not their author gave the marks around it. */
function inServedForm(file: RuleText, entry: RuleEntry, content: string, written: string): string {
  const served = entry.fields.content ?? '';
  if (isRow(file.layout, entry.line)) return withoutOuterPipes(content);
  const [own] = marksOf(served);
  if (own === undefined) {
    if (!file.layout.items.some(({ line }) => line === entry.line)) return content;
    const bare = withoutBullet(content);
    return CHECKBOX.test(bare) ? bare : `${CHECKBOX.exec(served)?.[0] ?? ''}${bare}`;
  }
  if (own.includes('>') && !content.startsWith('>'))
    return content
      .split('\n')
      .map((line) => indented(line, own))
      .join('\n');
  if (marksOf(content).length === 0 && withoutBullet(served) !== served)
    return `${own}${content.replaceAll('\n', `\n${indentUnder(own)}`)}`;
  // A list is served with `-` and `1.` whatever its own marks. New items take those of the file.
  const [bullet = '-', stop = '.'] = [/^[-*+](?= )/.exec(written)?.[0], /^\d+([.)]) /.exec(written)?.[1]];
  return content.replaceAll(/^- /gm, `${bullet} `).replaceAll(/^(\d+)\. /gm, `$1${stop} `);
}

function rewordRule(file: RuleText, entry: RuleEntry, content: string | undefined): RuleText {
  const { layout } = file;
  const [isCode, isCells] = [isInCode(layout, entry.line), isRow(layout, entry.line)];
  const unfenced = (text: string): string => (isCode ? text.replace(FENCE, '') : text);
  const [prefix, whole, served] = [prefixOf(file, entry), textOf(file, entry), entry.fields.content ?? ''];
  const suffix = (isCells ? /\s*(?<!\\)\|?\s*$/ : /\s*$/).exec(whole)?.[0] ?? '';
  const written = whole.slice(prefix.length, whole.length - suffix.length);
  // A comment in code would otherwise be taken for a heading.
  const isBareCode = isCode && content !== undefined && served !== unfenced(served) && content === unfenced(content);
  const given = requireRule(file, isBareCode ? fenced('', content) : content, served);
  const wanted = isCode ? unfenced(given) : inServedForm(file, entry, given, written);
  if (isCode && /^\s*(```|~~~)/m.test(wanted)) throw breaksOut(file, 'a fence would end the code block');
  if (isCode && readsAsProse(wanted) && !readsAsProse(unfenced(served)))
    throw breaksOut(file, 'it is a sentence, and would stand in a code block', 'Give code, or add it as a new rule.');
  if ((isCells || prefix.includes('#')) && !isCode && wanted.split('\n').length > served.split('\n').length)
    throw breaksOut(file, `${isCells ? 'a table’s row' : 'a heading'} is one line`);
  const text = merged(file, unfenced(served), written, wanted, isCells ? '' : indentUnder(prefix));
  const old = linesIn(file, entry);
  const [first, ...rest] = succeeding(old, `${prefix}${text}${suffix}`.split('\n'));
  const isKnown = [first, ...rest].some((line) => line?.origin !== undefined && line.origin === old[0]?.origin);
  const lines = first ? [first.origin !== undefined || isKnown ? first : { ...old[0], text: first.text }, ...rest] : [];
  const result = splice(file, entry, lines);
  const [was, is] = [file, result].map((each) => each.layout.shapes.get(entry.line)?.nesting);
  if (isCells && was !== is) throw breaksOut(file, 'it would no longer be a row of its table');
  return result;
}

function withBody(file: RuleText, range: Range, served: string, wanted: string, put = splice): RuleText {
  const whole = textOf(file, range);
  const [lead, trail] = spacesAround(whole);
  const text = `${lead}${merged(file, served, whole.trim(), wanted)}${trail}`;
  return put(file, range, succeeding(linesIn(file, range), text.split('\n')));
}

function rewordBody(file: RuleText, section: Section, content: string | undefined): RuleText {
  const { headingEnd, endLine, depth, fields } = section;
  if (content === fields.content) return file;
  const body = { line: headingEnd + 1, endLine };
  if (content === undefined) return splice(file, body, []);
  requireBody(file, content, depth, fields.content);
  if (fields.content !== undefined) return withBody(file, body, fields.content, content);
  const texts = ['', ...content.split('\n'), ...(isBlankAt(file, headingEnd + 1) ? [] : [''])];
  return splice(file, gapAfter(headingEnd), succeeding([], texts));
}

function rewordSection(file: RuleText, section: Section, { title, content }: EntryFields): RuleText {
  const result = rewordBody(file, section, content);
  const old = section.fields.title ?? '';
  if (requireTitle(file, title) === old) return result;
  const range = { line: section.line, endLine: section.headingEnd };
  return withBody(result, range, old, title ?? '');
}

/** Gives an entry new fields, and rewrites only the words that differ. */
export function reword(file: RuleText, entry: RuleEntry, after: EntryFields): RuleText {
  const section = file.sections.find((each) => each === entry);
  if (section) return rewordSection(file, section, after);
  if (after.title !== undefined) throw new CtxkitError('invalid', 'Only a section has a title.');
  const [served = '', wanted = ''] = [entry.fields.content, after.content];
  if (entry.kind === 'file') return withBody(file, entry, served, wanted, replaceLines);
  const result = rewordRule(file, entry, after.content);
  // A list that became a paragraph would leave its lead-in to reach over the paragraphs after it.
  const staysList = /^(-|\d+\.) /.test(served) && marksOf(wanted).length === 0 && gainsLabel(file, result);
  return staysList ? rewordRule(file, entry, `- ${wanted.replaceAll('\n', '\n  ')}`) : result;
}
