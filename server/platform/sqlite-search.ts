import { unique } from './collections';
import type { Database } from './sqlite';

export interface WordSearch {
  /** A condition: the text of this expression, which is never null, holds every word. */
  foundIn: (expression: string) => string;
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
  const holdsAll = (text: string): string =>
    words.map((_, index) => `${text} LIKE @word${index} ESCAPE '\\'`).join(' AND ');
  return {
    // LIKE knows the case of ASCII letters, so only other text has to cross into JavaScript.
    foundIn: (text) =>
      `iif(length(${text}) = length(CAST(${text} AS BLOB)), ${holdsAll(`(${text})`)}, ${holdsAll(`fold(${text})`)})`,
    values: Object.fromEntries(words.map((word, index) => [`word${index}`, `%${word.replaceAll(/[\\%_]/g, '\\$&')}%`])),
  };
}
