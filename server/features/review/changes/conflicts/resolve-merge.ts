import { subjectOf, versionOfDispute, type Conflict } from '#memory/ledger/conflicts';
import { USER } from '#memory/ledger/history';
import type { Workspace } from '#memory/workspace';
import { parseCtxText } from '#memory/writer/ctx-text';
import { mergeFiles } from '#memory/writer/merge-files';
import { writeRevision, type Writer } from '#memory/writer/writer';
import { CtxkitError } from '#platform/errors';
import { git } from '#platform/git';
import { lineEndOf, withNewlines } from '#platform/text';
import { textOf } from '#platform/yaml/data';
import type { ResolveInput } from '#shared/conflicts';
import { requireVersion } from '../origin';
import { valueText } from '../value-text';
import { hasHandEdits } from './hand-edits';
import { decideOutcome, valuesInOne } from './outcome';
import { conflictEntry, resolutionOf, resolvedColumns } from './record';
import { sharesOf } from './shares';
import { findUnmerged } from './unmerged';

/** Merges the file by entry, with the decision for what clashes, and tells git that it is resolved. */
export async function resolveMerge(
  workspace: Workspace,
  writer: Writer,
  conflict: Conflict,
  input: ResolveInput,
): Promise<void> {
  const unmerged = (await findUnmerged(workspace)).find(
    ({ dispute }) => subjectOf(dispute) === subjectOf(conflict.dispute),
  );
  if (!unmerged)
    throw new CtxkitError('conflict', `${conflict.dispute.path} is no longer unmerged.`, { code: 'NOT_PENDING' });
  const { dispute, target, versions, clashes } = unmerged;
  requireVersion(conflict.id, versionOfDispute(dispute), input.version);
  if (await hasHandEdits(unmerged)) {
    throw new CtxkitError(
      'conflict',
      `${dispute.path} was edited after git stopped, and resolving would replace those edits.`,
      {
        code: 'EDITED_BY_HAND',
        hint: 'Finish it by hand and `git add` it, or drop your edits with `git checkout --merge` on it.',
      },
    );
  }
  // The stored contests are redacted, so the decision is made on git's own text.
  const contested = {
    sides: dispute.sides,
    contests: clashes.map(({ place, base, sides }) => ({
      field: place.join(' / '),
      base: base ?? null,
      values: sides.map((side) => side ?? null),
    })),
  };
  const outcome = decideOutcome(contested, input, writer.config);
  const values = valuesInOne(contested, outcome).map((value, index) =>
    value === undefined ? clashes[index]?.base : (value ?? undefined),
  );
  const text = versions ? mergeFiles(versions, (_, index) => values[index]).text : (textOf(values[0]) ?? '');
  // Git's stages have the repository's line ends, which need not be the checkout's.
  const lineEnd = lineEndOf(target.text);
  const after = parseCtxText(
    dispute.path,
    lineEndOf(text) === lineEnd ? text : withNewlines(text).replaceAll('\n', lineEnd),
  );
  // What merged by itself was reviewed on its own branch. Only the decision is this write's doing.
  const before = versions ? parseCtxText(dispute.path, mergeFiles(versions).text) : after;
  const result = values.map((value) => valueText(value) ?? 'Removed it').join('\n');
  const resolution = resolutionOf(outcome.strategy, result || 'Merged by entry', USER);
  const { paths } = writeRevision(writer, {
    rewrites: [{ target, before, after }],
    type: 'resolve',
    author: USER,
    approvedBy: USER,
    reason: null,
    title: 'Resolve a git merge',
    unlock: input.unlock,
    conflicts: [conflictEntry(conflict, resolution)],
    records: (revision) => [
      { table: 'conflicts', id: conflict.id, row: resolvedColumns(resolution, revision, sharesOf(contested, outcome)) },
    ],
  });
  const { root } = target.checkout;
  // The merge's commit carries the record of the decision too, unless the team keeps such files out of git.
  const records = await git(root, [
    'ls-files',
    '-z',
    '--others',
    '--exclude-standard',
    '--',
    ...paths.map((path) => `:(literal)${path}`),
  ]);
  await git(root, ['update-index', '--add', '--', dispute.path, ...records.split('\0').filter(Boolean)]);
}
