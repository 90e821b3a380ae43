import { basename, dirname, join, resolve } from 'node:path';
import { isUnchanged, listOrEmpty, readTextOrNull, realPath, signatureOf } from '#platform/files';
import { git, gitNow } from '#platform/git';
import type { Worktree } from '#shared/server';
import { repositoryAt, type Repository } from './repository';

// Read from git's files: starting git would cost more than the rest of a pack.

const COMMIT = /^[0-9a-f]{40,64}$/;

function headFile(repository: Repository): string {
  return (repository.git && readTextOrNull(join(repository.git.dir, 'HEAD'))?.trim()) ?? '';
}

/** By git's folder. Each change to a ref rewrites the list of tables. */
const askedHeads = new Map<string, { signature: string; head: string }>();

/** A reftable repository keeps HEAD in a binary table, and leaves a stand-in in the file. */
function headInTable({ root }: Repository, dir: string): string {
  const [signature, known] = [signatureOf(join(dir, 'reftable/tables.list')), askedHeads.get(dir)];
  if (known && isUnchanged(known.signature, signature)) return known.head;
  let head = '';
  try {
    head = `ref: ${gitNow(root, ['symbolic-ref', '--quiet', 'HEAD']).trim()}`;
  } catch {
    // HEAD is detached, or this git is too old to read the table.
  }
  askedHeads.set(dir, { signature, head });
  return head;
}

export function currentBranch(repository: Repository): string | null {
  const written = headFile(repository);
  const head =
    repository.git && written === 'ref: refs/heads/.invalid' ? headInTable(repository, repository.git.dir) : written;
  return /^ref: refs\/heads\/(.+)$/.exec(head)?.[1] ?? null;
}

/** Where `git gc` leaves a branch. */
function packedRef(commonDir: string, ref: string): string {
  const lines = readTextOrNull(join(commonDir, 'packed-refs')) ?? '';
  const end = lines.indexOf(` ${ref}\n`);
  return end === -1 ? '' : lines.slice(lines.lastIndexOf('\n', end) + 1, end);
}

/** Null without git, and before the first commit. */
export async function headCommit(repository: Repository): Promise<string | null> {
  if (!repository.git) return null;
  const head = headFile(repository);
  if (COMMIT.test(head)) return head;
  const [{ commonDir }, ref] = [repository.git, head.replace(/^ref: /, '')];
  const saved = readTextOrNull(join(commonDir, ref))?.trim() ?? packedRef(commonDir, ref);
  if (COMMIT.test(saved)) return saved;
  const asked = await git(repository.root, ['rev-parse', '--verify', '--quiet', 'HEAD']).catch(() => '');
  return asked.trim() || null;
}

export const MAIN_WORKTREE = 'main';

export function worktreeId({ git: folders }: Repository): string {
  return !folders || folders.dir === folders.commonDir ? MAIN_WORKTREE : `worktrees/${basename(folders.dir)}`;
}

/** Every checkout of the repository that is still on disk, the main one first. */
export function listCheckouts(repository: Repository): Repository[] {
  if (!repository.git) return [repository];
  const { commonDir } = repository.git;
  const linked = listOrEmpty(join(commonDir, 'worktrees')).flatMap((name) => {
    // Git's record of a worktree that was moved by hand is out of date until `git worktree repair`.
    if (worktreeId(repository) === `worktrees/${name}`) return [repository.root];
    const pointer = readTextOrNull(join(commonDir, 'worktrees', name, 'gitdir'))?.trim();
    return pointer ? [realPath(dirname(resolve(commonDir, 'worktrees', name, pointer)))] : [];
  });
  const main = worktreeId(repository) === MAIN_WORKTREE ? repository.root : dirname(commonDir);
  return [main, ...linked].map(repositoryAt).filter(({ id }) => id === repository.id);
}

export function describeCheckout(checkout: Repository): Worktree {
  return { id: worktreeId(checkout), path: checkout.root, branch: currentBranch(checkout) };
}
