import { likeness } from '#platform/collections';
import { termsOf } from '#platform/words';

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
