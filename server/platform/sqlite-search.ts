import { unique } from './collections';
import type { Database } from './sqlite';

export interface WordSearch {
  /** A condition: each word is in the text of one of these expressions. */
  foundIn: (...expressions: string[]) => string;
  /** Its named parameters. */
  values: Record<string, string>;
}

/** Upper case comes first, since it makes `ß` and `ss` the same. */
function fold(text: string): string {
  return text
    .normalize('NFKD')
    .replaceAll(/[\u0300-\u036F]/g, '')
    .toUpperCase();
}

/** Looks for words or parts of words, in any order, letter case and accent. Null when nothing was typed. */
export function searchFor(database: Database, typed = ''): WordSearch | null {
  const words = unique(fold(typed).split(/\s+/)).filter((word) => word !== '');
  if (words.length === 0) return null;
  database.define('fold', fold);
  // LIKE knows the case of ASCII letters, so only other text has to cross into JavaScript.
  const folded = (text: string): string => `iif(length(${text}) < octet_length(${text}), fold(${text}), ${text})`;
  const holds = (texts: string[], word: number): string =>
    texts.map((text) => `${folded(text)} LIKE @word${word} ESCAPE '\\'`).join(' OR ');
  return {
    foundIn: (...texts) => `(${words.map((_, word) => `(${holds(texts, word)})`).join(' AND ')})`,
    values: Object.fromEntries(words.map((word, index) => [`word${index}`, `%${word.replaceAll(/[\\%_]/g, '\\$&')}%`])),
  };
}
