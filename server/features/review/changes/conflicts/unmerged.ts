import { join } from 'node:path';
import type { GitDispute, Side } from '#memory/ledger/conflicts';
import { isCtxPath } from '#memory/sources/formats';
import type { Workspace } from '#memory/workspace';
import { currentBranch, listCheckouts } from '#memory/workspace/checkouts';
import type { Repository } from '#memory/workspace/repository';
import { diffCtx, parseCtxText } from '#memory/writer/ctx-text';
import { withoutSecrets } from '#memory/writer/fields';
import type { Clash } from '#memory/writer/merge-data';
import { mergeFiles, type Versions } from '#memory/writer/merge-files';
import { readTarget, type Target } from '#memory/writer/target';
import { groupBy } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { isUnchanged, readTextOrNull, signatureOf } from '#platform/files';
import { git } from '#platform/git';
import { shortHash } from '#platform/ids';
import { withNewlines, withoutByteOrderMark } from '#platform/text';
import { mergeMarkerRefusal } from '#platform/yaml/tree';

/** Git's base, ours and theirs. A missing one is empty. */
type Stages = [string, string, string];

export interface Unmerged {
  dispute: GitDispute;
  target: Target;
  stages: Stages;
  /** Null when a stage is not a sound `.ctx`. The whole text is then the one contest. */
  versions: Versions | null;
  clashes: Clash[];
}

const stagesByIndex = new Map<string, { signature: string; files: Map<string, Stages> }>();

/** Starts git only when the index has changed. */
async function unmergedStages({ root, git: folders }: Repository): Promise<Map<string, Stages>> {
  if (!folders) return new Map();
  const signature = signatureOf(join(folders.dir, 'index'));
  const saved = stagesByIndex.get(folders.dir);
  if (saved && isUnchanged(saved.signature, signature)) return saved.files;
  const listing = await git(root, ['ls-files', '--unmerged', '-z']);
  const rows = [...listing.matchAll(/100\d+ (\w+) ([123])\t([^\0]+)\0/g)].map(([, blob = '', stage, path = '']) => ({
    blob,
    stage,
    path,
  }));
  const files = new Map<string, Stages>();
  for (const [path, own] of groupBy(
    rows.filter((row) => isCtxPath(row.path)),
    (row) => row.path,
  )) {
    const read = async (stage: string): Promise<string> => {
      const blob = own.find((row) => row.stage === stage)?.blob;
      return blob ? withoutByteOrderMark(await git(root, ['cat-file', 'blob', blob])) : '';
    };
    files.set(path, await Promise.all([read('1'), read('2'), read('3')]));
  }
  stagesByIndex.set(folders.dir, { signature, files });
  return files;
}

/** In a rebase, git's "theirs" is the user's own branch. */
function incomingBranch({ git: folders }: Repository): string | null {
  const read = (name: string): string | null => folders && readTextOrNull(join(folders.dir, name));
  const rebased = /^refs\/heads\/(.+)/.exec(read('rebase-merge/head-name') ?? read('rebase-apply/head-name') ?? '');
  const merged = /^Merge (?:remote-tracking )?branch '([^']+)'/.exec(read('MERGE_MSG') ?? '');
  return (merged ?? rebased)?.[1] ?? null;
}

function sidesOf(checkout: Repository): Side[] {
  const common = { proposal_id: null, session_id: null, worktree: checkout.root, value: null, removed: false };
  return [
    { ...common, id: 'ours', author: 'ours', title: 'In this checkout', branch: currentBranch(checkout) },
    { ...common, id: 'theirs', author: 'theirs', title: 'Coming in', branch: incomingBranch(checkout) },
  ];
}

function orNull<Result>(work: () => Result): Result | null {
  try {
    return work();
  } catch (error) {
    if (error instanceof CtxkitError) return null;
    throw error;
  }
}

function examine(checkout: Repository, path: string, stages: Stages): Unmerged[] {
  const target = orNull(() => readTarget(checkout, path));
  if (!target) return [];
  const working = withNewlines(target.text);
  // Someone has merged it by hand, and has only not told git yet.
  if (!mergeMarkerRefusal(working) && !stages.slice(1).some((stage) => withNewlines(stage) === working)) return [];
  const [base, ours, theirs] = stages;
  const merge = orNull(() => {
    const versions = {
      base: parseCtxText(path, base),
      ours: parseCtxText(path, ours),
      theirs: parseCtxText(path, theirs),
    };
    return { versions, ...mergeFiles(versions) };
  });
  const clashes: Clash[] = merge?.clashes ?? [{ place: [], base, sides: [ours, theirs] }];
  const contests = clashes.map((clash) => ({
    field: clash.place.join(' / ') || 'the whole file',
    base: clash.base ?? null,
    values: clash.sides.map((side) => side ?? null),
  }));
  const [section = null, key = null] = clashes[0]?.place ?? [];
  const locked =
    merge?.versions.ours.entries.some(
      (entry) =>
        entry.fields.locked && clashes.some(({ place }) => place[0] === entry.section && place[1] === entry.key),
    ) ?? false;
  const dispute: GitDispute = {
    kind: 'git',
    path,
    section,
    key,
    base: null,
    sides: sidesOf(checkout),
    contests: withoutSecrets(contests),
    worktree: checkout.root,
    diff: merge ? diffCtx(path, ours, merge.text) : '',
    locked,
    digest: shortHash(16, ...stages, working),
  };
  return [{ dispute, target, stages, versions: merge?.versions ?? null, clashes }];
}

/** Each `.ctx`, in any worktree, that a merge or a rebase has left for a person. */
export async function findUnmerged({ repository }: Workspace): Promise<Unmerged[]> {
  const found = listCheckouts(repository).map(async (checkout) =>
    [...(await unmergedStages(checkout))].flatMap(([path, stages]) => examine(checkout, path, stages)),
  );
  return (await Promise.all(found)).flat();
}
