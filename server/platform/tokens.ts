import { countTokens as countO200k } from 'gpt-tokenizer/encoding/o200k_base';

const AS_PLAIN_TEXT = { disallowedSpecial: new Set<string>() };
const LONGEST_RUN = 2000;

/**
 * The o200k count. Loading this module takes about ten Node start-ups, so only indexing imports it.
 * The merge step is quadratic in an unbroken run; such text gets its byte length, which is never less.
 */
export function countTokens(text: string): number {
  const unbroken = text.length > LONGEST_RUN && text.match(/\S+|\s+/g)?.some((run) => run.length > LONGEST_RUN);
  return unbroken ? Buffer.byteLength(text) : countO200k(text, AS_PLAIN_TEXT);
}
