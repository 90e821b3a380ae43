import { join } from 'node:path';
import type { Head, Stamp } from '#hosts/transcripts/reader';
import { formerRoots } from '#memory/ledger/former-roots';
import type { Workspace } from '#memory/workspace';
import { listCheckouts, worktreeId } from '#memory/workspace/checkouts';
import type { Repository } from '#memory/workspace/repository';
import { listOrEmpty, realPath, statOrNull } from '#platform/files';
import { gitNow } from '#platform/git';
import { relativeInside } from '#platform/repo-path';
import { readMoves } from './reflog';

// A folder that a checkout has left holds its sessions only for a time. Before and after, it may hold another project's.

export interface Move {
  from: string;
  /** Where that checkout is now. */
  to: string;
  /** The time in which its sessions ran. */
  sinceMs: number;
  untilMs: number;
  /** When the project that is there now was made. */
  takenMs: number;
}

/** When this clone was made. Git writes `description` once, and a move to another disk keeps that time. */
export function bornAt({ git }: Repository): number {
  if (!git) return 0;
  const [first] = readMoves(git.commonDir, 'HEAD');
  return Math.min(statOrNull(join(git.commonDir, 'description'))?.mtimeMs ?? 0, first?.timeMs ?? Infinity);
}

/** Infinity for a folder that is gone or empty. A disk that keeps no such time gives 0, which lets no session in. */
export function takenAt(folder: string): number {
  const stats = statOrNull(join(folder, '.git')) ?? (listOrEmpty(folder).length > 0 ? statOrNull(folder) : null);
  return stats?.birthtimeMs ?? Infinity;
}

/** When the project was begun, in whichever clone. It is 0 where git cannot tell. */
export function firstCommitAt({ root, git }: Repository): number {
  if (!git || statOrNull(join(git.commonDir, 'shallow'))) return 0;
  try {
    const times = gitNow(root, ['log', '--max-parents=0', '--format=%at', 'HEAD', '--']).trim().split('\n');
    return 1000 * Math.min(...times.map(Number));
  } catch {
    return 0;
  }
}

/** The innermost first. */
export function movesOf({ ledger, repository }: Workspace): Move[] {
  return formerRoots(ledger)
    .map(({ from, worktree, untilMs }) => {
      const { root: to } = listCheckouts(repository).find((each) => worktreeId(each) === worktree) ?? repository;
      // A project that has moved into a folder of its old one leaves that standing.
      const takenMs = relativeInside(from, to) !== null && !statOrNull(join(from, '.git')) ? Infinity : takenAt(from);
      return { from, to, sinceMs: bornAt(repository), untilMs, takenMs };
    })
    .filter(({ from, to }) => from !== to)
    .sort((a, b) => b.from.length - a.from.length);
}

/** The move that a session came before, if it ran in a folder that was then this repository's. */
export function moveAfter(moves: Move[], { cwd, startedAt, changedMs }: Head & Stamp): Move | undefined {
  const startedMs = Math.min(Date.parse(startedAt), changedMs);
  return moves.find(
    ({ from, sinceMs, untilMs, takenMs }) =>
      cwd !== null &&
      relativeInside(from, realPath(cwd)) !== null &&
      changedMs >= sinceMs &&
      changedMs < takenMs &&
      startedMs <= untilMs,
  );
}

/** Where an absolute path from before the move leads now. */
export function pathAfter({ from, to }: Move, path: string): string {
  const inside = relativeInside(from, path) ?? relativeInside(from, realPath(path));
  return inside === null ? path : join(to, inside);
}
