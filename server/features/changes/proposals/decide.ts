import { auditRow, USER } from '#memory/ledger/audit';
import type { Workspace } from '#memory/workspace';
import { record, type LedgerWrite } from '#memory/writer/journal';
import { readCtxFile } from '#memory/writer/target';
import { withWriter } from '#memory/writer/writer';
import { CtxkitError } from '#platform/errors';
import { sanitize } from '#platform/secrets';
import { oneLine } from '#platform/text';
import type { DecisionInput, ProposalDetail } from '#shared/proposals';
import { checkoutFor, readIfSound, requireVersion } from '../origin';
import { showProposal } from './detail';
import { changesFromText } from './from-text';
import { versionOf } from './selection';
import { requirePending, requireProposal, withStates, type Proposal, type ProposedChange } from './store';

const AUDIT_TYPES = { approved: 'approve', rejected: 'reject', proposed: 'reopen' } as const;

function moved({ changes }: Proposal, from: ProposedChange['state'], to: ProposedChange['state']): ProposedChange[] {
  return changes.map((change) => (change.state === from ? { ...change, state: to, revision: undefined } : change));
}

async function approval(workspace: Workspace, proposal: Proposal, content: string | undefined): Promise<LedgerWrite> {
  requirePending(proposal);
  if (proposal.status === 'conflicted' && content === undefined) {
    throw new CtxkitError('conflict', `${proposal.id} is in a conflict.`, {
      hint: 'Resolve that first: `ctxkit conflicts list`.',
    });
  }
  if (content === undefined) return withStates(proposal, proposal.changes, USER, { status: 'approved' });
  const { file } = readCtxFile(checkoutFor(workspace, proposal.worktree), proposal.ctx_path);
  const { changes } = changesFromText(
    { ledger: workspace.ledger, memory: await workspace.memory(), file, session: undefined },
    content,
  );
  if (changes.length === 0) throw new CtxkitError('invalid', 'edited_diff changes no entry.');
  return withStates(
    proposal,
    changes.map((change) => ({ ...change, state: 'pending' })),
    USER,
    { status: 'approved', resolves: null },
  );
}

/** Approves, rejects or reopens. It writes no file. */
export async function decideProposal(workspace: Workspace, id: string, input: DecisionInput): Promise<ProposalDetail> {
  await withWriter(workspace, async () => {
    const { ledger } = workspace;
    const proposal = requireProposal(ledger, id);
    const { ctx_path, session_id } = proposal;
    requireVersion(
      id,
      versionOf(proposal, readIfSound(checkoutFor(workspace, proposal.worktree), ctx_path)),
      input.version,
    );
    const note = oneLine(sanitize(input.reason ?? '', 500)) || null;
    let write: LedgerWrite;
    if (input.status === 'approved') {
      write = await approval(workspace, proposal, input.edited_diff);
    } else if (input.status === 'rejected') {
      if (proposal.status !== 'expired') requirePending(proposal);
      write = withStates(proposal, moved(proposal, 'pending', 'dropped'), USER, { note });
    } else {
      const changes = moved(proposal, 'dropped', 'pending');
      if (!changes.some(({ state }) => state === 'pending')) requirePending(proposal);
      write = withStates(proposal, changes, USER);
    }
    const audit = auditRow({
      ctx_path,
      change_type: AUDIT_TYPES[input.status],
      reason: note ?? proposal.title,
      proposal_id: id,
      session_id,
    });
    ledger.write(() => record(ledger, [write, { table: 'audit', row: audit }]));
  });
  return showProposal(workspace, id);
}
