import { join } from 'node:path';
import { filesOfSession } from '#memory/ledger/events';
import { OF_A_TEAMMATE, type Provenance } from '#memory/ledger/proposals';
import { findSession } from '#memory/ledger/sessions';
import { sourceAt } from '#memory/sources/formats';
import type { Workspace } from '#memory/workspace';
import { currentBranch, listCheckouts } from '#memory/workspace/checkouts';
import type { Repository } from '#memory/workspace/repository';
import type { CtxText } from '#memory/writer/ctx-text';
import { readMemoryFile } from '#memory/writer/target';
import { CtxkitError } from '#platform/errors';
import { statOrNull } from '#platform/files';
import { folderOf } from '#platform/repo-path';
import type { Origin } from '#shared/proposals';

type Source = Pick<Provenance, 'worktree'> & Partial<Provenance>;

/**
 * Where a change goes: to its own worktree. Once that is gone, to the one that has its branch, or else the main one.
 * A teammate's goes to the one that it is reviewed in.
 */
export function checkoutFor({ repository }: Workspace, { worktree, branch }: Source): Repository {
  if (worktree === repository.root || worktree === OF_A_TEAMMATE) return repository;
  const checkouts = listCheckouts(repository);
  return (
    checkouts.find(({ root }) => root === worktree) ??
    checkouts.find((checkout) => branch && currentBranch(checkout) === branch) ??
    checkouts[0] ??
    repository
  );
}

/** Each checkout once, in the order of the sources. */
export function checkoutsFor(workspace: Workspace, sources: Source[]): Repository[] {
  const checkouts = sources.map((source) => checkoutFor(workspace, source));
  return [...new Map(checkouts.map((checkout) => [checkout.root, checkout])).values()];
}

/** Null when the checkout is on the branch that the change was proposed on. */
export function branchNote(checkout: Repository, { branch }: Provenance): string | null {
  const current = currentBranch(checkout);
  if (branch === null || branch === current) return null;
  return `It was proposed on the branch ${branch}, but goes to ${current ?? 'a checkout that is on no branch'}.`;
}

function isGone(checkout: Repository, worktree: string): boolean {
  return checkout.root !== worktree && worktree !== OF_A_TEAMMATE;
}

/** Whether the folder that a source speaks for is there. One such as `.claude/rules` is made when it is needed. */
export function hasFolder({ root }: Repository, path: string): boolean {
  return statOrNull(join(root, sourceAt(path)?.folder ?? folderOf(path))) !== null;
}

/**
 * The file that a proposal is for. Its folder may since have moved, or be on another branch, and writing would bring
 * it back with nothing else in it. Only for a worktree that is gone is the folder made, as its branch may yet be merged.
 */
export function readProposedFile(
  workspace: Workspace,
  proposal: Provenance & { ctx_path: string },
): ReturnType<typeof readMemoryFile> {
  const { worktree, ctx_path: path } = proposal;
  const checkout = checkoutFor(workspace, proposal);
  const read = readMemoryFile(checkout, path);
  if (isGone(checkout, worktree) || hasFolder(checkout, path)) return read;
  throw new CtxkitError('conflict', `The folder ${folderOf(path)} is no longer there.`, {
    code: 'FOLDER_GONE',
    hint: 'Switch to the branch that has it, or reject this and propose it for the new folder.',
  });
}

/** For reports. Whatever is wrong with the file is told when someone tries to write it. */
export function readIfSound(checkout: Repository, path: string): CtxText | null {
  try {
    return readMemoryFile(checkout, path).file;
  } catch (error) {
    if (error instanceof CtxkitError) return null;
    throw error;
  }
}

const MOST_FILES = 20;

export function originOf(workspace: Workspace, provenance: Provenance): Origin {
  const { ledger } = workspace;
  const { session_id, branch, worktree } = provenance;
  const checkout = checkoutFor(workspace, provenance);
  const session = session_id === null ? undefined : findSession(ledger, session_id);
  return {
    session_id,
    session_title: session?.title ?? null,
    agent: session?.agent_id ?? null,
    branch,
    worktree,
    worktree_gone: isGone(checkout, worktree),
    branch_note: branchNote(checkout, provenance),
    edited_files: session ? filesOfSession(ledger, session.id, 'edited').slice(0, MOST_FILES).reverse() : [],
  };
}

export function requireVersion(subject: string, current: string, named: string | undefined): void {
  if (named === undefined || named === current) return;
  throw new CtxkitError('conflict', `${subject} has changed since it was reviewed.`, {
    code: 'STALE_VERSION',
    hint: 'Look at it again. Nothing was written.',
  });
}
