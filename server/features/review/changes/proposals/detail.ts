import { isAbout, isParty } from '#memory/ledger/conflicts';
import { diffOfRevision, snapshotsOf } from '#memory/ledger/history';
import {
  isPending,
  proposalStates,
  requireProposal,
  type Proposal,
  type ProposalState,
  type ProposedChange,
} from '#memory/ledger/proposals';
import { usageOfKey } from '#memory/ledger/reports/fact-usage';
import type { Workspace } from '#memory/workspace';
import { pathInRepository } from '#memory/workspace/repository';
import { changedFields, currentFields, kindOf } from '#memory/writer/change';
import { keyOf, labelOf } from '#memory/writer/fields';
import { WHOLE_FILE } from '#memory/writer/rules/entries';
import type { Database } from '#platform/sqlite';
import { diffWords } from '#platform/text-diff';
import type {
  FieldChange,
  OperationDetail,
  PreviewInput,
  ProposalDetail,
  ProposalList,
  ProposalPreview,
  ProposalsQuery,
  ProposalSummary,
} from '#shared/proposals';
import { readQueue } from '../conflicts/sync';
import { checkoutFor, originOf, readIfSound } from '../origin';
import { valueText } from '../value-text';
import { factKey } from './bases';
import { previewChanges } from './checks';
import { discardedChanges } from './missing';
import { asProposed } from './rewording';
import { select, versionOf } from './selection';

function summarize(proposal: Proposal): ProposalSummary {
  const { id, title, ctx_path, status, author, session_id, created_at, resolved_at, resolved_by } = proposal;
  const counts = { add: 0, update: 0, remove: 0 };
  for (const change of proposal.changes)
    if (status !== 'applied' || change.state === 'applied') counts[kindOf(change)]++;
  return { id, title, ctx_path, status, counts, author, session_id, created_at, resolved_at, resolved_by };
}

export async function listProposals(workspace: Workspace, query: ProposalsQuery): Promise<ProposalList> {
  const { current } = await readQueue(workspace);
  const { ledger, repository } = workspace;
  const { status = 'all', ctx_path: path, session: session_id, offset, limit } = query;
  const ctx_path = path && (pathInRepository(repository, path) ?? path);
  const states = proposalStates(ledger, { ctx_path, session_id }).map(current);
  const matching = (name: typeof status): ProposalState[] =>
    states.filter((state) => name === 'all' || (name === 'pending' ? isPending(state) : state.status === name));
  const count = (name: typeof status): number => matching(name).length;
  const page = matching(status).slice(offset, offset + limit);
  return {
    proposals: page.map(({ id }) => summarize(current(requireProposal(ledger, id)))),
    total: count(status),
    counts: {
      pending: count('pending'),
      proposed: count('proposed'),
      approved: count('approved'),
      conflicted: count('conflicted'),
      applied: count('applied'),
      rejected: count('rejected'),
      expired: count('expired'),
    },
  };
}

function fieldChanges(change: ProposedChange): FieldChange[] {
  return changedFields(change).map((field) => {
    const [before, after] = [valueText(change.before?.[field]), valueText(change.after?.[field])];
    const editable = typeof (change.after?.[field] ?? change.before?.[field]) === 'string';
    return { field, before, after, segments: diffWords(before ?? '', after ?? ''), editable };
  });
}

/** A rule's key follows its words and its file. */
function factKeyOf({ ctx_path: path }: Proposal, change: ProposedChange): string {
  const { section, state, after, rule } = change;
  if (section !== 'rules' || state !== 'applied' || !after) return factKey(path, change);
  return factKey(rule?.to?.[0]?.path ?? path, { section, key: keyOf(section, after) });
}

function whatWasWritten(ledger: Database, { revision_id: id }: Proposal): ProposalPreview {
  return {
    diff: diffOfRevision(ledger, id),
    revision: snapshotsOf(ledger, id ?? '')[0]?.version ?? null,
    checks: [],
    neighbours: [],
  };
}

export async function showProposal(workspace: Workspace, id: string): Promise<ProposalDetail> {
  const queue = await readQueue(workspace);
  const { ledger } = workspace;
  const proposal = queue.current(requireProposal(ledger, id));
  const checkout = checkoutFor(workspace, proposal);
  const file = readIfSound(checkout, proposal.ctx_path);
  const conflicts = queue.conflicts.filter((conflict) => isParty(conflict, id));
  const describe = (change: ProposedChange, index: number): OperationDetail => {
    const { section, key, state, before, after, rule } = change;
    const isWhole = section === 'rules' && (key === WHOLE_FILE || (before ?? after)?.title !== undefined);
    const isFact = section !== 'tags' && section !== 'refs' && !isWhole && (before !== null || state === 'applied');
    const { served, used } = usageOfKey(ledger, factKey(proposal.ctx_path, change));
    return {
      index,
      op: rule?.to ? 'move' : kindOf(change),
      section,
      key,
      label: labelOf(section, before ?? after),
      fact_key: isFact ? factKeyOf(proposal, change) : null,
      state,
      before,
      after,
      changes: fieldChanges(change),
      proposed: change.proposed ? fieldChanges(asProposed(change)) : null,
      locked: ((file && currentFields(file, change)) ?? before)?.locked === true,
      usage: { served, used },
      conflict_id: conflicts.find((conflict) => isAbout(conflict, change))?.id ?? null,
      heading: rule?.mark?.heading ?? rule?.place?.heading ?? null,
      to: (rule?.to ?? []).map(({ path, heading = null, paths = [] }) => ({ path, heading, paths })),
      copies: rule?.copies ?? [],
      in_copies: rule?.inCopies === true,
    };
  };
  const isApplied = proposal.status === 'applied';
  const discarded = isApplied && file !== null && discardedChanges(proposal, checkout, file).length > 0;
  const preview = isApplied
    ? whatWasWritten(ledger, proposal)
    : await previewChanges(workspace, proposal, proposal.changes, conflicts);
  return {
    ...summarize(proposal),
    ...preview,
    reason: proposal.reason,
    note: proposal.note,
    origin: originOf(workspace, proposal),
    version: versionOf(proposal, checkout, file),
    operations: proposal.changes.map(describe),
    conflicts: conflicts.map((conflict) => conflict.id),
    discarded,
    revision_id: proposal.revision_id,
    can_undo: isApplied && !discarded && preview.revision !== null,
  };
}

export async function previewProposal(
  workspace: Workspace,
  id: string,
  { operations }: PreviewInput,
): Promise<ProposalPreview> {
  const conflicts = (await readQueue(workspace)).conflicts.filter((conflict) => isParty(conflict, id));
  const proposal = requireProposal(workspace.ledger, id);
  if (proposal.status === 'applied') return whatWasWritten(workspace.ledger, proposal);
  return previewChanges(workspace, proposal, select(proposal, operations), conflicts);
}
