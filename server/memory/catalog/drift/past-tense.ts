import { labelsOf } from '#shared/headings';
import type { Fact } from '../../fact';

// Prose may name a file, a symbol or a script in order to say that it has gone, or to tell what was once done to it.
// These words only ever hold a finding back.

type Wording = Pick<Fact, 'content' | 'context'>;

const SENTENCE_END = /(?<=[.!?。])(?<!\b(?:e\.g|i\.e|etc|vs|\d)\.)[*_]*\s+(?=[^\p{Ll}\s])|\n/u;
const CARRIES_ON = /^\W*(it|this|that|they|these|both)\b/i;

const GONE =
  /\b(deleted|removed|renamed|retired)\b(?! [a-z]+s\b)|\b(was|were|been|got|now) (moved|replaced|extracted|merged|split|dropped|migrated|superseded)\b|\b((moved|migrated|extracted|split) (from|out of)|(replaced|superseded) by|no longer|formerly|previously|used to (be|live|have|hold)|(is|are) gone|obsolete|there (is|are) no)\b|(\bnot|n['’]t) exist|(\bnever|\bnot|n['’]t) (re-?)?(add|commit|create|introduce)\b|~~|删除|移除|削除/i;
const DEED =
  /^(?:[^\p{L}`]|\[x\]|(?:we|i|also|then|successfully|completely|done|completed)\b)*(added|created|deleted?|removed?|renamed|moved|replaced|dropped|migrated|merged|extracted|refactored|fixed|updated|implemented|consolidated|cleaned|rewrote|eliminated|reverted|converted|introduced|got rid)\b/iu;
/** As in "**Cleanup**: dropped the cache". */
const LABEL = /^[^`:]{1,60}:\W*\s/;
const DATED = /^\W*\d{4}-\d\d-\d\d/;
const LOG_HEADING =
  /^\W*(change ?log|history|release notes|(recent|latest|past) (changes|updates|work|fixes)|recently \w+ed|(completed|done|removed|deleted|renamed)( \w+)?|(files|what) (was )?(changed|deleted|removed|modified)|lessons learned)\W*(\(.*)?$/i;

/** The sentence that names it, with the next if that one says more of it. */
export function sentenceNaming(content: string, name: string): string {
  const sentences = content.split(SENTENCE_END);
  const at = sentences.findIndex((sentence) => sentence.includes(name));
  if (at === -1) return content;
  const [own = '', next = ''] = sentences.slice(at);
  // An item of a list, or a line of code, reads on from the line that introduces it.
  const leadIn = sentences.slice(0, at).findLast((sentence) => /:\W*$/.test(sentence)) ?? '';
  return [leadIn, own, CARRIES_ON.test(next) ? next : ''].join('\n').trim();
}

/** Whether the fact names it without saying that it is there now. */
export function tellsOfThePast({ content, context }: Wording, name: string): boolean {
  if (labelsOf(context).some((label) => LOG_HEADING.test(label) || DATED.test(label))) return true;
  const sentence = sentenceNaming(content, name);
  const isDeed = (line: string): boolean => DEED.test(line) || DEED.test(line.replace(LABEL, ''));
  return DATED.test(content) || GONE.test(sentence) || sentence.split('\n').some(isDeed);
}
