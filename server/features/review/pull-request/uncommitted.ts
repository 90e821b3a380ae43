import type { Memory } from '#memory/catalog/refresh';
import { sourcePaths } from '#memory/catalog/sources';
import { gitStatus } from '#platform/git';
import type { FileChange } from '#platform/git-diff';
import { plural } from '#platform/text';

/** The diff holds commits, while facts are judged against the working tree, so a reviewer is told where the two differ. */
export async function noteOnUncommitted({ repository, catalog }: Memory, diff: FileChange[]): Promise<string[]> {
  if (diff.length === 0) return [];
  const judged = new Set([...diff.map(({ path }) => path), ...sourcePaths(catalog)]);
  const rows = (await gitStatus(repository.root, ['--untracked-files=no', '--no-renames'])).split('\0');
  const dirty = rows.map((row) => row.slice('XY '.length)).filter((path) => judged.has(path));
  if (dirty.length === 0) return [];
  return [`Facts were judged with uncommitted changes to ${plural(dirty.length, 'file')}, which the diff lacks.`];
}
