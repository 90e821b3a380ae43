import { isAbsolute, join } from 'node:path';
import { listCheckouts } from '#memory/workspace/checkouts';
import { projectOf, type Project } from '#memory/workspace/project';
import { findRepository, type Repository } from '#memory/workspace/repository';
import { memoized } from '#platform/collections';
import { realPath, statOrNull } from '#platform/files';
import { nameOf, relativeInside } from '#platform/repo-path';
import { pathAfter, type Move } from './moved';

/** Where hosts and people put a worktree inside the repository. Once it is removed, only its place says what it was. */
const WORKTREE = /^((?:\.[^/]+\/worktrees|\.?worktrees)\/[^/]+)(?:\/|$)/;
const MOST_REMEMBERED = 20_000;

/** The project as past sessions knew it. It remembers what it finds on the disk, since they name the same paths often. */
export function pastProject(repository: Repository): Project {
  const project = projectOf(repository);
  const isGone = memoized((folder) => statOrNull(join(repository.root, folder)) === null);
  const locate = memoized((both) => {
    const split = both.indexOf('\0');
    const path = project.locate(both.slice(split + 1), both.slice(0, split));
    const [start, worktree] = WORKTREE.exec(path ?? '') ?? [];
    return start && worktree && isGone(worktree) ? (path?.slice(start.length) ?? null) : path;
  }, MOST_REMEMBERED);
  const worktreeOf = memoized((path) => {
    const [, worktree] = WORKTREE.exec(relativeInside(repository.root, path) ?? '') ?? [];
    return worktree && isGone(worktree) ? `worktrees/${nameOf(worktree)}` : project.worktreeOf(path);
  }, MOST_REMEMBERED);
  return { ...project, worktreeOf, locate: (written, folder = '') => locate(`${folder}\0${written}`) };
}

/** The project for a session whose paths are from before a move. */
export function projectBefore(move: Move, project: Project): Project {
  // A checkout may have moved into its own old folder, and a path that has been brought up to date is left so.
  const isNested = relativeInside(move.from, move.to) !== null;
  const now = memoized(
    (path) =>
      !isAbsolute(path) || (isNested && relativeInside(move.to, path) !== null) ? path : pathAfter(move, path),
    MOST_REMEMBERED,
  );
  return {
    ...project,
    locate: (written, folder = '') => project.locate(now(written), now(folder)),
    checkoutOf: (path) => project.checkoutOf(now(path)),
    worktreeOf: (path) => project.worktreeOf(now(path)),
  };
}

/** The innermost first. */
export function rootsOf(repository: Repository): string[] {
  return listCheckouts(repository)
    .map(({ root }) => root)
    .sort((a, b) => b.length - a.length);
}

/** The checkout in which a session began. Null for another repository's, even one that lies inside this. */
export function checkoutOf(repository: Repository, roots: string[], cwd: string): string | null {
  const folder = realPath(cwd);
  const root = roots.find((each) => relativeInside(each, folder) !== null);
  const nearest = root !== undefined && statOrNull(folder)?.isDirectory() ? findRepository(folder) : null;
  return root === undefined || (nearest?.git && nearest.id !== repository.id) ? null : root;
}
