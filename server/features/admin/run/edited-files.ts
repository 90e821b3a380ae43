import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { editsSince, type SeenEdit } from '#memory/ledger/events';
import { listRepository } from '#memory/sources/listing';
import type { Workspace } from '#memory/workspace';
import { MAIN_WORKTREE, worktreeId } from '#memory/workspace/checkouts';
import type { Repository } from '#memory/workspace/repository';
import { unique } from '#platform/collections';

export type Snapshot = Map<string, string>;

function markOf(path: string): string {
  try {
    const { size, mtimeNs, ino } = lstatSync(path, { bigint: true });
    return `${size}:${mtimeNs}:${ino}`;
  } catch {
    return '';
  }
}

/**
 * Every file that git does not ignore. `git status` would miss a commit made meanwhile and a second edit to a file
 * that was already changed, and it may run the repository's filters.
 */
export async function takeSnapshot(repository: Repository): Promise<Snapshot> {
  const { paths } = await listRepository(repository);
  const files = paths.filter((path) => !path.endsWith('/'));
  return new Map(files.map((path) => [path, markOf(join(repository.root, path))]));
}

/** Written, made or deleted in between. */
export function changedFiles(before: Snapshot, after: Snapshot): string[] {
  return unique([...before.keys(), ...after.keys()])
    .filter((path) => before.get(path) !== after.get(path))
    .sort();
}

export interface Running {
  session: string;
  command: string[];
  startedAt: string;
}

/** The files in this checkout that other sessions are known to have edited while a command ran. */
export function editedByOthers(
  { ledger, repository }: Workspace,
  { session, command, startedAt }: Running,
): Set<string> {
  // A host that the command started records its edits under a session of its own.
  const words = new Set(command.join(' ').split(/[^\w-]+/));
  const isOwn = (edit: SeenEdit): boolean =>
    edit.session === session || (edit.sessionStart >= startedAt && words.has(edit.agent ?? ''));
  const here = editsSince(ledger, startedAt).filter(
    ({ worktree }) => (worktree ?? MAIN_WORKTREE) === worktreeId(repository),
  );
  return new Set(here.filter((edit) => !isOwn(edit)).map(({ path }) => path));
}
