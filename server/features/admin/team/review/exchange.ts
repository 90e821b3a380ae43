import type { RuleRecord } from '#features/observe/rules/record';
import { syncQueue } from '#features/review/changes/conflicts/sync';
import { sourceOfKey } from '#memory/fact-keys';
import { proposedChecks } from '#memory/ledger/check-proposals';
import { pendingProposals } from '#memory/ledger/proposals';
import type { Sharer } from '#memory/ledger/team/own';
import {
  followedProposals,
  isProposalKnown,
  removeFollowed,
  reviewsOfMembers,
  saveFollowed,
  type Followed,
  type MemberReview,
  type Standing,
} from '#memory/ledger/team/review';
import type { Workspace } from '#memory/workspace';
import { withWriter } from '#memory/writer/writer';
import { groupBy } from '#platform/collections';
import { shortHash } from '#platform/ids';
import type { Database } from '#platform/sqlite';
import { fingerprint } from '#platform/yaml/data';
import { LAST_ROUND, type ReviewFile } from '#shared/team-review';
import { admit, pathsOfOffer, refusalOf, revise } from './admit';
import { isTooLarge, pathsOf } from './offers';
import { ownDecisions, ownOffers, type HeldBack } from './outgoing';
import { partsOf } from './parts';
import { privacyIn, type Privacy } from './privacy';
import { settle, type News } from './settle';
import { isSameDecision, standingOf } from './standing';

// Only its author's clone says what a proposal is. Any clone may say what it decided, and each works out the result alike.

/** A followed proposal during one exchange. `fresh` holds the changes that were decided here since the last. */
type Tracked = Followed & { fresh: Set<string> };

/** Whatever differs from the decision that a row was last made to show was decided here. */
function noteOwnDecisions(ledger: Database, followed: Followed, person: string): Tracked {
  const { id, standing, own } = followed;
  const fresh = new Set<string>();
  for (const part of partsOf(ledger, id)) {
    const known = standing[part.change];
    const isSame = part.state === (known?.state ?? 'pending');
    if (isSame && (known?.member !== null || fingerprint(part.wrote) === fingerprint(known.wrote))) continue;
    const decision = { ...part, proposal: id, round: Math.min((known?.round ?? 0) + 1, LAST_ROUND) };
    own[part.change] = decision;
    standing[part.change] = { ...decision, member: null, person };
    fresh.add(part.change);
  }
  return { ...followed, fresh };
}

function takeOffers(
  record: RuleRecord,
  reviews: MemberReview[],
  all: Map<string, Tracked>,
  privacy: Privacy,
): HeldBack {
  return reviews.flatMap((review) =>
    review.offers.flatMap((offer) => {
      const [{ id }, { member, person }, known] = [offer, review, all.get(offer.id)];
      const mark = shortHash(16, JSON.stringify(offer));
      if (known?.member && known.member !== member && known.mark !== mark)
        return { id, reason: `${person} shares other changes under this id, and they are not in your queue.` };
      if (known ? known.member !== member || known.mark === mark : isProposalKnown(record.ledger, id)) return [];
      const refusal = refusalOf(record, offer, privacy);
      if (refusal !== null) return { id, reason: `${person} proposed it, and it is not in your queue. ${refusal}` };
      if (!known) admit(record, review, offer, privacy);
      else if (offer.kind === 'changes') revise(record, offer, privacy);
      all.set(id, { id, member, standing: {}, own: {}, fresh: new Set(), ...known, mark });
      return [];
    }),
  );
}

function takeDecisions(workspace: Workspace, tracked: Tracked, theirs: Standing[], ownMember: string): void {
  if (theirs.length === 0) return;
  const news = new Map<string, News>();
  for (const { change } of partsOf(workspace.ledger, tracked.id)) {
    const known = tracked.standing[change] ?? null;
    const standing = standingOf(
      [...(known ? [known] : []), ...theirs.filter((each) => each.change === change)],
      ownMember,
    );
    if (!standing || isSameDecision(standing, known)) continue;
    const overrules = known?.member === null && (known.round === standing.round || tracked.fresh.has(change));
    news.set(change, { standing, overrules });
    tracked.standing[change] = standing;
  }
  settle(workspace, tracked.id, news);
}

/** One that its author took back, or let expire, leaves the queue. So do those of a member who has left. */
function isWithdrawn(
  ledger: Database,
  { id, member, standing }: Followed,
  reviews: Map<string, MemberReview>,
): boolean {
  const review = member === null ? undefined : reviews.get(member);
  if (member === null || review?.offers.some((offer) => offer.id === id)) return false;
  // A proposal that someone has reopened is offered again only after its author's next sync.
  if (review && Object.keys(standing).length > 0) return false;
  return partsOf(ledger, id).every(({ state }) => state !== 'applied');
}

export interface Exchanged {
  file: ReviewFile;
  heldBack: HeldBack;
}

/**
 * Takes teammates' proposals and decisions into the queue, and returns this clone's. `member` is null for a clone that
 * only reads.
 */
export async function exchangeReviews(
  workspace: Workspace,
  record: RuleRecord,
  sharer: Sharer,
  member: string | null,
): Promise<Exchanged> {
  const { ledger, memory } = record;
  const reviews = reviewsOfMembers(ledger);
  const paths = [
    ...reviews.flatMap(({ offers }) => offers.filter((offer) => !isTooLarge(offer)).flatMap(pathsOfOffer)),
    ...pendingProposals(ledger, memory.config).flatMap(({ ctx_path, changes }) => pathsOf(ctx_path, changes)),
    ...proposedChecks(ledger, memory.config, 'pending').map(({ key }) => sourceOfKey(key)),
  ];
  if (paths.length + followedProposals(ledger).length === 0)
    return { file: { offers: [], decisions: [] }, heldBack: [] };
  const privacy = await privacyIn(record, paths);
  const theirs = groupBy(
    reviews.flatMap(({ decisions, ...maker }) =>
      decisions.map((each) => ({ ...each, member: maker.member, person: maker.person })),
    ),
    ({ proposal }) => proposal,
  );
  const byMember = new Map(reviews.map((review) => [review.member, review]));
  const exchange = (): Exchanged => {
    const all = new Map<string, Tracked>();
    for (const followed of followedProposals(ledger)) {
      if (isProposalKnown(ledger, followed.id)) all.set(followed.id, noteOwnDecisions(ledger, followed, sharer.person));
      else removeFollowed(ledger, followed.id);
    }
    const refused = takeOffers(record, reviews, all, privacy);
    for (const tracked of all.values()) {
      takeDecisions(workspace, tracked, theirs.get(tracked.id) ?? [], member ?? '');
      if (isWithdrawn(ledger, tracked, byMember) && all.delete(tracked.id)) removeFollowed(ledger, tracked.id);
    }
    const { offers, held } = member === null ? { offers: [], held: [] } : ownOffers(record, sharer, all, privacy);
    for (const { id } of offers.filter((offer) => !all.has(offer.id)))
      all.set(id, noteOwnDecisions(ledger, { id, member: null, mark: '', standing: {}, own: {} }, sharer.person));
    for (const { fresh: _fresh, ...followed } of all.values()) saveFollowed(ledger, followed);
    return {
      file: { offers, decisions: ownDecisions(ledger, [...all.values()], privacy) },
      heldBack: [...held, ...refused],
    };
  };
  return withWriter(workspace, ({ config }) => {
    const exchanged = ledger.write(exchange);
    syncQueue(workspace, config);
    return exchanged;
  });
}

/** For a clone that leaves. What was applied stays, as the history of its files names it. */
export async function dropTeammatesProposals(workspace: Workspace): Promise<void> {
  const { ledger } = workspace;
  if (followedProposals(ledger).length === 0) return;
  await withWriter(workspace, ({ config }) => {
    ledger.write(() => {
      for (const followed of followedProposals(ledger))
        if (!isProposalKnown(ledger, followed.id) || isWithdrawn(ledger, followed, new Map()))
          removeFollowed(ledger, followed.id);
    });
    syncQueue(workspace, config);
  });
}
