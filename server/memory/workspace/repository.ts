import { existsSync, lstatSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { CtxkitError } from '#platform/errors';
import { makePrivateFolder, readTextOrNull, realPath, statOrNull, writeAtomically } from '#platform/files';
import { quickHash } from '#platform/ids';
import { relativeInside } from '#platform/repo-path';
import { homePath } from './home';

/** One checkout. Worktrees of a repository share its `id` and differ in `root`. */
export interface Repository {
  id: string;
  root: string;
  git: { dir: string; commonDir: string } | null;
}

function gitFolders(root: string): Repository['git'] {
  const marker = join(root, '.git');
  const pointer = /^gitdir: (.+)$/m.exec(readTextOrNull(marker) ?? '')?.[1];
  const dir = pointer === undefined ? marker : resolve(root, pointer.trim());
  if (!existsSync(join(dir, 'HEAD'))) return null;
  const common = readTextOrNull(join(dir, 'commondir'))?.trim() ?? '.';
  return { dir: realPath(dir), commonDir: realPath(resolve(dir, common)) };
}

export function repositoryAt(root: string): Repository {
  const git = gitFolders(root);
  return { id: quickHash(git?.commonDir ?? root).slice(0, 12), root, git };
}

function foldersUpFrom(start: string): string[] {
  return dirname(start) === start ? [start] : [start, ...foldersUpFrom(dirname(start))];
}

/** The user's own `~/.ctxl` marks no project. */
function isMarkedRoot(folder: string): boolean {
  const marker = join(folder, '.ctxl');
  return existsSync(marker) && marker !== realPath(homePath()) && folder !== realPath(homedir());
}

/** The nearest git checkout. Without git: the nearest folder that has `.ctxl`, or else `start` itself. */
export function findRepository(start: string): Repository {
  const folder = realPath(resolve(start));
  if (!statOrNull(folder)?.isDirectory()) throw new CtxkitError('invalid', `${start} is not a folder.`);
  const folders = foldersUpFrom(folder);
  return repositoryAt(folders.find((candidate) => gitFolders(candidate)) ?? folders.find(isMarkedRoot) ?? folder);
}

export function repositoryName({ root, git }: Repository): string {
  if (!git) return basename(root);
  return basename(git.commonDir) === '.git' ? basename(dirname(git.commonDir)) : basename(git.commonDir, '.git');
}

/** The catalog belongs to one worktree; the ledger is shared by all, and outlives them. */
export function stateFolder({ root, git }: Repository, reach: 'worktree' | 'shared'): string {
  if (!git) return join(root, '.ctxl', 'state');
  return join(reach === 'shared' ? git.commonDir : git.dir, 'ctxkit');
}

export function ensureStateFolder(repository: Repository, reach: 'worktree' | 'shared'): string {
  const folder = stateFolder(repository, reach);
  if (!repository.git && relativeInside(repository.root, realPath(folder)) === null) {
    throw new CtxkitError('unavailable', '.ctxl links outside the project.', { code: 'OUTSIDE_REPOSITORY' });
  }
  makePrivateFolder(folder);
  const ignoreFile = join(folder, '.gitignore');
  if (!repository.git && !lstatSync(ignoreFile, { throwIfNoEntry: false })) writeAtomically(ignoreFile, '*\n');
  return folder;
}

/** A path from a caller, absolute or relative to `folder`, as a repository path. Null when it is outside. */
export function pathInRepository({ root }: Repository, written: string, folder = ''): string | null {
  const slashed = written.replace(/\r?\n$/, '').replaceAll('\\', '/');
  if (/^[a-z][a-z0-9+.-]*:\/\//i.test(slashed) || slashed.includes('\0')) return null;
  const absolute = resolve(root, folder, slashed);
  return relativeInside(root, absolute) ?? (isAbsolute(slashed) ? relativeInside(root, realPath(absolute)) : null);
}

export function requirePathInRepository(repository: Repository, written: string, folder = ''): string {
  const path = pathInRepository(repository, written, folder);
  if (path !== null) return path;
  throw new CtxkitError('invalid', `${written} is outside the repository.`, {
    code: 'OUTSIDE_REPOSITORY',
    hint: `Give a path inside ${repository.root}.`,
  });
}
