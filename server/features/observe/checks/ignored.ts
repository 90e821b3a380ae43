import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isListed } from '#memory/catalog/paths';
import type { Memory } from '#memory/catalog/refresh';
import { gitNow } from '#platform/git';
import { isWithin, lineageOf } from '#platform/repo-path';

/**
 * Whether no commit here can hold a file, which need not exist: git ignores it, or it is another clone's.
 * The catalog lists most of those that one can.
 */
export function isGitIgnored({ catalog, repository }: Memory, path: string): boolean {
  if (!repository.git || isListed(catalog, path)) return false;
  const isClone = (folder: string): boolean => folder !== '' && existsSync(join(repository.root, folder, '.git'));
  if (isWithin(path, '.git') || lineageOf(path).some(isClone)) return true;
  try {
    return gitNow(repository.root, ['check-ignore', '--stdin', '-z'], `./${path}`) !== '';
  } catch {
    // Git says no by failing.
    return false;
  }
}
