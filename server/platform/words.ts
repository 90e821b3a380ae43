import { stemmer } from 'stemmer';
import { LIMITS } from '#shared/limits';
import { memoized } from './collections';
import { FUNCTION_WORDS } from './stop-words';

// SQLite's tokenizers split neither camelCase nor Chinese. Text and requests both pass through here instead.

export interface Word {
  /** What the index holds. */
  term: string;
  /** As written, for showing to people. */
  written: string;
  /** `identifier` is a whole compound name; `gram` is a pair of characters from a script without spaces. */
  kind: 'word' | 'identifier' | 'gram';
}

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}`;
const stemOf = memoized(stemmer, 20_000);

interface Patterns {
  run: RegExp;
  part: RegExp;
}

const ASCII: Patterns = { run: /()([A-Za-z0-9_]+)/g, part: /[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+/g };

// Unicode classes take milliseconds to compile, which plain ASCII requests should not pay.
let unicode: Patterns | undefined;

function unicodePatterns(): Patterns {
  const scripts = String.raw`\p{sc=Han}+|[\p{sc=Katakana}ー]+|\p{sc=Hiragana}+|\p{sc=Hangul}+|\p{sc=Thai}+`;
  unicode ??= {
    run: new RegExp(String.raw`(${scripts})|((?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}_])+)`, 'gu'),
    part: new RegExp(String.raw`\p{Lu}+(?!\p{Ll})\p{N}*|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+\p{N}*|\p{N}+`, 'gu'),
  };
  return unicode;
}

function addGrams(words: Word[], run: string): void {
  const characters = Array.from(run);
  const isParticle = characters.length <= 2 && /^[\u3041-\u309F]+$/.test(run);
  if (isParticle) return;
  if (characters.length === 1) words.push({ term: run, written: run, kind: 'gram' });
  for (let index = 1; index < characters.length; index++) {
    const pair = `${characters[index - 1]}${characters[index]}`;
    words.push({ term: pair, written: pair, kind: 'gram' });
  }
}

function addParts(words: Word[], run: string, pattern: RegExp): void {
  const parts = run.match(pattern) ?? [];
  if (parts.length > 1) words.push({ term: parts.join('').toLowerCase(), written: run, kind: 'identifier' });
  for (const part of parts) {
    const lower = part.toLowerCase();
    if (lower.length < 2 || FUNCTION_WORDS.has(lower)) continue;
    words.push({ term: stemOf(lower), written: lower, kind: 'word' });
  }
}

export function splitWords(text: string): Word[] {
  const isAscii = !/[\u0080-\uFFFF]/.test(text);
  const { run, part } = isAscii ? ASCII : unicodePatterns();
  const folded = isAscii
    ? text
    : text
        .normalize('NFKD')
        .replaceAll(/[\u0300-\u036F]/g, '')
        .normalize('NFC');
  const words: Word[] = [];
  for (const [, unspaced, spaced] of folded.matchAll(run)) {
    if (unspaced) addGrams(words, unspaced);
    else if (spaced && spaced.length <= LIMITS.wordCharacters) addParts(words, spaced, part);
  }
  return words;
}

/** The terms that a request must have to mention a tag: `rateLimit` is mentioned by "rate limits". */
export function tagTerms(tag: string): string[] {
  return splitWords(tag).flatMap(({ term, kind }) => (kind === 'identifier' ? [] : term));
}

/** The form in which the catalog's full-text tables hold text. */
export function indexedText(text: string): string {
  return splitWords(text)
    .map(({ term }) => term)
    .join(' ');
}

export function termsOf(text: string): Set<string> {
  return new Set(splitWords(text).map(({ term }) => term));
}
