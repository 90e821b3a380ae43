import { basename, join } from 'node:path';
import { readTextOrNull, statOrNull, writeAtomically } from '#platform/files';
import { relativeInside } from '#platform/repo-path';
import type { Database } from '#platform/sqlite';
import { listCheckouts, MAIN_WORKTREE, worktreeId } from '../workspace/checkouts';
import { knownRoots, redirectKnownRepository } from '../workspace/known-repositories';
import { ensureStateFolder, repositoryAt, stateFolder, type Repository } from '../workspace/repository';
import { addFormerRoot, movedBy } from './former-roots';

// Rows name a checkout by its folder. Each checkout's own state, which moves with it and is deleted with it, keeps the
// folder that the rows know it by. When the two differ the checkout has moved, and the rows are brought up to date.

export const ROOT_FILE = 'root';

/** From the folder that rows name to the checkout that is meant. */
type Moves = Map<string, Repository>;

const ROOT_COLUMNS = [
  ['sessions', 'repo_path'],
  ['expired_sessions', 'repo_path'],
  ['proposals', 'worktree'],
  ['snapshots', 'worktree'],
];

/** The columns of JSON that hold absolute paths, and the keys that those stand under. */
const PATHS_IN_JSON: [table: string, column: string, keys: string[]][] = [
  ['journal', 'files', ['path', 'temporary']],
  ['journal', 'records', ['worktree']],
  ['conflicts', 'dispute', ['worktree']],
];

function lastRootOf(checkout: Repository): string | null {
  return readTextOrNull(join(stateFolder(checkout, 'worktree'), ROOT_FILE));
}

/** A copy of a linked worktree shares the original's state, and must not take its rows. */
function isCopy(checkout: Repository, lastRoot: string): boolean {
  return checkout.git !== null && repositoryAt(lastRoot).git?.dir === checkout.git.dir;
}

function hasNewRoot(checkout: Repository): boolean {
  const lastRoot = lastRootOf(checkout);
  return lastRoot === null || (lastRoot !== checkout.root && !isCopy(checkout, lastRoot));
}

/** Git names a worktree's record after its first folder, and writes `commondir` there only once. */
function beganAt({ git }: Repository, root: string, lastUsed: string): boolean {
  if (!git || git.dir === git.commonDir) return false;
  const created = statOrNull(join(git.dir, 'commondir'))?.mtimeMs ?? Infinity;
  const name = basename(git.dir);
  return [name, name.replace(/\d$/, '')].includes(basename(root)) && created <= Date.parse(lastUsed);
}

/**
 * For a ledger of 0.1.0, which kept no folders. A folder that no checkout has may also be a removed worktree's, or
 * come from an import, so it counts only if git or this user's list of repositories says whose it was.
 */
function movesBeforeUpgrade(ledger: Database, checkouts: Repository[]): Moves {
  const used = ledger.tuples<[string, string]>(`SELECT root, max(at) FROM (
    SELECT repo_path AS root, last_seen_at AS at FROM sessions UNION ALL SELECT worktree, created_at FROM proposals
    UNION ALL SELECT worktree, created_at FROM snapshots) GROUP BY root`);
  const lost = used.filter(([root]) => !checkouts.some((checkout) => checkout.root === root));
  const mainRoots = lost.length > 0 ? knownRoots() : [];
  return new Map(
    lost.flatMap(([root, lastUsed]): [string, Repository][] => {
      const owner = checkouts.find((checkout) =>
        mainRoots.includes(root) ? worktreeId(checkout) === MAIN_WORKTREE : beganAt(checkout, root, lastUsed),
      );
      return owner ? [[root, owner]] : [];
    }),
  );
}

function movesOf(ledger: Database, checkouts: Repository[]): Moves {
  if (checkouts.every((checkout) => lastRootOf(checkout) === null)) return movesBeforeUpgrade(ledger, checkouts);
  return new Map(
    checkouts.filter(hasNewRoot).flatMap((checkout): [string, Repository][] => {
      const lastRoot = lastRootOf(checkout);
      return lastRoot === null ? [] : [[lastRoot, checkout]];
    }),
  );
}

/** A worktree may lie inside another, so the innermost moved folder decides. */
function movedPath(moves: Moves, path: string): string {
  for (const [from, { root }] of [...moves].sort(([a], [b]) => b.length - a.length)) {
    const inside = relativeInside(from, path);
    if (inside !== null) return join(root, inside);
  }
  return path;
}

function rewriteRows(ledger: Database, moves: Moves): void {
  // All at once, since two worktrees may have swapped folders.
  const roots = JSON.stringify(Object.fromEntries([...moves].map(([from, { root }]) => [from, root])));
  for (const [table, column] of ROOT_COLUMNS) {
    ledger.run(
      `UPDATE OR IGNORE ${table} SET ${column} = moved.value FROM json_each(?) AS moved WHERE moved.key = ${column}`,
      roots,
    );
  }
  for (const [table, column, keys] of PATHS_IN_JSON) {
    const follow = (key: string, value: unknown): unknown =>
      keys.includes(key) && typeof value === 'string' ? movedPath(moves, value) : value;
    for (const [id, json] of ledger.tuples<[string, string]>(`SELECT id, ${column} FROM ${table}`))
      ledger.run(`UPDATE ${table} SET ${column} = ? WHERE id = ?`, JSON.stringify(JSON.parse(json, follow)), id);
  }
}

function noteRoots(checkouts: Repository[]): void {
  for (const checkout of checkouts.filter(hasNewRoot))
    writeAtomically(join(ensureStateFolder(checkout, 'worktree'), ROOT_FILE), checkout.root, 0o600);
}

/** Makes the rows name each checkout where it is now. When nothing has moved, it leaves the ledger alone. */
export function followMoves(ledger: Database, repository: Repository): void {
  const checkouts = listCheckouts(repository);
  if (!checkouts.some(hasNewRoot)) return;
  if (movesOf(ledger, checkouts).size > 0) {
    // Asked again under the lock, since another process may have followed them meanwhile.
    const moves = ledger.write(() => {
      const found = movesOf(ledger, checkouts);
      rewriteRows(ledger, found);
      for (const [from, checkout] of found)
        addFormerRoot(ledger, { from, worktree: worktreeId(checkout), untilMs: movedBy(from, checkout.root) });
      return found;
    });
    for (const [from, { root }] of moves) redirectKnownRepository(from, root);
  }
  noteRoots(checkouts);
}
