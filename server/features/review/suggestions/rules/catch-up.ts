import { sumBy } from '#platform/collections';
import { alignSides, linesOf, wordsOf } from '#platform/text-diff';

/** A line about one agent belongs in that agent's file alone. */
const NAMES_AGENT = /\b(claude|gemini|codex|copilot|cursor|windsurf|opencode)\b/i;

function filledLines(text: string): string[] {
  return text.split('\n').flatMap((line) => line.trim() || []);
}

/** Blank lines and spaces at the ends of lines are no difference. A line that was reworded counts once. */
export function differingLines(one: string, other: string): number {
  const [left = [], right = []] = [one, other].map((text) => filledLines(text).map((line) => `${line}\n`));
  return sumBy(alignSides(left, [right]), ({ base, sides: [side = ''] }) =>
    base === side ? 0 : Math.max(linesOf(base).length, linesOf(side).length),
  );
}

function ended(text: string): string[] {
  return linesOf(text.endsWith('\n') ? text : `${text}\n`);
}

function isSame(one: string, other: string): boolean {
  return filledLines(one).join('\n') === filledLines(other).join('\n');
}

/** Both have changed these lines, often by the same rename. Where they disagree on a word, the copy's lines stay. */
function mergedWords(before: string, now: string, own: string): string {
  const parts = alignSides(wordsOf(before), [wordsOf(now), wordsOf(own)]).map(
    ({ base, sides: [theirs = '', ours = ''] }) => {
      if (theirs === base) return ours;
      return ours === base || (ours.trim() !== '' && theirs.includes(ours)) ? theirs : null;
    },
  );
  return parts.includes(null) ? own : parts.join('');
}

/**
 * The copy with the changes that its original has had since it read as `base`. What the copy says of its own stays, and
 * so do lines for which `mustStay` holds.
 */
export function caughtUp(base: string, original: string, copy: string, mustStay: (lines: string) => boolean): string {
  return alignSides(ended(base), [ended(original), ended(copy)])
    .map(({ base: before, sides: [now = '', own = ''] }) => {
      const isOnlyForThat = filledLines(now).length === 1 && NAMES_AGENT.test(now) && !NAMES_AGENT.test(own);
      if (isSame(now, before) || isOnlyForThat || mustStay(own)) return own;
      return isSame(own, before) ? now : mergedWords(before, now, own);
    })
    .join('');
}

/** For a copy whose past is unknown: it gains what it lacks and takes the original's wordings, and loses no line. */
export function filledIn(original: string, copy: string, isRewording: (own: string, now: string) => boolean): string {
  return alignSides(ended(copy), [ended(original)])
    .map(({ base: own, sides: [now = ''] }) => {
      if (isSame(own, now) || NAMES_AGENT.test(`${own} ${now}`)) return own;
      const isCovered = filledLines(own).every((line) => filledLines(now).some((each) => isRewording(line, each)));
      return isCovered ? now : own;
    })
    .join('');
}
