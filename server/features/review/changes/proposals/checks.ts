import { isAbout, type Conflict } from '#memory/ledger/conflicts';
import { pendingProposals, type Proposal, type ProposedChange } from '#memory/ledger/proposals';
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
import { describeOpposition, oppositionsIn } from '../conflicts/opposed';
import { neighboursOf, wishesOf } from '../neighbours/neighbours';
import { checkoutFor, readProposedFile } from '../origin';
import { inProposals, inSources } from './duplicates';
import { withLinks } from './rules/linkers';
import { stillPending } from './selection';

const PASSED: Record<Check['name'], string> = {
  secrets: 'No secrets',
  locked: 'No locked entry touched',
  duplicate: 'Not a duplicate',
  consistent: 'No contradiction found',
  applies: 'Applies cleanly to the file on disk',
};

function check(name: Check['name'], failure: string | undefined): Check {
  return { name, ok: failure === undefined, message: failure ?? PASSED[name] };
}

/** What applying it would do now. `all` is its changes, as a reviewer has chosen and edited them. */
export async function previewChanges(
  workspace: Workspace,
  proposal: Proposal,
  all: ProposedChange[],
  conflicts: Conflict[],
): Promise<ProposalPreview> {
  const changes = proposal.status === 'rejected' ? all : stillPending(all);
  const { ledger } = workspace;
  const memory = await workspace.memory();
  const checkout = checkoutFor(workspace, proposal);
  let file: CtxText | undefined;
  let plan: Pick<ProposalPreview, 'diff' | 'revision'> = { diff: '', revision: null };
  let obstacle: string | undefined;
  try {
    const read = readProposedFile(workspace, proposal);
    ({ file } = read);
    const rewrites = planChanges(
      read.target,
      file,
      changes.map((change) => withLinks(memory, checkout, proposal.ctx_path, change)),
    );
    plan = {
      diff: diffOfPlan(rewrites),
      revision: changesAnything(rewrites) ? nextVersion(ledger, checkout, file) : null,
    };
  } catch (error) {
    if (!(error instanceof CtxkitError)) throw error;
    obstacle = error.message;
  }
  const contested = changes.find(
    (change) =>
      conflicts.some((conflict) => conflict.dispute.kind === 'entry' && isAbout(conflict, change)) ||
      (file && clashes(file, change)),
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
  const others = pendingProposals(ledger, memory.config).flatMap((other) => wishesOf(other, memory));
  const neighbours = wishesOf(proposal, memory, changes).flatMap((wish) =>
    neighboursOf(memory, wish, others).map((neighbour) => ({
      ...neighbour,
      operation: all.findIndex((change) => change === wish.change),
    })),
  );
  const [contradiction] = [
    ...neighbours.flatMap(({ opposition, proposal_id, source, content }) =>
      opposition ? describeOpposition(opposition, proposal_id ?? source, content) : [],
    ),
    // Another worktree's rules are not among this one's neighbours.
    ...conflicts.flatMap((each) =>
      changes.some((change) => isAbout(each, change)) ? oppositionsIn(each.dispute) : [],
    ),
  ];
  const named = (change: ProposedChange): string => describeEntry(change.section, change.before ?? change.after);
  return {
    ...plan,
    neighbours,
    checks: [
      check('secrets', secret && `Holds what looks like a secret (${secret})`),
      check('locked', locked && `Changes ${named(locked)}, which is locked`),
      check('duplicate', duplicate?.message.replace(/^Left out/, 'Repeats')),
      check('consistent', contradiction),
      check('applies', obstacle ?? (contested && `Another change to ${named(contested)} disagrees with it`)),
    ],
  };
}
