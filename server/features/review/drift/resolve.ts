import { USER } from '#memory/ledger/history';
import {
  insertProposal,
  pendingProposals,
  withdrawn,
  type Change,
  type ProposedChange,
} from '#memory/ledger/proposals';
import { record } from '#memory/ledger/writes';
import { isCtxPath } from '#memory/sources/formats';
import type { Workspace } from '#memory/workspace';
import { currentBranch } from '#memory/workspace/checkouts';
import { changesAnything } from '#memory/writer/plan';
import { groupBy, unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { newId } from '#platform/ids';
import { redact } from '#platform/secrets';
import { clip } from '#platform/text';
import { now } from '#platform/time';
import type { ResolvedDrift, ResolveDriftInput } from '#shared/drift';
import { markFact } from '../changes/marks';
import { reviewProposal } from '../changes/proposals/apply';
import type { Viewpoint } from '../changes/proposals/bases';
import { inSources } from '../changes/proposals/duplicates';
import { stillPending } from '../changes/proposals/selection';
import { tryChanges, viewOf } from '../changes/proposals/submit';
import type { Correction } from './corrections';
import { currentDrift } from './current';
import { setDismissed } from './dismiss';
import { actionsFor, type Finding } from './finding';
import { changesFor, type Mending } from './mends';

const TITLES: Record<Correction, string> = {
  follow: 'Follow renamed files',
  narrow: 'Drop deleted paths from a scope',
  reword: 'Reword what the code has left behind',
  verify: 'Verify against the current code',
  retire: 'Retire what the code has left behind',
};

/** Not through `submit`: a person's own decision stands, even if the same change waits elsewhere or was once rejected. */
function queue(
  { ledger, repository }: Workspace,
  path: string,
  title: string,
  reason: string,
  changes: Change[],
): string {
  const [id, at] = [newId('prop'), now()];
  insertProposal(ledger, {
    id,
    ctx_path: path,
    status: 'proposed',
    title,
    reason,
    author: USER,
    session_id: null,
    worktree: repository.root,
    branch: currentBranch(repository),
    created_at: at,
    opened_at: at,
    resolved_at: null,
    resolved_by: null,
    note: null,
    approved_at: null,
    revision_id: null,
    reverts_to: null,
    changes: changes.map((change) => ({ ...change, state: 'pending', isDirect: true })),
    resolves: null,
  });
  return id;
}

/** Proposals that only asked for what has now been done leave the queue. */
async function closeFulfilled(workspace: Workspace, path: string): Promise<void> {
  const { memory, file } = await viewOf(workspace, path, undefined);
  const isSaid = inSources(memory, file);
  for (const { id, ctx_path, worktree, status, changes } of pendingProposals(workspace.ledger, memory.config)) {
    const isHere = ctx_path === path && worktree === workspace.repository.root && status === 'proposed';
    if (isHere && stillPending(changes).every((change) => change.before && isSaid(change))) {
      await reviewProposal(workspace, id, {});
    }
  }
}

function reasonFrom(findings: Finding[]): string {
  return clip(redact(unique(findings.map(({ details }) => details)).join(' ')), 500);
}

/** Withdraws what earlier actions on these entries left waiting, so that a person never conflicts with themselves. */
function withdrawEarlier({ ledger, repository }: Workspace, { memory, file }: Viewpoint, changes: Change[]): void {
  const isReplaced = ({ isDirect, section, key }: ProposedChange): boolean =>
    isDirect === true && changes.some((change) => change.section === section && change.key === key);
  const earlier = pendingProposals(ledger, memory.config).filter(
    (each) => each.ctx_path === file.path && each.worktree === repository.root && each.changes.some(isReplaced),
  );
  const writes = earlier.map((each) => withdrawn(each, each.changes, USER, 'Withdrawn, as it was not carried out.'));
  if (writes.length > 0) ledger.write(() => record(ledger, writes));
}

async function correct(
  workspace: Workspace,
  source: string,
  findings: Finding[],
  { unlock, ...mending }: Mending & { unlock: boolean },
): Promise<ResolvedDrift['proposals'][number]> {
  const view = await viewOf(workspace, source, undefined);
  const { path } = view.file;
  const changes = changesFor(view, findings, mending);
  if (!changesAnything(tryChanges(view, changes))) {
    const hint = mending.action === 'reword' ? '' : ' Commit the code, or edit the entry by hand.';
    throw new CtxkitError('conflict', `That would change nothing in ${path}.${hint}`);
  }
  withdrawEarlier(workspace, view, changes);
  const id = queue(workspace, path, TITLES[mending.action], reasonFrom(findings), changes);
  const { status } = await reviewProposal(workspace, id, { unlock }).catch((error: unknown) => {
    withdrawEarlier(workspace, view, changes);
    throw error;
  });
  workspace.invalidate();
  if (status !== 'applied')
    throw new CtxkitError('conflict', 'A waiting proposal changes the same entry. Choose between them in Conflicts.');
  await closeFulfilled(workspace, path);
  return { id, ctx_path: path };
}

function objection(finding: Finding | undefined, { action, unlock }: ResolveDriftInput): string | null {
  if (!finding) return 'There is no such finding, or it no longer stands.';
  const possible = actionsFor(finding);
  if (!possible.includes(action)) return `This finding allows only: ${possible.join(', ')}.`;
  return finding.fact?.locked && !unlock && Object.hasOwn(TITLES, action) ? 'The entry is locked.' : null;
}

/** Applies one action to many findings. A file that cannot be written costs only its own findings. */
export async function resolveDrift(workspace: Workspace, input: ResolveDriftInput): Promise<ResolvedDrift> {
  const { action, unlock, text } = input;
  const ids = unique(input.ids);
  if (action === 'reword' ? !text?.trim() || ids.length > 1 : text !== undefined)
    throw new CtxkitError('invalid', '"reword" takes one finding and its new text. No other action takes text.');
  workspace.invalidate();
  const { findings, dismissed, head } = await currentDrift(workspace);
  const byId = new Map([...findings, ...dismissed].map((finding) => [finding.id, finding]));
  const outcome: ResolvedDrift = { resolved: [], skipped: [], proposals: [], muted: [] };
  const allowed = ids.flatMap((id) => {
    const message = objection(byId.get(id), input);
    if (message !== null) outcome.skipped.push({ id, message });
    return message === null ? (byId.get(id) ?? []) : [];
  });

  // A rule file's imports are mended apart from its rules.
  for (const inFile of groupBy(allowed, ({ source, fact }) => `${!fact && !isCtxPath(source)} ${source}`).values()) {
    const path = inFile[0]?.source ?? '';
    const own = inFile.map(({ id }) => id);
    try {
      if (action === 'mute') {
        for (const key of unique(inFile.flatMap(({ fact }) => fact?.key ?? []))) {
          const { loaded_by = [] } = await markFact(workspace, { key, muted: true });
          outcome.muted.push({ key, loaded_by });
        }
      } else if (action === 'dismiss' || action === 'restore') await setDismissed(workspace, own, action === 'dismiss');
      else outcome.proposals.push(await correct(workspace, path, inFile, { action, unlock, head, text }));
      outcome.resolved.push(...own);
    } catch (error) {
      if (!(error instanceof CtxkitError)) throw error;
      outcome.skipped.push(...own.map((id) => ({ id, message: error.message })));
    }
  }
  workspace.invalidate();
  return outcome;
}
