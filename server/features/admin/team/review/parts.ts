import { asProposed, isAddedByReviewer } from '#features/review/changes/proposals/rewording';
import { requireProposedCheck } from '#memory/ledger/check-proposals';
import { appliedProposals, requireProposal, type Change, type ProposedChange } from '#memory/ledger/proposals';
import { withoutSecrets } from '#memory/writer/fields';
import { shortHash } from '#platform/ids';
import type { Database } from '#platform/sqlite';
import { fingerprint } from '#platform/yaml/data';
import type { Decision } from '#shared/team-review';

// A team decides change by change, so that a proposal may grow, or be applied in part, while another person reviews it.

/** What a change's row says of it now. */
export type Part = Omit<Decision, 'proposal' | 'round'>;

const THE_CHECK = '0'.repeat(16);

export function isCheck(id: string): boolean {
  return id.startsWith('chk_');
}

/** The same in every clone, whatever a reviewer has made of it. */
export function hashOf(change: ProposedChange): string {
  if (change.offeredAs !== undefined) return change.offeredAs;
  const { section, key, before, after } = withoutSecrets(asProposed(change));
  return shortHash(16, fingerprint([section, key, before, after]));
}

function wroteOf({ proposed, state, key, after }: ProposedChange): Decision['wrote'] {
  return proposed && state === 'applied' ? withoutSecrets({ key, after }) : null;
}

function checkParts(ledger: Database, id: string): Part[] {
  const { status, changed_at: at } = requireProposedCheck(ledger, id);
  const state = status === 'pending' || status === 'applied' ? status : 'dropped';
  return [{ change: THE_CHECK, state, at, wrote: null, is_for_rival: false, note: null }];
}

export function partsOf(ledger: Database, id: string): Part[] {
  if (isCheck(id)) return checkParts(ledger, id);
  const { changes, ctx_path, resolved_at, opened_at, note } = requireProposal(ledger, id);
  const isRivalled = ({ section, key, before }: Change): boolean =>
    appliedProposals(ledger, ctx_path).some((other) =>
      other.changes.some(
        (each) =>
          each.revision &&
          each.section === section &&
          each.key === key &&
          fingerprint(each.before) === fingerprint(before),
      ),
    );
  // A reviewer who sends a whole new text drops the author's changes at once, but has decided only when that is written.
  const inTheirPlace = changes.filter(isAddedByReviewer).map(({ state }) => state);
  return changes.flatMap((change): Part[] => {
    if (isAddedByReviewer(change)) return [];
    const isTurnedDown = change.state === 'dropped' && change.revision === undefined;
    const isReplaced = isTurnedDown && change.by === undefined && inTheirPlace.length > 0;
    const state = isReplaced && inTheirPlace.includes('pending') ? 'pending' : change.state;
    const is_for_rival =
      state === 'dropped' && (!isTurnedDown || (isReplaced && inTheirPlace.includes('applied')) || isRivalled(change));
    const [at, told] = [resolved_at ?? opened_at, isTurnedDown ? note : null];
    return [{ change: hashOf(change), state, at, wrote: wroteOf(change), is_for_rival, note: told }];
  });
}
