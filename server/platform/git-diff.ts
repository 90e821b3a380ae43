import { unique } from './collections';
import { git } from './git';

export interface FileChange {
  path: string;
  /** Set for a rename. */
  oldPath: string | null;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  /** Blob ids. Null where that side has no regular file. */
  before: string | null;
  after: string | null;
}

/** A commit, or the index. Inside a git hook the index may be a temporary one, as for `git commit --all`. */
export type DiffTarget = { commit: string } | { index: string | undefined };

const STATUSES: Record<string, FileChange['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

/** What changed since `base`, or since nothing at all. It never reads the working tree, so no filter runs. */
export async function diffFiles(root: string, base: string | null, target: DiffTarget): Promise<FileChange[]> {
  const from = base ?? (await git(root, ['hash-object', '-t', 'tree', '--stdin'])).trim();
  const format = ['-z', '--raw', '--no-abbrev', '--find-renames'];
  const printed = await ('commit' in target
    ? git(root, ['diff-tree', '-r', ...format, from, target.commit, '--'])
    : git(root, ['diff-index', '--cached', ...format, from, '--'], {
        env: target.index === undefined ? {} : { GIT_INDEX_FILE: target.index },
      }));

  const fields = printed.split('\0').values();
  const changes: FileChange[] = [];
  for (const header of fields) {
    const [oldMode, newMode, before, after, letters] = header.slice(1).split(' ');
    if (letters === undefined) break;
    const status = STATUSES[letters.charAt(0)] ?? 'modified';
    const oldPath = status === 'renamed' ? (fields.next().value ?? null) : null;
    changes.push({
      path: fields.next().value ?? '',
      oldPath,
      status,
      before: (oldMode?.startsWith('100') && before) || null,
      after: (newMode?.startsWith('100') && after) || null,
    });
  }
  return changes;
}

/** By id, or by `commit:path`. A blob that this clone lacks is left out. */
export async function readBlobs(
  root: string,
  ids: (string | null)[],
  env?: Record<string, string>,
): Promise<Map<string, Buffer>> {
  const wanted = unique(ids.filter((id) => id !== null)).filter((id) => !id.includes('\n'));
  const blobs = new Map<string, Buffer>();
  if (wanted.length === 0) return blobs;
  const printed = await git(root, ['cat-file', '--batch'], {
    input: `${wanted.join('\n')}\n`,
    encoding: 'latin1',
    env,
  });
  let position = 0;
  for (const id of wanted) {
    const start = printed.indexOf('\n', position) + 1;
    const size = /^\w+ blob (\d+)\n$/.exec(printed.slice(position, start))?.[1];
    if (size !== undefined) blobs.set(id, Buffer.from(printed.slice(start, start + Number(size)), 'latin1'));
    position = size === undefined ? start : start + Number(size) + 1;
  }
  return blobs;
}
