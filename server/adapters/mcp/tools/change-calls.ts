import * as z from 'zod/mini';
import { listConflicts } from '#features/review/changes/conflicts/conflicts';
import { proposeResolution } from '#features/review/changes/conflicts/propose-resolution';
import { listHistory } from '#features/review/changes/history/timeline';
import { applyApproved } from '#features/review/changes/proposals/apply';
import { decideProposal } from '#features/review/changes/proposals/decide';
import { ctxFor, proposeLearned } from '#features/review/changes/proposals/learned';
import { propose } from '#features/review/changes/proposals/propose';
import * as drift from '#features/review/drift/auto-update';
import type { Workspace } from '#memory/workspace';
import { CtxkitError } from '#platform/errors';
import { parseInput } from '#platform/input';
import { conflictsQuery, resolveInput } from '#shared/conflicts';
import { name } from '#shared/fields';
import { historyQuery } from '#shared/history';
import { learnedInput, learnedPlace } from '#shared/learned';
import { fieldText, proposeInput, type Proposed } from '#shared/proposals';
import { startingFolder, type Call } from '../tool';

// Nothing here approves or unlocks, whatever the arguments say.

const proposalInput = z.object({ proposal_id: name, reason: z.optional(fieldText) });
const conflictInput = z.object({ conflict_id: name, reason: z.optional(fieldText) });

async function proposeFromWork(call: Call, workspace: Workspace): Promise<Proposed> {
  const input = parseInput(learnedPlace, { cwd: startingFolder(workspace), ...call.args });
  const target = { ctx_path: await ctxFor(workspace, input), session: call.session(workspace) };
  const result = await drift.proposeUpdate(workspace, { ...input, ...target });
  const note = 'Neither learned_facts nor operations were given, so only drift and this session were looked at.';
  return { ...result, notes: [...result.notes, note] };
}

export function proposeUpdate(call: Call): Promise<Proposed> {
  const { args } = call;
  const workspace = call.workspace();
  const hasEdits = args.operations !== undefined || args.diff_content !== undefined;
  const hasFacts = args.learned_facts !== undefined;
  if (!hasEdits && !hasFacts) return proposeFromWork(call, workspace);
  if (hasEdits && hasFacts)
    throw new CtxkitError('invalid', 'Give either learned_facts, or operations with a ctx_path.');
  if (hasEdits)
    return propose(workspace, {
      ...parseInput(proposeInput, args),
      may_repeat: false,
      session: call.session(workspace),
    });
  const input = parseInput(learnedInput, { cwd: startingFolder(workspace), ...args });
  return proposeLearned(workspace, { ...input, session: call.session(workspace) });
}

function proposalOf({ args, workspaceHolding }: Call): [Workspace, string] {
  const { proposal_id: id } = parseInput(proposalInput, args);
  return [workspaceHolding('proposals', id), id];
}

export function applyProposal(call: Call): Promise<object> {
  return applyApproved(...proposalOf(call), { unlock: false });
}

export async function rejectProposal(call: Call): Promise<object> {
  // The audit would otherwise read as if a person had decided.
  const reason = ['Rejected by an agent, over MCP.', parseInput(proposalInput, call.args).reason].join(' ');
  const { id, status, ctx_path, note } = await decideProposal(...proposalOf(call), { status: 'rejected', reason });
  return { id, status, ctx_path, note };
}

export function resolveConflict(call: Call): Promise<object> {
  const choice = parseInput(resolveInput, call.args);
  const hasChoice = [choice.strategy, choice.accept, choice.picks, choice.text].some((given) => given !== undefined);
  if (call.args.conflict_id === undefined && !hasChoice)
    return listConflicts(call.workspace(), parseInput(conflictsQuery, call.args));
  const { conflict_id: id, reason } = parseInput(conflictInput, call.args);
  const workspace = call.workspaceHolding('conflicts', id);
  return proposeResolution(workspace, id, { ...choice, reason, session: call.session(workspace) });
}

export function showHistory({ args, workspace }: Call): Promise<object> {
  return listHistory(workspace(), parseInput(historyQuery, { limit: 10, ...args }));
}
