import { conflictResolvedBy, findConflict } from '#memory/ledger/conflicts';
import { isUndone, revisionsWritten, snapshotsOf, USER, type Snapshot } from '#memory/ledger/history';
import { proposalsWith, withdrawn, withStates, type Change, type ProposedChange } from '#memory/ledger/proposals';
import { isCtxPath } from '#memory/sources/formats';
import type { Workspace } from '#memory/workspace';
import { hasRevision, historyOf } from '#memory/writer/archive';
import { BOOKKEEPING, parseCtxText, parseRedacted, splitBookkeeping } from '#memory/writer/ctx-text';
import { NEW_FILE } from '#memory/writer/edit';
import { mergeFiles } from '#memory/writer/merge-files';
import { movesIn, type Rewrite } from '#memory/writer/plan';
import { readCtxFile } from '#memory/writer/target';
import { withWriter, writeRevision } from '#memory/writer/writer';
import { memoized } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { memberOf, withMember } from '#platform/yaml/data';
import { spliceYaml } from '#platform/yaml/splice';
import type { Applied, ApplyInput } from '#shared/proposals';
import { syncQueue } from '../conflicts/sync';
import { checkoutFor } from '../origin';
import { carryOver, reversed } from '../proposals/renames';
import { restored } from '../proposals/rewording';
import { takeBackRules } from './undo-rules';

/** Newest first. A checkout with none under its own folder may have had another, as after a restore on a new machine. */
function revisionsWrittenIn(workspace: Workspace): string[] {
  const { ledger, repository } = workspace;
  const writes = revisionsWritten(ledger);
  const own = writes.filter(({ worktree }) => worktree === repository.root);
  const revisionsIn = memoized((path) => historyOf(ledger, repository, path));
  const isInherited = (write: (typeof writes)[number]): boolean =>
    checkoutFor(workspace, write).root === repository.root && revisionsIn(write.path).some(({ id }) => id === write.id);
  return (own.length > 0 ? own : writes.filter(isInherited)).map(({ id }) => id);
}

/** The revision that a proposal or a resolution wrote. With no id: the latest in this checkout that still stands. */
function revisionMeant(workspace: Workspace, id: string | undefined): string | undefined {
  const { ledger } = workspace;
  if (id === undefined) return revisionsWrittenIn(workspace).find((revision) => !isUndone(ledger, revision));
  const [[proposal], conflict] = [proposalsWith(ledger, { id }), findConflict(ledger, id)];
  return proposal?.revision_id ?? conflict?.resolution?.revision_id ?? id;
}

/** Undoing is a merge: the revision is the base, and the file before it is the other side. Later edits survive. */
function takeBack(workspace: Workspace, snapshot: Snapshot, undone: Change[]): Rewrite {
  const { ctx_path: path, version } = snapshot;
  const { target, file } = readCtxFile(checkoutFor(workspace, snapshot), path);
  const base = parseRedacted(path, snapshot.text_after);
  const { body } = splitBookkeeping(snapshot.text_before || NEW_FILE);
  // History only grows, so the other side is given the base's.
  const earlier = parseRedacted(
    path,
    /^\s*\{/.test(body) ? body : `${body}${/[^\n]$/.test(body) ? '\n' : ''}${splitBookkeeping(base.text).bookkeeping}`,
  );
  const data = [...BOOKKEEPING, 'version'].reduce(
    (map, key) => withMember(map, key, memberOf(base.data, key)),
    earlier.data,
  );
  const { text, clashes } = mergeFiles({
    base,
    ours: file,
    theirs: parseCtxText(path, spliceYaml(earlier.text, data)),
  });
  const moves = movesIn(path, undone).map((move) => ({ ...move, key: move.successor, successor: move.key }));
  if (!clashes[0]) return { target, before: file, after: parseCtxText(path, text), moves };
  throw new CtxkitError(
    'conflict',
    `Revision ${version} cannot be undone: ${clashes[0].place.join(' / ')} has changed since.`,
    {
      code: 'CHANGED_SINCE',
      hint: 'Undo the later change first, or use `ctxkit revert`.',
    },
  );
}

function isHeld(workspace: Workspace, snapshot: Snapshot, revision: string): boolean {
  const checkout = checkoutFor(workspace, snapshot);
  if (!isCtxPath(snapshot.ctx_path)) return false;
  return hasRevision(checkout, readCtxFile(checkout, snapshot.ctx_path).file, revision);
}

function undoRevision(workspace: Workspace, id: string | undefined, { unlock }: ApplyInput): Promise<Applied> {
  return withWriter(workspace, (writer) => {
    const { ledger } = workspace;
    const revision = revisionMeant(workspace, id) ?? '';
    const all = snapshotsOf(ledger, revision);
    const inRules =
      all.some(({ entry }) => entry !== null) && !isUndone(ledger, revision) ? takeBackRules(workspace, all) : null;
    const holding = all.filter((snapshot) => inRules !== null || isHeld(workspace, snapshot, revision));
    const [first, ...others] = new Map(
      (inRules ? holding.slice(0, 1) : holding).map((snapshot) => [checkoutFor(workspace, snapshot).root, snapshot]),
    ).values();
    if (!first || isUndone(ledger, revision)) {
      const hint =
        all.length > 0
          ? 'It has been undone already, or the file no longer holds it.'
          : '`ctxkit revert` goes back to any revision.';
      throw new CtxkitError(
        'not_found',
        id === undefined ? 'There is nothing to undo.' : `${id} has no write to undo.`,
        { hint },
      );
    }
    if (conflictResolvedBy(ledger, revision)?.dispute.kind === 'git') {
      throw new CtxkitError('conflict', 'A git merge is undone with git.', {
        hint: `\`git checkout --merge -- ${first.ctx_path}\` brings the conflict back.`,
      });
    }
    const proposals = proposalsWith(ledger, {}).filter(({ changes }) =>
      changes.some((change) => change.revision === revision),
    );
    const reopened = proposals.map((proposal) => {
      const changes = proposal.changes.map((change): ProposedChange =>
        change.revision === revision
          ? { ...restored(change), state: proposal.resolves ? 'dropped' : 'pending', revision: undefined }
          : change,
      );
      if (changes.every(({ isDirect }) => isDirect)) return withdrawn(proposal, changes, USER, 'Undone.');
      return withStates(proposal, changes, USER, { revision_id: null });
    });
    const carried = proposals.flatMap((proposal) => {
      const undone = proposal.changes.filter((change) => change.revision === revision);
      return carryOver(ledger, writer.config, proposal, undone.map(reversed));
    });
    const changes = proposals.flatMap((proposal) => proposal.changes.filter((change) => change.revision === revision));
    const written = writeRevision(writer, {
      ...(inRules ?? {
        rewrites: [
          takeBack(workspace, first, changes),
          ...others.map((snapshot) => takeBack(workspace, snapshot, changes)),
        ],
      }),
      type: 'undo',
      author: USER,
      approvedBy: USER,
      reason: `Undo revision ${first.version}`,
      title: '',
      unlock,
      undoes: revision,
      records: () => [...reopened, ...carried],
    });
    syncQueue(workspace, writer.config);
    const [proposal] = [id, proposals[0]?.id].flatMap((each) => (each ? proposalsWith(ledger, { id: each }) : []));
    return {
      id: proposal?.id ?? revision,
      status: proposal?.status ?? 'proposed',
      ctx_path: first.ctx_path,
      conflicts: [],
      revision: written.version,
      audit_id: written.auditId,
    };
  });
}

/** Takes back one write, as a new revision, and returns its proposals to the queue. */
export async function undo(workspace: Workspace, id: string | undefined, input: ApplyInput): Promise<Applied> {
  const { ledger } = workspace;
  const revision = revisionMeant(workspace, id) ?? '';
  // Resolving a contradiction may have written several files. The last goes last, so that a failure can be tried again.
  const earlier = isUndone(ledger, revision) ? [] : (conflictResolvedBy(ledger, revision)?.resolution?.earlier ?? []);
  for (const each of earlier) if (!isUndone(ledger, each)) await undoRevision(workspace, each, input);
  return undoRevision(workspace, id, input);
}
