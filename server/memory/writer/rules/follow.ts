import { oneLine } from '#platform/text';
import type { Fact } from '../../fact';
import { keysOf } from '../../fact-keys';
import { holdsLine } from './layout';
import { withoutTargets } from './links';
import type { RuleText } from './rule-text';

/** One checkout's rule file, before and after. */
export interface Step {
  before: RuleText;
  after: RuleText;
}

/** What became of a fact. Null when it was removed. */
export interface Fate {
  was: Fact;
  is: Fact | null;
  /** For its own key and each of its pieces': the key that names the same thing now, or null. */
  keys: [string, string | null][];
}

function linesOf({ line, endLine }: Fact): number[] {
  return Array.from({ length: endLine - line + 1 }, (_, index) => line + index);
}

/** Follows each fact's lines through an edit of one or more files. */
export function followFacts(steps: Step[]): Fate[] {
  const places = new Map(
    steps.flatMap(({ after }) =>
      after.lines.flatMap(({ origin, text }, index) =>
        origin && text.trim() ? [[origin, { after, line: index + 1 }]] : [],
      ),
    ),
  );
  const had = new Set(steps.flatMap(({ before }) => before.facts.map(({ key }) => key)));
  const fresh = steps.flatMap(({ after }) => after.facts).filter(({ key }) => !had.has(key));
  return steps.flatMap(({ before }) =>
    before.facts.map((was): Fate => {
      const placeOf = (line: number): ReturnType<typeof places.get> => places.get(before.lines[line - 1]?.origin ?? '');
      const factAt = (line: number): Fact | undefined => {
        const place = placeOf(line);
        return place?.after.facts.find((fact) => holdsLine(fact, place.line));
      };
      // An undo brings lines back as text, with no origin, and with the links that they had before a move.
      const saying = (words: (text: string) => string): Fact | undefined =>
        fresh.find((fact) => oneLine(words(fact.content)) === oneLine(words(was.content)));
      const is = linesOf(was).map(factAt).find(Boolean) ?? saying((text) => text) ?? saying(withoutTargets) ?? null;
      const keyAt = (line: number, key: string): string | null => {
        const place = placeOf(line);
        if (!place) return (is && keysOf(is).find((other) => other.endsWith(key.slice(key.lastIndexOf('#'))))) ?? null;
        const holder = place.after.facts.find(({ endLine }) => endLine >= place.line);
        const index = holder?.pieces?.findIndex((piece) => piece.line === place.line) ?? -1;
        return (holder && keysOf(holder)[index + 1]) ?? null;
      };
      const pieces = keysOf(was)
        .slice(1)
        .map((key, index): [string, string | null] => [key, keyAt(was.pieces?.[index]?.line ?? 0, key)]);
      // A rule that has become one step of a longer fact is still named by that step's key.
      const isStep = is !== null && keysOf(is).includes(was.key);
      return { was, is, keys: [[was.key, isStep ? was.key : (is?.key ?? null)], ...pieces] };
    }),
  );
}
