import { countProposedChecks } from '#memory/ledger/check-proposals';
import {
  findConflict,
  requireConflict,
  resolvedConflicts,
  subjectOf,
  versionOfDispute,
  type Conflict,
  type Dispute,
  type OppositeSide,
  type Side,
} from '#memory/ledger/conflicts';
import { isUndone } from '#memory/ledger/history';
import { isPending, proposalStates } from '#memory/ledger/proposals';
import { expandId } from '#memory/ledger/short-ids';
import type { Workspace } from '#memory/workspace';
import { pathInRepository } from '#memory/workspace/repository';
import { SECTION_SHAPES } from '#memory/writer/fields';
import { withWriter } from '#memory/writer/writer';
import { compareText } from '#platform/collections';
import { diffWords } from '#platform/text-diff';
import type {
  ConflictDetail,
  ConflictField,
  ConflictList,
  ConflictSide,
  ConflictsQuery,
  ConflictSummary,
  ResolveInput,
  Share,
} from '#shared/conflicts';
import type { ReviewCounts } from '#shared/proposals';
import { originOf } from '../origin';
import { factKey } from '../proposals/bases';
import { valueText } from '../value-text';
import { excerptFor } from './excerpt';
import { isTypable, mergeContests } from './merge';
import { withOwnName } from './outcome';
import { requireActive, writeResolution } from './resolve';
import { resolveMerge } from './resolve-merge';
import { remainsOf, resolveOpposed } from './resolve-opposed';
import { lookForOpposites, readQueue, syncQueue, syncUnmerged, unmergedConflicts } from './sync';

/** The active ones, as the files have them now. */
export async function currentConflicts(workspace: Workspace): Promise<Conflict[]> {
  return [...(await readQueue(workspace)).conflicts, ...(await unmergedConflicts(workspace))];
}

function titleOf(dispute: Dispute): string {
  if (dispute.kind === 'git')
    return dispute.contests.length > 0 ? 'Two branches changed the same entry' : 'Git left this file unmerged';
  if (dispute.kind === 'opposite')
    return dispute.sides[0]?.proposal_id ? 'Two proposals contradict each other' : 'A proposal contradicts a rule';
  const { noun } = SECTION_SHAPES[dispute.section];
  const { sides, base } = dispute;
  if (sides.some(({ removed }) => removed)) return `One side removed a ${noun} that another changed`;
  if (sides.some(({ proposal_id }) => proposal_id === null)) return `A ${noun} changed after its author saw it`;
  return `${sides.length === 2 ? 'Two' : sides.length} proposals ${base ? 'change' : 'add'} the same ${noun}`;
}

function describeSide(workspace: Workspace, side: Side | OppositeSide, taken: Share | null): ConflictSide {
  const { id, proposal_id, author, title, reason = null, value, removed } = side;
  const common = { id, proposal_id, author, title, reason, ...originOf(workspace, side), value, removed, taken };
  if (!('statement' in side)) return { ...common, rule: null };
  const { statement, opposition } = side;
  const remains = proposal_id ? null : remainsOf(side);
  return { ...common, rule: { source: statement.path, fact_key: proposal_id ? null : id, opposition, remains } };
}

function summarize(workspace: Workspace, { id, status, detected_at, dispute, resolution }: Conflict): ConflictSummary {
  const { kind, path, section, key, base, sides, contests } = dispute;
  const { revision_id, shares, earlier: _earlier, ...decided } = resolution ?? { revision_id: null };
  return {
    id,
    status: revision_id !== null && isUndone(workspace.ledger, revision_id) ? 'undone' : status,
    kind,
    title: titleOf(dispute),
    ctx_path: path,
    section,
    key,
    field: contests[0]?.field ?? null,
    base,
    sides: sides.map((side) => describeSide(workspace, side, shares?.[side.id] ?? null)),
    detected_at,
    resolution: 'strategy' in decided ? decided : null,
    revision_id,
  };
}

export async function listConflicts(
  workspace: Workspace,
  { status, ctx_path: path, limit, offset }: ConflictsQuery,
): Promise<ConflictList> {
  const file = path && (pathInRepository(workspace.repository, path) ?? path);
  const current = status === 'resolved' ? [] : await currentConflicts(workspace);
  const active = current.filter(({ dispute }) => dispute.path === (file ?? dispute.path)).reverse();
  const past =
    status === 'active' ? { conflicts: [], total: 0 } : resolvedConflicts(workspace.ledger, file, offset + limit);
  const all = [...active, ...past.conflicts].sort((a, b) => compareText(b.detected_at, a.detected_at));
  const conflicts = all.slice(offset, offset + limit).map((conflict) => summarize(workspace, conflict));
  return { conflicts, total: active.length + past.total };
}

export async function showConflict(workspace: Workspace, id: string): Promise<ConflictDetail> {
  const current = await currentConflicts(workspace);
  const active = current.find((each) => each.id === id);
  const stored = findConflict(workspace.ledger, id);
  const conflict = requireConflict(active ?? (stored?.status === 'resolved' ? stored : undefined), id);
  const { dispute } = conflict;
  const merges = dispute.kind === 'opposite' ? [] : mergeContests(dispute);
  const fields = dispute.contests.map(({ field, base, values }, place): ConflictField => ({
    field,
    base: valueText(base),
    editable: isTypable({ values }),
    sides: dispute.sides.map((side, index) => {
      const text = valueText(values[index]);
      return {
        side: side.id,
        text,
        segments: diffWords((dispute.kind === 'opposite' ? text : valueText(base)) ?? '', text ?? ''),
      };
    }),
    merge: merges[place] ?? [],
  }));
  const key = dispute.kind === 'entry' && dispute.base ? factKey(dispute.path, dispute) : null;
  return {
    ...summarize(workspace, conflict),
    version: versionOfDispute(dispute),
    reopened_as: active ? null : (current.find((each) => subjectOf(each.dispute) === subjectOf(dispute))?.id ?? null),
    fields,
    overlaps: merges.flat().filter(({ kind }) => kind === 'overlap').length,
    merged: merges.flat().filter(({ kind }) => kind === 'merged').length,
    diff: dispute.kind === 'git' ? dispute.diff : '',
    locked:
      dispute.kind === 'git'
        ? dispute.locked
        : [dispute.base, ...dispute.sides.filter((side) => !side.proposal_id).map(({ value }) => value)].some(
            (value) => value?.locked,
          ),
    copies: dispute.kind === 'entry' ? (dispute.rule?.copies ?? []) : [],
    in_copies: dispute.kind === 'entry' && dispute.rule?.inCopies === true,
    fact_key: key,
    excerpt: key === null ? null : excerptFor(await workspace.memory(), key),
  };
}

/** A person's decision. It writes the files. */
export async function resolveConflict(workspace: Workspace, id: string, input: ResolveInput): Promise<ConflictDetail> {
  const findings = await lookForOpposites(workspace);
  await withWriter(workspace, async (writer) => {
    syncQueue(workspace, writer.config, findings);
    await syncUnmerged(workspace);
    const conflict = requireActive(workspace, id, input.version);
    const { dispute } = conflict;
    const choice = withOwnName(workspace.repository.root, dispute, input);
    if (dispute.kind === 'git') await resolveMerge(workspace, writer, conflict, choice);
    else if (dispute.kind === 'opposite')
      resolveOpposed(workspace, writer, await workspace.memory(), { ...conflict, dispute }, choice);
    else writeResolution(workspace, writer, id, choice);
  });
  return showConflict(workspace, id);
}

export async function countWaiting(workspace: Workspace): Promise<ReviewCounts> {
  const { conflicts, current } = await readQueue(workspace);
  const states = proposalStates(workspace.ledger).map(current);
  const checks = countProposedChecks(workspace.ledger, await workspace.config());
  return {
    proposals: states.filter(isPending).length + checks.pending,
    expired: states.filter(({ status, resolved_by }) => status === 'expired' && resolved_by === null).length,
    conflicts: conflicts.length + (await unmergedConflicts(workspace)).length,
  };
}

/** The same as `expandId`, but it also knows the conflicts that no command has stored yet. */
export async function expandConflictId(workspace: Workspace, written: string): Promise<string> {
  const current = (await currentConflicts(workspace)).map(({ id }) => id);
  return expandId(workspace.ledger, ['conflicts'], written, current);
}
