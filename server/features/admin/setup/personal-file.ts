import { join, relative } from 'node:path';
import type { Repository } from '#memory/workspace/repository';
import { openFile, type FileEdit } from '#platform/file-edits';
import { askGit } from '#platform/git';

/** The edits that keep a file out of every commit. Null for one that is in git already, and so is not personal. */
export async function keptFromGit({ root, git }: Repository, path: string): Promise<FileEdit[] | null> {
  if (!git) return [];
  if ((await askGit(root, ['ls-files', '--', path])) !== '') return null;
  const excludes = join(git.commonDir, 'info', 'exclude');
  const file = openFile(excludes, relative(root, excludes));
  if (file.text?.split(/\r?\n/).includes(`/${path}`)) return [{ file, text: file.text }];
  if (await askGit(root, ['check-ignore', '--', path])) return [];
  return [{ file, text: `${file.text?.replace(/[^\n]$/, '$&\n') ?? ''}/${path}\n` }];
}
