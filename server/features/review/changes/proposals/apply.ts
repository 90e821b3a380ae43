import type { Memory } from '#memory/catalog/refresh';
import { conflictsOfProposal, isAbout, type Conflict } from '#memory/ledger/conflicts';
import { USER } from '#memory/ledger/history';
import {
  isPending,
  requirePending,
  requireProposal,
  withExpiry,
  withStates,
  type Proposal,
  type ProposedChange,
} from '#memory/ledger/proposals';
import { record, type LedgerWrite } from '#memory/ledger/writes';
import { isCtxPath } from '#memory/sources/formats';
import type { Workspace } from '#memory/workspace';
import type { Repository } from '#memory/workspace/repository';
import { clashes } from '#memory/writer/change';
import type { CtxText } from '#memory/writer/ctx-text';
import { describeEntry } from '#memory/writer/fields';
import { changesAnything, planChanges } from '#memory/writer/plan';
import { withWriter, writeRevision, type Writer, type Written } from '#memory/writer/writer';
import { CtxkitError } from '#platform/errors';
import type { Applied, ApplyInput, ReviewInput } from '#shared/proposals';
import { overruled } from '../conflicts/last-write';
import { writeResolution } from '../conflicts/resolve';
import { lookForOpposites, syncQueue } from '../conflicts/sync';
import { branchNote, checkoutFor, readProposedFile, requireVersion } from '../origin';
import { appliedElsewhere, discardedChanges, isAppliedElsewhere, missingChanges } from './missing';
import { requireArrived } from './moves';
import { carryOver } from './renames';
import { creditFor } from './rewording';
import { withLinks } from './rules/linkers';
import { select, versionOf } from './selection';
import { defaultTitle } from './title';

interface Approval extends Partial<ReviewInput> {
  /** Null to rely on an approval that was given before. */
  by: string | null;
}

/** Neither is set when the file held the change already. */
interface Attempt {
  written?: Written | null;
  /** The conflicts that kept it from being written. */
  blockedBy?: Conflict[];
}

const AUTO_APPROVE = 'auto_approve';

function notApproved(id: string, message: string): CtxkitError {
  return new CtxkitError('conflict', message, {
    code: 'NOT_APPROVED',
    hint: `A person approves it in the dashboard, or with \`ctxkit apply ${id}\`.`,
  });
}

/** The changes that were applied once and are to be written again. It throws if they cannot be. */
function toRewrite(proposal: Proposal, checkout: Repository, file: CtxText, approval: Approval): ProposedChange[] {
  const { id, ctx_path: path } = proposal;
  const discarded = discardedChanges(proposal, checkout, file);
  // A conflict's outcome stands while the rest of its proposal is applied.
  const absent = isPending(proposal) ? discarded : missingChanges(proposal, file);
  const missing = absent.filter((change) => !isAppliedElsewhere(change));
  if (missing.length === 0 && absent[0]?.by) throw appliedElsewhere(id, absent[0].by);
  const overtaken = missing.find((change) => clashes(file, change));
  if (overtaken) {
    const entry = describeEntry(overtaken.section, overtaken.before ?? overtaken.after);
    throw new CtxkitError('conflict', `${path} no longer holds ${id}, and now has another value for ${entry}.`, {
      code: 'CHANGED_SINCE',
      hint: `\`ctxkit proposals reopen ${id}\` sets it against the file, as a conflict.`,
    });
  }
  // An earlier approval does not cover undoing someone's later edit, and a setting's approval is given only once.
  // A rule file does not show whether a person or git took the change out.
  const isCovered = isCtxPath(path) && proposal.resolved_by !== AUTO_APPROVE && missing.length === discarded.length;
  if (approval.by === null && missing.length > 0 && !isCovered) throw notApproved(id, `${path} no longer holds ${id}.`);
  return missing;
}

function write(workspace: Workspace, memory: Memory, writer: Writer, proposal: Proposal, approval: Approval): Attempt {
  const { ledger } = workspace;
  const { id, ctx_path: path, resolves } = proposal;
  const by = approval.by ?? USER;
  const unlock = approval.unlock ?? false;
  const { target, file } = readProposedFile(workspace, proposal);
  const again = toRewrite(proposal, target.checkout, file, approval);
  if (!isPending(proposal) && again.length === 0) {
    // A second reviewer is told that it was decided. Whoever repeats an apply after a crash is told that it is done.
    if (approval.version !== undefined) requirePending(proposal);
    return {};
  }
  requireVersion(id, versionOf(proposal, target.checkout, file), approval.version);
  const selected = select(proposal, approval.operations, approval.copies);
  const chosen = selected.filter((change) => change.state === 'pending' || again.includes(change));
  if (chosen.length === 0)
    throw new CtxkitError('invalid', 'No operation is included.', { hint: 'Reject the proposal instead.' });
  const outcome = (revision?: string): LedgerWrite => {
    const changes = selected.map((change, index): ProposedChange => {
      if (chosen.includes(change)) return { ...change, state: 'applied', revision };
      return proposal.changes[index]?.state === 'pending' ? { ...change, revision } : change;
    });
    return withStates(proposal, changes, by, { revision_id: revision ?? null });
  };
  if (resolves && isPending(proposal))
    return {
      written: writeResolution(workspace, writer, resolves.conflict, { ...resolves.input, unlock }, (revision) => [
        outcome(revision),
      ]),
    };

  const blocking = conflictsOfProposal(ledger, id).filter((conflict) =>
    chosen.some((change) => isAbout(conflict, change)),
  );
  if (blocking.length > 0) return { blockedBy: blocking };
  const clashing = chosen.filter((change) => clashes(file, change));
  if (clashing.length > 0 && writer.config.get('conflict_resolution.strategy') !== 'last-write-wins') {
    throw new CtxkitError('conflict', `An edited operation would overwrite a newer value in ${path}.`, {
      hint: 'Leave that field as it was proposed.',
    });
  }
  for (const change of chosen) requireArrived(target.checkout, change);
  const rewrites = planChanges(
    target,
    file,
    chosen.map((change) => withLinks(memory, target.checkout, path, change)),
  );
  if (!changesAnything(rewrites)) {
    record(ledger, [outcome()]);
    return {};
  }
  const losses = clashing.map((change) => overruled(proposal, change, target.checkout, file, by));
  const written = writeRevision(writer, {
    rewrites,
    type: 'update',
    author: creditFor(proposal.author, chosen, by),
    approvedBy: by,
    session: proposal.session_id,
    reason: proposal.reason ?? (proposal.title === defaultTitle(proposal.changes) ? null : proposal.title),
    title: proposal.title,
    unlock,
    proposal: id,
    conflicts: losses.map(({ entry }) => entry),
    records: (revision) => [
      outcome(revision),
      ...losses.map(({ row }) => row),
      ...carryOver(ledger, writer.config, proposal, chosen),
    ],
  });
  return { written };
}

async function apply(workspace: Workspace, id: string, approval: Approval): Promise<Applied> {
  const findings = await lookForOpposites(workspace, id);
  const memory = await workspace.memory();
  return withWriter(workspace, (writer) => {
    syncQueue(workspace, writer.config, findings);
    const proposal = withExpiry(writer.config, requireProposal(workspace.ledger, id));
    if (proposal.status !== 'applied') requirePending(proposal);
    if (approval.by === null && proposal.status === 'proposed') throw notApproved(id, `${id} has not been approved.`);
    const isBlocked = approval.by === null && proposal.status === 'conflicted';
    const { written, blockedBy }: Attempt = isBlocked
      ? { blockedBy: conflictsOfProposal(workspace.ledger, id) }
      : write(workspace, memory, writer, proposal, approval);
    syncQueue(workspace, writer.config);
    const { status, ctx_path } = requireProposal(workspace.ledger, id);
    const checkout = checkoutFor(workspace, proposal);
    const note = blockedBy ? null : branchNote(checkout, proposal);
    return {
      id,
      status,
      ctx_path,
      conflicts: blockedBy?.map((conflict) => conflict.id) ?? [],
      revision: written?.version ?? null,
      audit_id: written?.auditId ?? null,
      ...(checkout.root !== workspace.repository.root && { worktree: checkout.root }),
      ...(note !== null && { branch_note: note }),
    };
  });
}

/** A person approves and applies it, perhaps only in part. */
export function reviewProposal(workspace: Workspace, id: string, input: Partial<ReviewInput>): Promise<Applied> {
  return apply(workspace, id, { ...input, by: USER });
}

/** Applies it only if a person has approved it. A conflict is an error, as its callers take success for a write. */
export async function applyApproved(workspace: Workspace, id: string, { unlock }: ApplyInput): Promise<Applied> {
  const result = await apply(workspace, id, { unlock, by: null });
  if (result.conflicts.length === 0) return result;
  throw new CtxkitError('conflict', `${result.id} is in conflict: ${result.conflicts.join(', ')}.`);
}

export function applyAutomatically(workspace: Workspace, id: string): Promise<Applied> {
  return apply(workspace, id, { by: AUTO_APPROVE });
}
