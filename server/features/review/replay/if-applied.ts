import type { Memory } from '#memory/catalog/refresh';
import { withTexts, type Version } from '#memory/catalog/trial';
import { requirePending, requireProposal } from '#memory/ledger/proposals';
import type { Workspace } from '#memory/workspace';
import { planChanges } from '#memory/writer/plan';
import { readMemoryFile } from '#memory/writer/target';
import { CtxkitError } from '#platform/errors';
import { matchesAny } from '#platform/path-pattern';
import type { CheckInput } from '#shared/replay';
import { withLinks } from '../changes/proposals/rules/linkers';
import { select, stillPending } from '../changes/proposals/selection';

/** This checkout's memory with the proposal in it. Null when none is named. */
export async function ifApplied(
  workspace: Workspace,
  memory: Memory,
  { proposal: id, operations }: CheckInput,
): Promise<Version | null> {
  if (id === undefined) {
    if (operations) throw new CtxkitError('invalid', 'operations chooses among those of a proposal, so name one.');
    return null;
  }
  const proposal = requireProposal(workspace.ledger, id);
  requirePending(proposal);
  if (matchesAny(memory.survey.neverRead, proposal.ctx_path)) {
    throw new CtxkitError('forbidden', `${proposal.ctx_path} is under ignore.never_read, so it is not replayed.`);
  }
  const { target, file } = readMemoryFile(workspace.repository, proposal.ctx_path);
  const changes = stillPending(select(proposal, operations));
  const rewrites = planChanges(
    target,
    file,
    changes.map((change) => withLinks(memory, target.checkout, file.path, change)),
  );
  return withTexts(
    memory,
    rewrites.map(({ after }) => after),
  );
}
