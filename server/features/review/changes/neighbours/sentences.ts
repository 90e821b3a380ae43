import { readsAsProse } from '#memory/sources/markdown/wording';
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

/** Where each sentence, or line of code, starts and ends. */
function spansOf(text: string): { from: number; to: number }[] {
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

/**
 * The text with `wanted` in place of the sentences that have these words, so that the rest is not lost. It is `wanted`
 * alone when that says the rest again, or when the words are not there.
 */
export function withSentenceReplaced(text: string, words: string, wanted: string): string {
  const spans = spansOf(text);
  const last = spans.find(({ to }) => hasWords(text.slice(0, to), words));
  const first = last && spans.findLast(({ from }) => hasWords(text.slice(from, last.to), words));
  if (!first || !last) return wanted;
  const [before, after] = [text.slice(0, first.from), text.slice(last.to)];
  const [own, given] = [termsOf(text.slice(first.from, last.to)), termsOf(wanted)];
  const rest = [...termsOf(`${before} ${after}`)].filter((term) => !own.has(term));
  const isWhole = 2 * rest.filter((term) => given.has(term)).length > rest.length;
  if (isWhole || !/[\p{L}\p{N}]/u.test(before + after) || partsOf(wanted).length > 1) return wanted;
  if (partsOf(before).at(-1)?.language === undefined || !readsAsProse(wanted))
    return `${before}${wanted.trim()}${after}`;
  throw new CtxkitError('invalid', 'Those words are in a code block, and the new text is a sentence.', {
    code: 'BREAKS_OUT',
    hint: 'Give the new line of code, or name the fact by its id to replace all of it.',
  });
}
