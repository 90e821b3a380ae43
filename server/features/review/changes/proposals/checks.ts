import { isAbout, type Conflict } from '#memory/ledger/conflicts';
import type { Proposal, ProposedChange } from '#memory/ledger/proposals';
import type { Workspace } from '#memory/workspace';
import { nextVersion } from '#memory/writer/archive';
import { clashes, currentFields } from '#memory/writer/change';
import type { CtxText } from '#memory/writer/ctx-text';
import { describeEntry } from '#memory/writer/fields';
import { changesAnything, diffOfPlan, planChanges } from '#memory/writer/plan';
import { CtxkitError } from '#platform/errors';
import { findSecrets } from '#platform/secrets';
import { textsIn } from '#platform/yaml/data';
import type { Check, ProposalPreview } from '#shared/proposals';
import { checkoutFor, readProposedFile } from '../origin';
import { inProposals, inSources } from './duplicates';

const PASSED: Record<Check['name'], string> = {
  secrets: 'No secrets',
  locked: 'No locked entry touched',
  duplicate: 'Not a duplicate',
  applies: 'Applies cleanly to the file on disk',
};

function check(name: Check['name'], failure: string | undefined): Check {
  return { name, ok: failure === undefined, message: failure ?? PASSED[name] };
}

/** What applying these of a proposal's changes would do now. */
export async function previewChanges(
  workspace: Workspace,
  proposal: Proposal,
  changes: ProposedChange[],
  conflicts: Conflict[],
): Promise<ProposalPreview> {
  const { ledger } = workspace;
  const memory = await workspace.memory();
  const checkout = checkoutFor(workspace, proposal);
  let file: CtxText | undefined;
  let plan: Pick<ProposalPreview, 'diff' | 'revision'> = { diff: '', revision: null };
  let obstacle: string | undefined;
  try {
    const read = readProposedFile(workspace, proposal);
    ({ file } = read);
    const rewrites = planChanges(read.target, file, changes);
    plan = {
      diff: diffOfPlan(rewrites),
      revision: changesAnything(rewrites) ? nextVersion(ledger, checkout, file) : null,
    };
  } catch (error) {
    if (!(error instanceof CtxkitError)) throw error;
    obstacle = error.message;
  }
  const contested = changes.find(
    (change) => conflicts.some((conflict) => isAbout(conflict, change)) || (file && clashes(file, change)),
  );
  const locked = changes.find((change) => file && currentFields(file, change)?.locked);
  const finders =
    proposal.resolves || proposal.reverts_to !== null
      ? []
      : [
          ...(file ? [inSources(memory, file)] : []),
          inProposals(ledger, memory.config, proposal.ctx_path, proposal.id),
        ];
  const [duplicate] = changes.flatMap((change) => finders.flatMap((find) => find(change) ?? []));
  const [secret] = changes.flatMap((change) => textsIn(change.after).flatMap(findSecrets));
  const named = (change: ProposedChange): string => describeEntry(change.section, change.before ?? change.after);
  return {
    ...plan,
    checks: [
      check('secrets', secret && `Holds what looks like a secret (${secret})`),
      check('locked', locked && `Changes ${named(locked)}, which is locked`),
      check('duplicate', duplicate?.message.replace(/^Left out/, 'Repeats')),
      check('applies', obstacle ?? (contested && `Another change to ${named(contested)} disagrees with it`)),
    ],
  };
}
