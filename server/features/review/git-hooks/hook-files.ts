import { lstatSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Repository } from '#memory/workspace/repository';
import { CtxkitError } from '#platform/errors';
import { readBounded, statOrNull } from '#platform/files';
import { git } from '#platform/git';
import { isRunnable } from '#platform/programs';
import { relativeInside } from '#platform/repo-path';
import { GIT_HOOKS, type GitHookName } from '#shared/git-hooks';
import { LIMITS } from '#shared/limits';

export interface HookFile {
  name: GitHookName;
  /** Absolute. */
  path: string;
  /** As messages show it. */
  label: string;
  exists: boolean;
  isLink: boolean;
  /** Whether git would run it. */
  isEnabled: boolean;
  /** Byte for byte, as Latin-1. Null for a program that is not text. */
  script: string | null;
}

export interface HookFolder {
  path: string;
  /** `git`: in the git folder. `project`: in the working tree. `outside`: other repositories may use it too. */
  place: 'git' | 'project' | 'outside';
  /** Husky runs a script whatever its mode. */
  isHusky: boolean;
  files: HookFile[];
}

export function requireGit({ git: folders, root }: Repository): NonNullable<Repository['git']> {
  if (folders) return folders;
  throw new CtxkitError('invalid', `${root} is not in a git repository.`, { code: 'NOT_GIT', hint: 'Run `git init`.' });
}

export function isPresent(path: string): boolean {
  return statOrNull(dirname(path))?.isDirectory() === true && lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

async function configuredFolder(root: string): Promise<string | undefined> {
  const values = await git(root, ['config', '-z', '--type=path', '--get-all', 'core.hooksPath']);
  // The last value is the one with which ctxkit switches hooks off for its own calls to git.
  return values.split('\0').slice(0, -2).at(-1);
}

function scriptAt(path: string): string | null {
  const bytes = readBounded(path, LIMITS.sourceBytes);
  return 'code' in bytes || bytes.includes(0) ? null : bytes.toString('latin1');
}

/** Where this checkout's hooks are kept, and what is there. */
export async function readHookFolder(repository: Repository): Promise<HookFolder> {
  const { root } = repository;
  const { commonDir } = requireGit(repository);
  const called = resolve(root, (await configuredFolder(root)) ?? join(commonDir, 'hooks'));
  // Husky 9 writes `_` anew on every install. Each file there runs the one of the same name in the folder above.
  const isHusky = basename(called) === '_' && (basename(dirname(called)) === '.husky' || isPresent(join(called, 'h')));
  const folder = isHusky ? dirname(called) : called;
  const files = GIT_HOOKS.map((name): HookFile => {
    const path = join(folder, name);
    const exists = isPresent(path);
    return {
      name,
      path,
      label: relativeInside(root, path) ?? path,
      exists,
      isLink: exists && lstatSync(path).isSymbolicLink(),
      isEnabled: exists && isRunnable(join(called, name)),
      script: scriptAt(path),
    };
  });
  const isIn = (parent: string): boolean => relativeInside(parent, folder) !== null;
  return { path: folder, place: isIn(commonDir) ? 'git' : isIn(root) ? 'project' : 'outside', isHusky, files };
}
