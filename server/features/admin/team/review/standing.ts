import type { Standing } from '#memory/ledger/team/review';
import { compareText } from '#platform/collections';

function weightOf({ state, is_for_rival }: Standing): number {
  if (state === 'applied' || is_for_rival) return 2;
  return state === 'dropped' ? 1 : 0;
}

/**
 * The one that holds, which every clone works out alike. A decision beats those that its maker knew of. Of two that
 * were made at once, one that wrote a file beats one that did not, and then the earlier wins.
 */
export function standingOf(decisions: Standing[], ownMember: string): Standing | null {
  const [first = null] = decisions.toSorted(
    (a, b) =>
      b.round - a.round ||
      weightOf(b) - weightOf(a) ||
      compareText(a.at, b.at) ||
      compareText(a.member ?? ownMember, b.member ?? ownMember),
  );
  return first;
}

export function isSameDecision(a: Standing | null | undefined, b: Standing | null | undefined): boolean {
  return a?.member === b?.member && a?.round === b?.round && a?.at === b?.at;
}
