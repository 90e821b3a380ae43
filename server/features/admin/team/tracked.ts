import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import type { Memory } from '#memory/catalog/refresh';
import { readLedgerMeta, writeLedgerMeta } from '#memory/ledger/meta';
import { isPrivatePath } from '#memory/private-files';
import { headCommit, listCheckouts } from '#memory/workspace/checkouts';
import type { Repository } from '#memory/workspace/repository';
import { git } from '#platform/git';
import type { Database } from '#platform/sqlite';

export function isOnDisk(checkouts: Repository[], path: string): boolean {
  try {
    return checkouts.some(({ root }) => lstatSync(join(root, path), { throwIfNoEntry: false }));
  } catch {
    return true;
  }
}

/** Those of these paths that some branch has had. A search of all history is slow, so its answer is kept. */
async function onceCommitted(ledger: Database, repository: Repository, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const question = JSON.stringify([paths, await headCommit(repository)]);
  const known = readLedgerMeta<{ question: string; answer: string[] }>(ledger, 'once_committed');
  if (known?.question === question) return known.answer;
  const args = ['log', '--branches', '--remotes', '--format=', '--name-only', '--no-renames', '-z', '--stdin'];
  const input = `--\n${paths.map((path) => `:(literal)${path}\n`).join('')}`;
  const named = new Set((await git(repository.root, args, { input })).split('\0'));
  const answer = paths.filter((path) => named.has(path));
  writeLedgerMeta(ledger, 'once_committed', { question, answer });
  return answer;
}

/** In any worktree. */
export async function trackedFiles(repository: Repository): Promise<Set<string>> {
  const listed = await Promise.all(listCheckouts(repository).map(({ root }) => git(root, ['ls-files', '-z'])));
  return new Set(listed.flatMap((files) => files.split('\0')));
}

/**
 * Those of these sources that the team has too: git tracks them in some worktree, or they are gone from the disk and were
 * once committed. Nothing about any other source is shared.
 */
export async function teamSources(ledger: Database, memory: Memory, paths: string[]): Promise<Set<string>> {
  const checkouts = listCheckouts(memory.repository);
  const tracked = await trackedFiles(memory.repository);
  const open = paths.filter((path) => path !== '' && !isPrivatePath(memory.survey, path)).sort();
  const isInside = (path: string): boolean => !/^[/~]|(^|\/)\.\.(\/|$)|[\n:]/.test(path);
  const gone = open.filter((path) => !tracked.has(path) && isInside(path) && !isOnDisk(checkouts, path));
  const committed = await onceCommitted(ledger, memory.repository, gone);
  return new Set([...open.filter((path) => tracked.has(path)), ...committed]);
}
