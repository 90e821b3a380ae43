import { isLabel, qualifies, readsAsProse } from '#memory/sources/markdown/wording';
import { likeness } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { termsOf } from '#platform/words';
import { partsOf } from '#shared/fenced';
import { hasWords } from '../proposals/rules/words';

const LIST_MARK = /^\s*(?:(?:[-*+]|\d+[.)]) +)?/;
const SENTENCE_END = /(?<=[.!?][*_)]*)(?<!\b(?:e\.g|i\.e|etc|vs)\.) +(?=[^a-z])(?=[^`]*(?:`[^`]*`[^`]*)*$)|(?<=。)/;

/** The text without the one sentence that is most like these words. Null when nothing of substance is left. */
export function withoutSentence(text: string, words: string): string | null {
  const wanted = termsOf(words);
  const lines = text.split('\n').map((line) => {
    const [mark = ''] = LIST_MARK.exec(line) ?? [];
    return { line, mark, sentences: line.slice(mark.length).split(SENTENCE_END) };
  });
  const scored = lines.flatMap((line) =>
    line.sentences.map((sentence, index) => ({ line, index, score: likeness(wanted, termsOf(sentence)) })),
  );
  const best = scored.reduce((most, each) => (each.score > most.score ? each : most));
  const rest = lines.flatMap((each) => {
    if (each !== best.line) return each.line;
    const kept = each.sentences.toSpliced(best.index, 1);
    return kept.length > 0 ? `${each.mark}${kept.join(' ')}` : [];
  });
  const isEmpty = rest.every((line) => /^\s*(?:```|~~~)|:\s*$/.test(line) || termsOf(line).size === 0);
  return isEmpty || best.score === 0 ? null : rest.join('\n');
}

interface Span {
  from: number;
  to: number;
}

/** From the start of a fence to the end of the one that closes it. */
const CODE_BLOCK = /(?<=^[ \t]*)(`{3,}|~{3,}).*\n[^]*?^[ \t]*\1[`~]*$/gm;
const NESTED_LINES = /^(?:\n+(?:[ \t]+\S|[-*+] |\d+[.)] ).*)+/;

/** Where each sentence, or line of code, starts and ends. */
function spansOf(text: string): Span[] {
  let to = 0;
  return text
    .split('\n')
    .flatMap((line) => line.replace(LIST_MARK, '').split(SENTENCE_END))
    .filter((sentence) => sentence.trim() !== '')
    .map((sentence) => {
      const from = text.indexOf(sentence, to);
      to = from + sentence.length;
      return { from, to };
    });
}

/** The fewest sentences that have these words. */
function spanWith(text: string, words: string): Span | undefined {
  const spans = spansOf(text);
  const last = spans.find(({ to }) => hasWords(text.slice(0, to), words));
  const first = last && spans.findLast(({ from }) => hasWords(text.slice(from, last.to), words));
  return first && last && { from: first.from, to: last.to };
}

/** What ends a table's cell, or the bold words that open a rule. */
const DIVIDER = / \| (?=[^`]*(?:`[^`]*`[^`]*)*$)|(?<=^\*\*[^*]+)(?::\*\*|\*\*(?::| [-–—])) +/g;

/** Without a row's other cells or a rule's label, which are no part of the sentence that has the words. */
function narrowed(text: string, span: Span, words: string): Span {
  if (partsOf(text.slice(0, span.to)).at(-1)?.language !== undefined) return span;
  const dividers = [...text.slice(span.from, span.to).matchAll(DIVIDER)].map(({ index, 0: mark }) => ({
    from: span.from + index,
    to: span.from + index + mark.length,
    isCell: mark === ' | ',
  }));
  const from = dividers.findLast(({ to }) => hasWords(text.slice(to, span.to), words))?.to ?? span.from;
  const end = dividers.find((each) => each.isCell && hasWords(text.slice(from, each.from), words));
  return { from, to: end?.from ?? span.to };
}

function partsEmphasis(text: string): boolean {
  return text.replaceAll(/`[^`]*`/g, '').split('**').length % 2 === 0;
}

/** With the sentences on either side that the new text says again. */
function withRepeated(text: string, span: Span, wanted: string): Span {
  const isRepeated = ({ from, to }: Span): boolean =>
    !saysNothing(text.slice(from, to).replace(/^\s*(```|~~~).*/, '')) && hasWords(wanted, text.slice(from, to));
  const spans = spansOf(text);
  const first = spans.findLastIndex((each) => each.to <= span.from && !isRepeated(each)) + 1;
  const next = spans.findIndex((each) => each.from >= span.to && !isRepeated(each));
  return { from: spans[first]?.from ?? span.from, to: spans.at(next === -1 ? -1 : next - 1)?.to ?? span.to };
}

/** The code block that holds the span, or that comes right after it. */
function codeAt(text: string, { from, to }: Span): Span | undefined {
  return [...text.matchAll(CODE_BLOCK)]
    .map(({ index, 0: block }) => ({ from: index, to: index + block.length }))
    .find((block) => from < block.to && text.slice(to, Math.max(to, block.from)).trim() === '');
}

/** A code block, with the sentence that introduces it. */
function withLabel(text: string, block: Span): Span {
  const label = spansOf(text.slice(0, block.from)).at(-1);
  return label && isLabel(text.slice(label.from, label.to)) ? { from: label.from, to: block.to } : block;
}

function saysNothing(text: string): boolean {
  return !/[\p{L}\p{N}]/u.test(text.replaceAll(/^\s*\d+[.)] /gm, ''));
}

/**
 * The text with `wanted` in place of the sentences that have these words, so that the rest is not lost. It is `wanted`
 * alone when that says the rest again, or when the words are not there.
 */
export function withSentenceReplaced(text: string, words: string, wanted: string): string {
  const named = spanWith(text, words);
  if (!named) return wanted;
  const wide = withRepeated(text, named, wanted);
  const isPart = wide.from === named.from && wide.to === named.to && wanted.trim().search(DIVIDER) === -1;
  // New text for all that a rule says replaces its label too.
  const hasMore = !saysNothing(text.slice(0, wide.from) + text.slice(wide.to));
  const span = isPart && hasMore ? narrowed(text, wide, words) : wide;
  const parts = partsOf(wanted.trim());
  // New text that brings a code block takes the place of the old one too.
  const code = parts.length > 1 ? codeAt(text, span) : undefined;
  const block = code && (parts[0]?.text ? withLabel(text, code) : code);
  const [from, to] = [Math.min(span.from, block?.from ?? Infinity), Math.max(span.to, block?.to ?? 0)];
  const [before, after] = [text.slice(0, from), text.slice(to)];
  const [own, given] = [termsOf(text.slice(from, to)), termsOf(wanted)];
  const rest = [...termsOf(`${before} ${after}`)].filter((term) => !own.has(term));
  const isWhole = 2 * rest.filter((term) => given.has(term)).length > rest.length;
  if (isWhole || saysNothing(before + after)) return wanted;
  if (parts.length > 1) {
    const opening = parts[0]?.text ? before : `${before.trimEnd()}\n\n`;
    return `${opening}${wanted.trim()}\n\n${after.trimStart()}`.trim();
  }
  const isProse = partsOf(before).at(-1)?.language === undefined;
  if (isProse && partsEmphasis(text.slice(from, to)) && !partsEmphasis(wanted)) {
    const plain = wanted.trim().replaceAll(/(`[^`]*`)|\*\*/g, '$1');
    return partsEmphasis(before) ? `${before}${plain}**${after}` : `${before}**${plain}${after}`;
  }
  if (isProse || !readsAsProse(wanted)) return `${before}${wanted.trim()}${after}`;
  throw new CtxkitError('invalid', 'Those words are in a code block, and the new text is a sentence.', {
    code: 'BREAKS_OUT',
    hint: 'Give the new line of code, or name the fact by its id to replace all of it.',
  });
}

/** A label goes with what it introduces, and a code block with its last line. */
function withItsOwn(text: string, span: Span): Span {
  const code = codeAt(text, span);
  if (code && code.from <= span.from) {
    const others = `${text.slice(code.from, span.from)}${text.slice(span.to, code.to)}`;
    return partsOf(others).every((part) => part.text.trim() === '') ? withLabel(text, code) : span;
  }
  const introduces = isLabel(text.slice(span.from, span.to));
  if (code && (introduces || code.from < span.to)) return { ...span, to: code.to };
  return introduces ? { ...span, to: span.to + (NESTED_LINES.exec(text.slice(span.to))?.[0].length ?? 0) } : span;
}

/** The text without the sentences that have these words. Null when they are all of it, or are not there. */
export function withoutWords(text: string, words: string): string | null {
  const span = spanWith(text, words);
  if (!span) return null;
  const wide = withItsOwn(text, span);
  if (saysNothing(text.slice(0, wide.from) + text.slice(wide.to))) return null;
  const isFollowed = wide.to === span.to && /^ +\S/.test(text.slice(span.to));
  const { from, to } = isFollowed || text.includes(' | ') ? narrowed(text, wide, words) : wide;
  const [start, after] = [text.slice(0, from), text.slice(to)];
  const isHeldUp = saysNothing(start) && (NESTED_LINES.test(after) || /^\s*(```|~~~)/.test(after));
  if (
    isHeldUp ||
    qualifies(after) ||
    (partsEmphasis(text.slice(from, to)) && partsOf(start).at(-1)?.language === undefined)
  ) {
    throw new CtxkitError('invalid', 'The rest of the rule depends on the sentence with those words.', {
      code: 'BREAKS_OUT',
      hint: 'Name the rule by its id to remove all of it, or update it.',
    });
  }
  if (!/^[ \t]*(\n|$)/.test(after)) return `${start}${after.trimStart()}`;
  // It ended its line. If it also began it, the line goes.
  return `${start.replace(/(^|\n)[ \t]*(?:(?:[-*+]|\d+[.)]) +)?$/, '').trimEnd()}${after}`.trim();
}
