import type { Tracker } from '#memory/trackers/tracker';
import { requirePathInRepository } from '#memory/workspace/repository';
import { compareText, unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { askGit, git, gitStatus, requireTrust } from '#platform/git';
import { isWithin } from '#platform/repo-path';
import { sanitize } from '#platform/secrets';
import type { WorkPackInput } from '#shared/work-packs';

function separated(output: string): string[] {
  return output.split('\0').filter((entry) => entry !== '');
}

async function committedSince(root: string, named: string | true): Promise<string[]> {
  await requireTrust(root);
  if (named === true && (await askGit(root, ['rev-parse', '--verify', '--quiet', 'HEAD'])) === null) return [];
  const base =
    named === true ? ((await askGit(root, ['symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD'])) ?? 'main') : named;
  const fork = await askGit(root, ['merge-base', '--end-of-options', base, 'HEAD']);
  if (fork !== null)
    return separated(await git(root, ['diff-tree', '-r', '-z', '--name-only', '--no-renames', fork, 'HEAD']));
  throw new CtxkitError('invalid', `The base ${sanitize(base, 200)} is unknown, or shares no history with HEAD.`, {
    code: 'UNKNOWN_BASE',
    hint: 'Fetch the default branch, or name a base that exists, as in --changed origin/main.',
  });
}

async function uncommitted(root: string): Promise<string[]> {
  const entries = separated(await gitStatus(root, ['--no-renames', '--untracked-files=all']));
  return entries.map((entry) => entry.slice('XY '.length).replace(/\/$/, ''));
}

/** The paths to focus on, or null without file focus. A rename counts under both of its names. */
export async function workingSetOf(
  { repository, root }: Tracker,
  { changed = false, files }: WorkPackInput,
): Promise<string[] | null> {
  if (changed === false && files.length === 0) return null;
  if (!repository.git) {
    throw new CtxkitError('invalid', '--changed and --files need a git repository.', {
      code: 'NOT_A_REPOSITORY',
      hint: 'Select items with --id, --status, --type or --tag instead.',
    });
  }
  const given = files.map((written) => requirePathInRepository(repository, written));
  if (given.includes('')) throw new CtxkitError('invalid', '--files needs the path of a file, not the root.');
  const found =
    changed === false
      ? []
      : await Promise.all([committedSince(repository.root, changed), uncommitted(repository.root)]);
  return unique([...given, ...found.flat().filter((path) => !isWithin(path, root))]).sort(compareText);
}
