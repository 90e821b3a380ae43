import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyRuleChanges } from './apply';
import { markOf } from './find';
import { followFacts } from './follow';
import { parseRuleText } from './rule-text';
import { takenBack } from './take-back';

const PATH = 'AGENTS.md';
const WORDS = ['keep', 'the', 'ledger', '`make test`', 'naïve', '**small**', 'src/a.ts', '設定', 'before', '(twice)'];
const words = fc.array(fc.constantFrom(...WORDS), { minLength: 5, maxLength: 9 }).map((list) => list.join(' '));
const rule = fc.record({ words, isWrapped: fc.boolean(), hasComment: fc.boolean(), hasChild: fc.boolean() });
const block = fc.record({
  kind: fc.constantFrom('- ', '* ', '+   ', ' - ', '1. ', '1) ', 'paragraph', 'table'),
  isLoose: fc.boolean(),
  rules: fc.array(rule, { minLength: 2, maxLength: 4 }),
});
const document = fc.record({
  blocks: fc.array(block, { minLength: 2, maxLength: 4 }),
  end: fc.constantFrom('\n', '\r\n'),
  isOpen: fc.boolean(),
  hasFrontMatter: fc.boolean(),
});

/** Each rule opens with a name of its own, such as R2x1, so that a test can tell it in any form. */
function render({ blocks, end, isOpen, hasFrontMatter }) {
  const sections = blocks.map(({ kind, isLoose, rules }, section) => {
    const written = rules.map(({ words: text, isWrapped, hasComment, hasChild }, index) => {
      const name = `R${section}x${index}`;
      if (kind === 'table') return `| ${name}  | ${text} |`;
      const mark = kind === 'paragraph' ? '' : kind.replace('1', String(index + 8));
      const indent = ' '.repeat(mark.length);
      const child = hasChild && mark ? `\n${indent}- And keep its child.` : '';
      return `${mark}${name} ${text}${isWrapped ? `\n${indent}` : ' '}and more.${hasComment ? ' <!-- why -->' : ''}${child}`;
    });
    if (kind === 'table') written.unshift('| Name | Rule |', '|---|---|');
    return `## Part ${'ABCD'[section]}\n\n${written.join(kind === 'paragraph' || (isLoose && kind !== 'table') ? '\n\n' : '\n')}`;
  });
  const text = `${hasFrontMatter ? '---\nowner: us\n---\n' : ''}# Rules\n\n${sections.join('\n\n')}${isOpen ? '' : '\n'}`;
  return text.replaceAll('\n', end);
}

/** The rules in their order, each with its heading. A step counts as one. */
function rulesIn({ entries }) {
  const named = entries.filter(
    ({ kind, fields }) => kind !== 'file' && /^R\dx\d/.test(fields.title ? '' : fields.content),
  );
  return named.sort((a, b) => a.line - b.line);
}

const flat = (text) => text.replaceAll(/\s+/g, ' ');
const reading = (file) => rulesIn(file).map(({ headings, fields }) => `${headings.at(-1)}: ${flat(fields.content)}`);

/** What is left once the lines that both texts open and close with are taken off. Numbers of steps may change. */
function differing(before, after) {
  const [was, is] = [before, after].map(({ lines }) => lines.map(({ text }) => text.replace(/^\d+/, '').trimStart()));
  while (was.length > 0 && was[0] === is[0]) [was, is].forEach((lines) => lines.shift());
  while (was.length > 0 && was.at(-1) === is.at(-1)) [was, is].forEach((lines) => lines.pop());
  return was.filter(Boolean);
}

function holds(property) {
  const check = (shape, place, other, text) => {
    const file = parseRuleText(PATH, render(shape));
    const rules = rulesIn(file);
    const [at, to] = [place % rules.length, other % rules.length];
    const entry = rules[at];
    const apply = (after, more = {}, before = entry.fields) => {
      const change = { section: 'rules', key: before ? entry.key : 'new', before, after };
      const mark = before ? markOf(file, entry) : undefined;
      const [result] = applyRuleChanges(file, [{ ...change, rule: { mark, ...more } }], () => null);
      const snapshot = { text_before: file.text, text_after: result.text, is_new: 0 };
      expect(takenBack(snapshot, result.text)).toBe(file.text);
      expect(result.text.replaceAll(shape.end, '')).not.toMatch(/[\r\n]/);
      expect(result.text.endsWith('\n')).toBe(!shape.isOpen);
      return result;
    };
    const isRow = entry.fields.content.includes('|');
    property({ file, entry, at, to, rules, apply, isRow, content: `R9x9 ${isRow ? '| ' : ''}${text}.` });
  };
  fc.assert(fc.property(document, fc.nat(), fc.nat(), words, check), { numRuns: 25 });
}

test('a rewording changes only its own lines, reads back as given, and is known for the same fact', () => {
  holds(({ file, entry, at, apply, content }) => {
    for (const wanted of [
      content,
      entry.fields.content.replace(/ \S+ /, ' | ').replace('|', content.includes('|') ? '| x' : 'x'),
    ]) {
      const after = apply({ content: wanted });
      expect(reading(after)).toEqual(reading(file).with(at, `${entry.headings.at(-1)}: ${flat(wanted)}`));
      const outside = ({ lines }, from) =>
        [...lines.slice(0, entry.line - 1), ...lines.slice(from)].map(({ text }) => text);
      expect(outside(after, entry.endLine + after.lines.length - file.lines.length)).toEqual(
        outside(file, entry.endLine),
      );
      expect(after.text.split('<!--')).toHaveLength(file.text.split('<!--').length);
      expect(followFacts([{ before: file, after }]).map(({ is }) => is)).toEqual(after.facts);
    }
  });
});

test('an addition changes no line, and reads back after its neighbour', () => {
  holds(({ file, entry, at, apply, content }) => {
    const after = apply({ content }, { place: { path: PATH, after: markOf(file, entry) } }, null);
    expect(reading(after)).toEqual(reading(file).toSpliced(at + 1, 0, `${entry.headings.at(-1)}: ${content}`));
    expect(differing(file, after)).toEqual([]);
  });
});

test('a removal takes out its own lines and no others', () => {
  holds(({ file, entry, at, apply }) => {
    const after = apply(null);
    expect(reading(after)).toEqual(reading(file).toSpliced(at, 1));
    expect(differing(file, after)).toHaveLength(entry.endLine - entry.line + 1);
  });
});

test('a move keeps every rule’s words, and puts its own under the new heading', () => {
  holds(({ file, entry, at, to, rules, apply }) => {
    fc.pre(at !== to);
    const after = apply(entry.fields, { to: [{ path: PATH, after: markOf(file, rules[to]) }] });
    const moved = `${rules[to].headings.at(-1)}: ${flat(entry.fields.content)}`;
    expect(reading(after).sort()).toEqual(reading(file).with(at, moved).sort());
  });
});
