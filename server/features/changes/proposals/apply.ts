import { USER } from '#memory/ledger/audit';
import type { Workspace } from '#memory/workspace';
import { clashes } from '#memory/writer/change';
import { applyChanges } from '#memory/writer/edit';
import { record, type LedgerWrite } from '#memory/writer/journal';
import { withWriter, writeRevision, type Writer, type Written } from '#memory/writer/writer';
import { CtxkitError } from '#platform/errors';
import type { Applied, ApplyInput, ReviewInput } from '#shared/proposals';
import { overruled } from '../conflicts/last-write';
import { writeResolution } from '../conflicts/resolve';
import { conflictsOfProposal, isAbout } from '../conflicts/store';
import { syncQueue } from '../conflicts/sync';
import { checkoutFor, readProposedFile, requireVersion } from '../origin';
import { select, stillPending, versionOf } from './selection';
import { isPending, requirePending, requireProposal, withStates, type Proposal } from './store';
import { defaultTitle } from './title';

interface Approval extends Partial<ReviewInput> {
  /** Null to rely on an approval that was given before. */
  by: string | null;
}

function write(
  workspace: Workspace,
  writer: Writer,
  proposal: Proposal,
  approval: Approval,
): Written | string[] | null {
  const { ledger } = workspace;
  const { id, ctx_path: path, resolves } = proposal;
  const by = approval.by ?? USER;
  const unlock = approval.unlock ?? false;
  const { target, file } = readProposedFile(workspace, proposal);
  requireVersion(id, versionOf(proposal, file), approval.version);
  const selected = select(proposal, approval.operations);
  const chosen = stillPending(selected);
  if (chosen.length === 0)
    throw new CtxkitError('invalid', 'No operation is included.', { hint: 'Reject the proposal instead.' });
  const outcome = (revision?: string): LedgerWrite => {
    const changes = selected.map((change, index) =>
      proposal.changes[index]?.state === 'pending'
        ? { ...change, state: change.state === 'pending' ? ('applied' as const) : change.state, revision }
        : change,
    );
    return withStates(proposal, changes, by, { revision_id: revision ?? null });
  };
  if (resolves)
    return writeResolution(workspace, writer, resolves.conflict, { ...resolves.input, unlock }, (revision) => [
      outcome(revision),
    ]);

  const blocking = conflictsOfProposal(ledger, id).filter((conflict) =>
    chosen.some((change) => isAbout(conflict, change)),
  );
  if (blocking.length > 0) return blocking.map((conflict) => conflict.id);
  const clashing = chosen.filter((change) => clashes(file, change));
  if (clashing.length > 0 && writer.config.get('conflict_resolution.strategy') !== 'last-write-wins') {
    throw new CtxkitError('conflict', `An edited operation would overwrite a newer value in ${path}.`, {
      hint: 'Leave that field as it was proposed.',
    });
  }
  const after = applyChanges(file, chosen);
  if (after === file) {
    record(ledger, [outcome()]);
    return null;
  }
  const losses = clashing.map((change) => overruled(proposal, change, target.checkout, file, by));
  return writeRevision(writer, {
    rewrites: [{ target, before: file, after }],
    type: 'update',
    author: proposal.author,
    approvedBy: by,
    session: proposal.session_id,
    reason: proposal.reason ?? (proposal.title === defaultTitle(proposal.changes) ? null : proposal.title),
    title: proposal.title,
    unlock,
    proposal: id,
    conflicts: losses.map(({ entry }) => entry),
    records: (revision) => [outcome(revision), ...losses.map(({ row }) => row)],
  });
}

function apply(workspace: Workspace, id: string, approval: Approval): Promise<Applied> {
  return withWriter(workspace, (writer) => {
    syncQueue(workspace, writer.config);
    const proposal = requireProposal(workspace.ledger, id);
    // Whoever repeats an apply after a crash is told that it is done.
    if (proposal.status !== 'applied' || approval.version !== undefined) requirePending(proposal);
    if (approval.by === null && proposal.status === 'proposed') {
      throw new CtxkitError('conflict', `${id} has not been approved.`, {
        code: 'NOT_APPROVED',
        hint: `A person approves it in the dashboard, or with \`ctxkit apply ${id}\`.`,
      });
    }
    const isBlocked = approval.by === null && proposal.status === 'conflicted';
    const conflicts = isBlocked ? conflictsOfProposal(workspace.ledger, id).map((conflict) => conflict.id) : null;
    const result = conflicts ?? (isPending(proposal) ? write(workspace, writer, proposal, approval) : null);
    syncQueue(workspace, writer.config);
    const written = Array.isArray(result) ? null : result;
    const { status, ctx_path } = requireProposal(workspace.ledger, id);
    const { root } = checkoutFor(workspace, proposal.worktree);
    return {
      id,
      status,
      ctx_path,
      conflicts: Array.isArray(result) ? result : [],
      revision: written?.version ?? null,
      audit_id: written?.auditId ?? null,
      ...(root !== workspace.repository.root && { worktree: root }),
    };
  });
}

/** A person approves and applies it, perhaps only in part. */
export function reviewProposal(workspace: Workspace, id: string, input: Partial<ReviewInput>): Promise<Applied> {
  return apply(workspace, id, { ...input, by: USER });
}

/** Applies it only if a person has approved it. */
export function applyApproved(workspace: Workspace, id: string, { unlock }: ApplyInput): Promise<Applied> {
  return apply(workspace, id, { unlock, by: null });
}

export function applyAutomatically(workspace: Workspace, id: string): Promise<Applied> {
  return apply(workspace, id, { by: 'auto_approve' });
}
