import { join } from 'node:path';
import { unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { statOrNull } from '#platform/files';
import { gitNow } from '#platform/git';
import { recentRevisionFiles } from '../sources/ctx/archive';
import type { Repository } from '../workspace/repository';

// When a folder is renamed, the files of its revisions stay under the old name. Git tells which `.ctx` they belong to.

/** The paths of a `.ctx`: its own, and then those that it has left. */
export type PathsOf = (path: string) => string[];

/** Newest first, those that are only staged included. */
function renamesIn(root: string): { from: string; to: string }[] {
  const options = ['-z', '--name-status', '--find-renames', '--diff-filter=R', '--no-ext-diff', '--', ':(glob)**/.ctx'];
  try {
    const printed = gitNow(root, ['diff', '--cached', ...options]) + gitNow(root, ['log', '--format=', ...options]);
    return [...printed.matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g)].map(([, from = '', to = '']) => ({ from, to }));
  } catch (error) {
    if (error instanceof CtxkitError) return [];
    throw error;
  }
}

export function pathsIn({ root, git }: Repository): PathsOf {
  const isGone = (path: string): boolean => statOrNull(join(root, path)) === null;
  // Git's whole log is read, so it is asked only where some revisions have lost their `.ctx`.
  const renames = git && [...recentRevisionFiles(root, () => {}).keys()].some(isGone) ? renamesIn(root) : [];
  return (path) => {
    const paths = renames.reduce((known, { from, to }) => (to === known.at(-1) ? [...known, from] : known), [path]);
    return unique([path, ...paths.filter(isGone)]);
  };
}
