import { activeConflicts, conflictFor, saveConflicts, type Conflict } from '#memory/ledger/conflicts';
import { followMovesIfPossible } from '#memory/ledger/open';
import { pendingProposals, withExpiry, type Proposal, type ProposalState } from '#memory/ledger/proposals';
import { readJournal, record, type LedgerWrite } from '#memory/ledger/writes';
import type { Workspace } from '#memory/workspace';
import type { Config } from '#memory/workspace/config';
import { recover } from '#memory/writer/journal';
import { tryLease } from '#memory/writer/lock';
import { now } from '#platform/time';
import { wishesOf } from '../neighbours/neighbours';
import { detectDisputes } from './detect';
import { detectOpposites, findOpposites, type Findings } from './opposed';
import { findUnmerged } from './unmerged';

// Conflicts follow from the proposals and the files, and anyone may edit a file. So each reading works them out afresh,
// and only a command that changes the queue stores them.

export interface Queue {
  config: Config;
  /** Between proposals, or between a proposal and what the files say. */
  conflicts: Conflict[];
  /** The proposal with the status that it has now. */
  current: <State extends ProposalState>(proposal: State) => State;
}

function queueOf(workspace: Workspace, config: Config, pending: Proposal[], findings: Findings | undefined): Queue {
  const isLastWriteWins = config.get('conflict_resolution.strategy') === 'last-write-wins';
  const overEntries = isLastWriteWins ? [] : detectDisputes(workspace, pending);
  const disputes = [...overEntries, ...detectOpposites(workspace, pending, overEntries, findings)];
  const parties = new Set(disputes.flatMap(({ sides }) => sides.map(({ proposal_id }) => proposal_id)));
  const waiting = new Set(pending.map(({ id }) => id));
  const current: Queue['current'] = (proposal) => {
    if (waiting.has(proposal.id) && parties.has(proposal.id)) return { ...proposal, status: 'conflicted' };
    if (proposal.status !== 'conflicted') return withExpiry(config, proposal);
    // An approval outlasts a conflict, and the time spent in one does not count towards expiry.
    return { ...proposal, status: proposal.approved_at === null ? 'proposed' : 'approved', opened_at: now() };
  };
  return { config, conflicts: disputes.map((dispute) => conflictFor(workspace.ledger, dispute)), current };
}

export async function unmergedConflicts(workspace: Workspace): Promise<Conflict[]> {
  return (await findUnmerged(workspace)).map(({ dispute }) => conflictFor(workspace.ledger, dispute));
}

/** Finishes what a crashed writer left, and never waits for a live one. */
export async function settle(workspace: Workspace): Promise<Config> {
  const config = await workspace.config();
  const { ledger, repository } = workspace;
  // A daemon's ledger stays open while worktrees move.
  followMovesIfPossible(ledger, repository);
  const isUnfinished = readJournal(ledger).length > 0;
  const lease = isUnfinished ? tryLease(ledger, repository, config.get('conflict_resolution.lock_timeout')) : null;
  try {
    if (lease) recover(lease);
  } finally {
    lease?.release();
  }
  return config;
}

/** Looks for what pending proposals contradict, or one of them. Call it before taking a lock. */
export async function lookForOpposites(workspace: Workspace, id?: string): Promise<Findings | undefined> {
  const pending = pendingProposals(workspace.ledger, await workspace.config());
  if (pending.every((proposal) => wishesOf(proposal).length === 0)) return undefined;
  return findOpposites(workspace, await workspace.memory(), pending, id);
}

export async function readQueue(workspace: Workspace): Promise<Queue> {
  const config = await settle(workspace);
  const findings = await lookForOpposites(workspace);
  return queueOf(workspace, config, pendingProposals(workspace.ledger, config), findings);
}

/** Stores the conflicts and the statuses that follow from the files. A contradiction is added only from `findings`. */
export function syncQueue(workspace: Workspace, config: Config, findings?: Findings): void {
  const { ledger } = workspace;
  ledger.write(() => {
    const pending = pendingProposals(ledger, config);
    const { conflicts, current } = queueOf(workspace, config, pending, findings);
    saveConflicts(ledger, activeConflicts(ledger, 'queue'), conflicts);
    const moves = pending.flatMap((proposal): LedgerWrite[] => {
      const { id, status, opened_at } = current(proposal);
      return status === proposal.status ? [] : [{ table: 'proposals', id, row: { status, opened_at } }];
    });
    if (moves.length > 0) record(ledger, moves);
  });
}

export async function syncUnmerged(workspace: Workspace): Promise<void> {
  const [{ ledger }, conflicts] = [workspace, await unmergedConflicts(workspace)];
  ledger.write(() => saveConflicts(ledger, activeConflicts(ledger, 'git'), conflicts));
}
