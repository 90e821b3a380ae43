import type { RuleRecord } from '#features/observe/rules/record';
import { readIfSound } from '#features/review/changes/origin';
import { isAddedByReviewer } from '#features/review/changes/proposals/rewording';
import { defaultTitle } from '#features/review/changes/proposals/title';
import { sourceOfKey } from '#memory/fact-keys';
import { insertProposedCheck } from '#memory/ledger/check-proposals';
import { USER } from '#memory/ledger/history';
import {
  insertProposal,
  OF_A_TEAMMATE,
  requireProposal,
  withStates,
  type ProposedChange,
} from '#memory/ledger/proposals';
import { sessionOfMember, type MemberReview } from '#memory/ledger/team/review';
import { record as recordWrites } from '#memory/ledger/writes';
import { entryFault } from '#memory/sources/checks/written-check';
import { isCtxPath } from '#memory/sources/formats';
import { clashes } from '#memory/writer/change';
import { now } from '#platform/time';
import type { Offer, SharedChange } from '#shared/team-review';
import { isTooLarge, pathsOf, sharedChangeOf } from './offers';
import { hashOf } from './parts';
import type { Privacy } from './privacy';

// A teammate's proposal becomes a row of the ordinary queue. It never arrives approved.

type Changes = Extract<Offer, { kind: 'changes' }>;

export function pathsOfOffer(offer: Offer): string[] {
  return offer.kind === 'check' ? [sourceOfKey(offer.key)] : pathsOf(offer.path, offer.changes);
}

/** Every reading of the queue compares each change with its file, so one that cannot be compared must not get in. */
function isWellFormed({ memory }: RuleRecord, { path, changes }: Changes): boolean {
  const fits = ({ section, before, after, rule }: SharedChange): boolean =>
    (before ?? after) !== null &&
    (isCtxPath(path)
      ? section !== 'rules' && !rule
      : section === 'rules' && Boolean(before ? rule?.mark : rule?.place));
  if (!changes.every(fits)) return false;
  const file = readIfSound(memory.repository, path);
  try {
    if (file) for (const change of changes) clashes(file, change);
    return true;
  } catch {
    return false;
  }
}

/** Why it cannot join this clone's queue, if it cannot. */
export function refusalOf(record: RuleRecord, offer: Offer, { isTeamFile }: Privacy): string | null {
  if (isTooLarge(offer)) return 'It is too large.';
  if (!pathsOfOffer(offer).every(isTeamFile))
    return 'It is for a file that is not one of this clone’s tracked sources.';
  if (offer.id.startsWith('chk_') !== (offer.kind === 'check')) return 'It is damaged.';
  if (offer.kind === 'changes') return isWellFormed(record, offer) ? null : 'It is damaged.';
  if (!record.factOf(offer.key)) return 'It is for a rule that this checkout does not have.';
  return entryFault(offer.definition) === undefined ? null : 'Its check is not valid.';
}

function notLater(time: string): string {
  return time < now() ? time : now();
}

function pendingChanges({ changes }: Changes, privacy: Privacy): ProposedChange[] {
  return changes.map((offered) => {
    const change: ProposedChange = { ...sharedChangeOf(offered, privacy), state: 'pending' };
    return { ...change, offeredAs: hashOf(change) };
  });
}

export function admit(record: RuleRecord, { member, person }: MemberReview, offer: Offer, privacy: Privacy): void {
  const { ledger } = record;
  const common = {
    id: offer.id,
    author: offer.author === USER ? person : `${offer.author} for ${person}`,
    // An agent is told of its session's proposals, so an offer may name none but its member's.
    session_id: offer.session && sessionOfMember(ledger, member, offer.session),
    reason: null,
    created_at: notLater(offer.created_at),
  };
  if (offer.kind === 'check') {
    const { key, content } = record.require(offer.key);
    const state = { status: 'pending', changed_at: common.created_at, replaced: null } as const;
    return insertProposedCheck(ledger, { ...common, ...state, key, content, definition: offer.definition });
  }
  const changes = pendingChanges(offer, privacy);
  insertProposal(ledger, {
    ...common,
    ctx_path: offer.path,
    status: 'proposed',
    title: defaultTitle(changes),
    worktree: OF_A_TEAMMATE,
    branch: offer.branch,
    opened_at: notLater(offer.opened_at),
    resolved_at: null,
    resolved_by: null,
    note: null,
    approved_at: null,
    revision_id: null,
    reverts_to: null,
    changes,
    resolves: null,
  });
}

/** Its author has changed it. What was decided or edited here stays, and an approval does not cover other changes than it was given for. */
export function revise({ ledger }: RuleRecord, offer: Changes, privacy: Privacy): void {
  const proposal = requireProposal(ledger, offer.id);
  if (proposal.ctx_path !== offer.path) return;
  const offered = pendingChanges(offer, privacy);
  const [wanted, had] = [new Set(offered.map(hashOf)), new Set(proposal.changes.map(hashOf))];
  const kept = proposal.changes.filter(
    (change) => change.state !== 'pending' || isAddedByReviewer(change) || wanted.has(hashOf(change)),
  );
  const changes = [...kept, ...offered.filter((change) => !had.has(hashOf(change)))];
  const isSame = kept.length === proposal.changes.length && kept.length === changes.length;
  const opened_at = [proposal.opened_at, notLater(offer.opened_at)].sort()[1] ?? now();
  recordWrites(ledger, [
    isSame
      ? { table: 'proposals', id: offer.id, row: { opened_at } }
      : withStates(proposal, changes, proposal.resolved_by ?? USER, { title: defaultTitle(changes) }),
  ]);
}
