import { auditRow, USER } from '#memory/ledger/history';
import {
  requirePending,
  requireProposal,
  withExpiry,
  withStates,
  type Change,
  type Proposal,
  type ProposedChange,
} from '#memory/ledger/proposals';
import { record, type LedgerWrite } from '#memory/ledger/writes';
import type { Workspace } from '#memory/workspace';
import type { CtxText } from '#memory/writer/ctx-text';
import { readMemoryFile } from '#memory/writer/target';
import { withWriter } from '#memory/writer/writer';
import { CtxkitError } from '#platform/errors';
import { sanitize } from '#platform/secrets';
import { oneLine } from '#platform/text';
import { now } from '#platform/time';
import { LIMITS } from '#shared/limits';
import type { DecisionInput, ProposalDetail } from '#shared/proposals';
import { lookForOpposites, syncQueue } from '../conflicts/sync';
import { checkoutFor, readIfSound, requireVersion } from '../origin';
import { showProposal } from './detail';
import { changesFromText } from './from-text';
import { missingChanges } from './missing';
import { restored, reworded } from './rewording';
import { versionOf } from './selection';

const AUDIT_TYPES = { approved: 'approve', rejected: 'reject', proposed: 'reopen' } as const;

function allDropped({ changes }: Pick<Proposal, 'changes'>): ProposedChange[] {
  return changes.map((change) =>
    change.state === 'pending' ? { ...change, state: 'dropped', revision: undefined } : change,
  );
}

/** A reviewer's changes in place of the author's. Each remembers what the author wanted for its entry, if anything. */
function replaced({ changes: own }: Proposal, edits: Change[]): ProposedChange[] {
  const isOfEntry = (a: Change, b: Change): boolean => a.section === b.section && a.key === b.key;
  const edited = edits.map((edit): ProposedChange => {
    const original = own.find((change) => isOfEntry(change, edit)) ?? { ...edit, after: edit.before };
    return { ...reworded({ ...original, state: 'pending' }, edit), before: edit.before, written: edit.written };
  });
  const leftOut = own.filter((change) => !edits.some((edit) => isOfEntry(change, edit)));
  return [...edited, ...allDropped({ changes: leftOut })];
}

async function approval(workspace: Workspace, proposal: Proposal, content: string | undefined): Promise<LedgerWrite> {
  requirePending(proposal);
  if (proposal.status === 'conflicted' && content === undefined) {
    throw new CtxkitError('conflict', `${proposal.id} is in a conflict.`, {
      hint: 'Resolve that first: `ctxkit conflicts list`.',
    });
  }
  const approved = { status: 'approved', approved_at: now() };
  if (content === undefined) return withStates(proposal, proposal.changes, USER, approved);
  const { file } = readMemoryFile(checkoutFor(workspace, proposal), proposal.ctx_path);
  const { changes } = changesFromText(
    { ledger: workspace.ledger, memory: await workspace.memory(), file, session: undefined },
    content,
  );
  if (changes.length === 0) throw new CtxkitError('invalid', 'edited_diff changes no entry.');
  return withStates(proposal, replaced(proposal, changes), USER, { ...approved, resolves: null, reverts_to: null });
}

/** What was dropped is pending again, and so is what was applied but has since left the file. */
function reopening(proposal: Proposal, file: CtxText | null): LedgerWrite {
  const missing = file ? missingChanges(proposal, file) : [];
  const changes = proposal.changes.map((change): ProposedChange =>
    change.state === 'dropped' || missing.includes(change)
      ? { ...(change.state === 'dropped' ? restored(change) : change), state: 'pending', revision: undefined }
      : change,
  );
  if (!changes.some(({ state }) => state === 'pending')) requirePending(proposal);
  // The conflict that it resolved is over, so its changes now stand for themselves.
  return withStates(proposal, changes, USER, missing.length > 0 ? { resolves: null } : {});
}

/** Approves, rejects or reopens. It writes no file. */
export async function decideProposal(workspace: Workspace, id: string, input: DecisionInput): Promise<ProposalDetail> {
  const findings = await lookForOpposites(workspace, id);
  await withWriter(workspace, async ({ config }) => {
    const { ledger } = workspace;
    syncQueue(workspace, config, findings);
    const proposal = withExpiry(config, requireProposal(ledger, id));
    const { ctx_path, session_id } = proposal;
    const checkout = checkoutFor(workspace, proposal);
    const file = readIfSound(checkout, ctx_path);
    requireVersion(id, versionOf(proposal, checkout, file), input.version);
    const note = oneLine(sanitize(input.reason ?? '', LIMITS.fieldCharacters)) || null;
    let write: LedgerWrite;
    if (input.status === 'approved') {
      write = await approval(workspace, proposal, input.edited_diff);
    } else if (input.status === 'rejected') {
      if (proposal.status !== 'expired') requirePending(proposal);
      write = withStates(proposal, allDropped(proposal), USER, { note });
    } else {
      write = reopening(proposal, file);
    }
    const audit = auditRow({
      ctx_path,
      change_type: AUDIT_TYPES[input.status],
      reason: note ?? proposal.title,
      proposal_id: id,
      session_id,
    });
    ledger.write(() => record(ledger, [write, { table: 'audit', row: audit }]));
    syncQueue(workspace, config, findings);
  });
  return showProposal(workspace, id);
}
