import { versionOfDispute } from '#memory/ledger/conflicts';
import { pendingProposals } from '#memory/ledger/proposals';
import type { Workspace } from '#memory/workspace';
import { currentFields } from '#memory/writer/change';
import { describeEntry } from '#memory/writer/fields';
import { CtxkitError } from '#platform/errors';
import type { ResolveInput } from '#shared/conflicts';
import type { Proposed } from '#shared/proposals';
import { submit, viewOf, type Authorship } from '../proposals/submit';
import { decideOutcome, withOwnName } from './outcome';
import { changesFor, requireActive } from './resolve';
import { lookForOpposites, settle, syncQueue, syncUnmerged } from './sync';

/** An agent's suggestion for a conflict. Nothing is written until a person applies the proposal. */
export async function proposeResolution(
  workspace: Workspace,
  id: string,
  input: Omit<ResolveInput, 'unlock'> & Authorship,
): Promise<Proposed> {
  syncQueue(workspace, await settle(workspace), await lookForOpposites(workspace));
  await syncUnmerged(workspace);
  const { dispute } = requireActive(workspace, id, input.version);
  if (dispute.kind === 'git') {
    throw new CtxkitError('invalid', `${id} is a git merge, which a proposal cannot resolve.`, {
      hint: `A person can run \`ctxkit conflicts resolve ${id}\`.`,
    });
  }
  if (dispute.kind === 'opposite') {
    throw new CtxkitError('invalid', `${id} is about which of two rules holds, which only a person decides.`, {
      hint: 'To correct the older rule, propose an update of that rule.',
    });
  }
  const view = await viewOf(workspace, dispute.path, input.session);
  const { strategy, accept, picks, text, texts } = withOwnName(workspace.repository.root, dispute, input);
  const resolves = {
    conflict: id,
    input: { strategy, accept, picks, text, texts, version: versionOfDispute(dispute), unlock: false },
  };
  const outcome = decideOutcome(dispute, resolves.input, view.memory.config);
  const twin = pendingProposals(workspace.ledger, view.memory.config).find(
    (proposal) => JSON.stringify(proposal.resolves) === JSON.stringify(resolves),
  );
  if (twin) {
    return {
      id: twin.id,
      status: 'duplicate',
      ctx_path: dispute.path,
      created_at: twin.created_at,
      diff: '',
      conflicts: [],
      notes: [`It is already waiting in ${twin.id}.`],
    };
  }
  const current = currentFields(view.file, dispute);
  const changes = changesFor(dispute, outcome, view.file);
  const shown =
    changes.length > 0
      ? changes
      : [{ section: dispute.section, key: dispute.key, rule: dispute.rule, before: current, after: current }];
  const title = `Resolve the conflict over ${describeEntry(dispute.section, dispute.base ?? dispute.sides[0]?.value ?? null)}`;
  return submit(workspace, view, { changes: shown, notes: [] }, { ...input, title: input.title ?? title }, resolves);
}
