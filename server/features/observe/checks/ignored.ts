import { isListed } from '#memory/catalog/paths';
import type { Memory } from '#memory/catalog/refresh';
import { gitNow } from '#platform/git';

/** Whether git ignores a file, which need not exist. The catalog lists most of those that it does not. */
export function isGitIgnored({ catalog, repository }: Memory, path: string): boolean {
  if (!repository.git || isListed(catalog, path)) return false;
  try {
    return gitNow(repository.root, ['check-ignore', '--stdin', '-z'], `./${path}`) !== '';
  } catch {
    // Git says no by failing.
    return false;
  }
}
