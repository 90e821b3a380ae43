import { occurTogether } from '#memory/catalog/full-text';
import type { Memory } from '#memory/catalog/refresh';
import { sumBy } from '#platform/collections';
import { TRADE_WORDS } from '#platform/stop-words';
import type { Query, QueryWord } from './query';

/** With this many facts, memory should know most words of a request that concerns it. */
const FACTS_FOR_FULL_VOCABULARY = 400;
const KNOWN_SHARE = 0.5;
/** This many known words make a request ours, however much else was pasted around them. */
const ENOUGH_KNOWN_WORDS = 3;
/** Many character pairs straddle two words, so an unknown one says less. */
const UNKNOWN_GRAM_WEIGHT = 0.25;
/** Hiragana spell particles and endings, which any Japanese sentence shares with any other. */
const GRAMMAR = /^[\u3041-\u309F]+$/;

function isKnown({ counts }: QueryWord): boolean {
  return counts.facts + counts.paths + counts.commits > 0;
}

/** Whether it asks for work, even in words that memory does not know. Contracts over the working folder then apply. */
export function asksForWork({ words }: Query): boolean {
  return words.some(({ isTopical }) => !isTopical);
}

/** Whether the request concerns this repository at all. Small talk gets only pinned facts. */
export function isOnTopic({ words, files, cwd, isChangeTitle }: Query, { catalog, survey }: Memory): boolean {
  if (files.length > 0) return true;
  if (cwd !== '' && words.some((word) => !word.isTopical || isKnown(word))) return true;
  const topical = words.filter(({ isTopical, written }) => isTopical && !GRAMMAR.test(written));
  const known = topical.filter(isKnown);
  if (known.length === 0) return false;
  if (known.length >= ENOUGH_KNOWN_WORDS || known.some(({ kind }) => kind === 'identifier')) return true;
  if (isChangeTitle || words.some(({ written }) => TRADE_WORDS.has(written))) return true;
  const terms = known.flatMap(({ term, kind }) => (kind === 'word' ? term : []));
  // Two words that meet in one fact are no accident, however much chat surrounds them.
  if (terms.length > 1 && occurTogether(catalog, terms)) return true;
  const weights = { word: 1, identifier: 0, gram: UNKNOWN_GRAM_WEIGHT };
  const unknown = sumBy(topical, (word) => (isKnown(word) ? 0 : weights[word.kind]));
  return known.length / (known.length + unknown) >= KNOWN_SHARE * Math.min(1, survey.facts / FACTS_FOR_FULL_VOCABULARY);
}
