import type { RuleRecord } from '#features/observe/rules/record';
import { proposedChecks } from '#memory/ledger/check-proposals';
import { OF_A_TEAMMATE, pendingProposals, proposalsWith } from '#memory/ledger/proposals';
import { ownSessions, type Sharer } from '#memory/ledger/team/own';
import type { Followed } from '#memory/ledger/team/review';
import { compareText, memoized } from '#platform/collections';
import type { Database } from '#platform/sqlite';
import { daysAgo } from '#platform/time';
import { TEAM_LIMITS } from '#shared/limits/team';
import type { TeamStatus } from '#shared/team';
import type { Decision, Offer } from '#shared/team-review';
import { isTooLong, offerOfCheck, offerOfProposal } from './offers';
import type { Privacy } from './privacy';

// What this clone tells the team: the proposals that wait here, and what was decided here.

export type HeldBack = TeamStatus['held_back'];

export function ownOffers(
  record: RuleRecord,
  sharer: Sharer,
  all: Map<string, Followed>,
  privacy: Privacy,
): { offers: Offer[]; held: HeldBack } {
  const { ledger, memory } = record;
  // `ledger import` can bring in the proposals of someone who has joined no team.
  const sessions = memoized(() => new Set(ownSessions(ledger, sharer).map(({ id }) => id)));
  const isOwnSession = (id: string | null): boolean => id !== null && sessions('').has(id);
  const proposals = pendingProposals(ledger, memory.config).filter(
    ({ worktree, session_id }) =>
      worktree !== OF_A_TEAMMATE && (sharer.roots.includes(worktree) || isOwnSession(session_id)),
  );
  const checks = proposedChecks(ledger, memory.config, 'pending').filter(
    ({ id, session_id }) => !all.get(id)?.member && (session_id === null || isOwnSession(session_id)),
  );
  const made = [
    ...proposals.map((proposal) => ({ id: proposal.id, offer: offerOfProposal(proposal, privacy) })),
    ...checks.map((check) => ({ id: check.id, offer: offerOfCheck(check, privacy) })),
  ];
  const shareable = made.flatMap(({ offer }) => (typeof offer === 'string' ? [] : offer));
  const [offers, beyond] = [shareable.slice(0, TEAM_LIMITS.proposals), shareable.slice(TEAM_LIMITS.proposals)];
  const held: HeldBack = [
    ...made.flatMap(({ id, offer }) => (typeof offer === 'string' ? { id, reason: `It is not shared. ${offer}` } : [])),
    ...beyond.map(({ id }) => ({ id, reason: `It is not shared while ${offers.length} others of yours wait.` })),
  ];
  return { offers, held };
}

/** The latest, without any words that must stay here. */
export function ownDecisions(ledger: Database, all: Followed[], { objection }: Privacy): Decision[] {
  const oldest = daysAgo(TEAM_LIMITS.decisionDays);
  const decisions = all.flatMap(({ id, member, own }) =>
    Object.values(own).flatMap(({ change, round, state, at, wrote, is_for_rival, note }) => {
      if (at < oldest) return [];
      const known =
        wrote && proposalsWith(ledger, { id })[0]?.changes.map(({ before, proposed }) => [before, proposed]);
      const isFit = wrote && objection(wrote, known) === null && !isTooLong(wrote);
      const told = member !== null && objection(note) === null ? note : null;
      return { proposal: id, change, round, state, at, wrote: isFit ? wrote : null, is_for_rival, note: told };
    }),
  );
  return decisions.sort((a, b) => compareText(b.at, a.at)).slice(0, TEAM_LIMITS.decisions);
}
