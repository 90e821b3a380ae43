import type { Contest } from '#memory/ledger/conflicts';
import { alignSides, wordsOf } from '#platform/text-diff';
import { sameData, type Data } from '#platform/yaml/data';
import type { Share } from '#shared/conflicts';
import type { Contested, Outcome } from './outcome';

/** Whether the result holds any of the edits by which a side left the base. */
function holdsAnEdit({ base }: Contest, wish: Data, result: Data): boolean {
  if (sameData(wish, base)) return false;
  if (typeof base !== 'string' || typeof wish !== 'string' || typeof result !== 'string') return sameData(wish, result);
  const regions = alignSides(wordsOf(base), [wordsOf(wish), wordsOf(result)]);
  return regions.some(({ base: was, sides: [wished, written] }) => wished !== was && wished === written);
}

/** How much of what each side wanted gets written, by the side's id. */
export function sharesOf(
  { sides, contests }: Contested,
  { strategy, winners, values, removed }: Outcome,
): Record<string, Share> {
  const isMixed = !removed && (strategy === 'three-way-merge' || strategy === 'manual');
  const shares = sides.map((side, index): [string, Share] => {
    if (!winners.includes(side)) return [side.id, 'none'];
    const triples = contests.map((contest, at): Parameters<typeof holdsAnEdit> => [
      contest,
      contest.values[index] ?? null,
      values[at] ?? null,
    ]);
    if (!isMixed || triples.every(([, wish, result]) => sameData(wish, result))) return [side.id, 'all'];
    return [side.id, triples.some((triple) => holdsAnEdit(...triple)) ? 'part' : 'none'];
  });
  return Object.fromEntries(shares);
}
