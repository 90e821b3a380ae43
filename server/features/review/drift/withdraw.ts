import { proposalsWith, withdrawn, type Proposal, type ProposedChange } from '#memory/ledger/proposals';
import { record, type LedgerWrite } from '#memory/ledger/writes';
import type { Workspace } from '#memory/workspace';
import { findEntry } from '#memory/writer/ctx-text';
import { describeEntry } from '#memory/writer/fields';
import { clip } from '#platform/text';
import { syncQueue } from '../changes/conflicts/sync';
import type { Viewpoint } from '../changes/proposals/bases';
import { actionsFor, type Finding } from './finding';

/** It marks the proposals that later turns may add to, or take back. */
export const TITLE = 'Keep up with the code';

/** A retirement, or a rename that is followed. A command's new wording may come from a session instead. */
function isForMissingFile({ state, section, before, after }: ProposedChange): boolean {
  return state === 'pending' && before !== null && (after === null || section !== 'commands');
}

/** Those of any session, in this checkout. One that a person has approved is theirs to decide. */
export function proposalsForMissingFiles({ ledger, repository }: Workspace): Proposal[] {
  return proposalsWith(ledger, { title: TITLE, worktree: repository.root }).filter(
    ({ changes, status }) => (status === 'proposed' || status === 'conflicted') && changes.some(isForMissingFile),
  );
}

export function callsFor(finding: Finding, { section, key, after }: ProposedChange): boolean {
  const { fact, entryId, reason, newPath } = finding;
  if ((fact?.section ?? 'refs') !== section || entryId !== key) return false;
  return after === null ? reason === 'file_deleted' : newPath !== undefined || actionsFor(finding).includes('narrow');
}

function withdrawal(proposal: Proposal, outdated: ProposedChange[]): LedgerWrite {
  const { id, changes, reason } = proposal;
  const entries = outdated.map(({ section, before }) => describeEntry(section, before)).join(', ');
  const note = clip(`Withdrawn, as the code no longer calls for it: ${entries}.`, 500);
  const kept = changes.filter((change) => !outdated.includes(change));
  if (!kept.some(({ state }) => state === 'pending')) return withdrawn(proposal, changes, 'auto-update', note);
  const row = { changes: JSON.stringify(kept), reason: clip(`${reason ?? ''} ${note}`.trim(), 2000) };
  return { table: 'proposals', id, row };
}

/** Takes back what was proposed for a file that is no longer deleted or moved. */
export function withdrawOutdated(
  workspace: Workspace,
  { memory, file }: Viewpoint,
  isDue: (change: ProposedChange) => boolean,
): void {
  const isOutdated = (change: ProposedChange): boolean =>
    isForMissingFile(change) && Boolean(findEntry(file, change.section, change.key)) && !isDue(change);
  const plan = (): LedgerWrite[] =>
    proposalsForMissingFiles(workspace)
      .filter(({ ctx_path, changes }) => ctx_path === file.path && changes.some(isOutdated))
      .map((proposal) => withdrawal(proposal, proposal.changes.filter(isOutdated)));
  if (plan().length === 0) return;
  workspace.ledger.write(() => record(workspace.ledger, plan()));
  syncQueue(workspace, memory.config);
}
