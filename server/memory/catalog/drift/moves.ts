import { groupBy } from '#platform/collections';
import { statOrNull } from '#platform/files';
import { git } from '#platform/git';
import type { PathPattern } from '#platform/path-pattern';
import { folderOf, isWithin, lineageOf } from '#platform/repo-path';
import type { Database } from '#platform/sqlite';
import { requireSmall, type Deadline } from '../deadline';
import { isLeftOut, lastName } from '../paths';
import { unstagedMoves, type Move } from './unstaged';

/** The `commit_id` of what has gone since HEAD. */
export const UNCOMMITTED = '';

const DEPARTURES = ['--name-status', '--diff-filter=DR', '--no-ext-diff', '--no-textconv', '-z'];

function parseMoves(fields: string[]): Move[] {
  const moves: Move[] = [];
  for (let index = 0; index + 1 < fields.length; index++) {
    const isRename = fields[index]?.trim().startsWith('R');
    moves.push([fields[++index] ?? '', isRename ? (fields[++index] ?? null) : null]);
  }
  return moves;
}

/** Likeness is judged from the files' contents, which a partial clone may lack. Exact renames need none. */
function withRenames(root: string, command: string, args: string[], input?: string): Promise<string> {
  const run = (likeness: string): Promise<string> => git(root, [command, likeness, ...DEPARTURES, ...args], { input });
  return run('-M').catch(() => run('-M100%'));
}

/**
 * A folder went where most of its files did. One that was emptied into a folder above it has no new name. That is looked
 * up only for a folder that is no longer there.
 */
function withFolders(moves: Move[]): Map<string, string | null> {
  const votes = moves.flatMap(([path, newPath]) =>
    lineageOf(folderOf(path))
      .slice(0, -1)
      .map((folder): Move => {
        const rest = path.slice(folder.length);
        const newFolder = newPath?.endsWith(rest) ? newPath.slice(0, -rest.length) : '';
        return [`${folder}/`, isWithin(folder, newFolder) ? null : `${newFolder}/`];
      }),
  );
  const folders = [...groupBy(votes, ([folder]) => folder)].map(([folder, all]): Move => {
    const most = [...groupBy(all, ([, newFolder]) => newFolder)].find(
      ([newFolder, alike]) => newFolder !== null && alike.length * 2 >= all.length,
    );
    return [folder, most?.[0] ?? null];
  });
  return new Map([...moves, ...folders]);
}

async function committedMoves(root: string, ids: string[]): Promise<Map<string, Move[]>> {
  const moves = new Map<string, Move[]>(ids.map((id) => [id, []]));
  if (ids.length === 0) return moves;
  const args = ['--stdin', '--no-walk=unsorted', '--format=%x01%H'];
  for (const record of (await withRenames(root, 'log', args, `${ids.join('\n')}\n`)).split('\u0001')) {
    const [id = '', ...fields] = record.split('\0');
    if (moves.has(id)) moves.set(id, parseMoves(fields));
  }
  return moves;
}

async function uncommittedMoves(root: string, head: string | null, neverRead: PathPattern[]): Promise<Move[]> {
  const [staged, unstaged] = await Promise.all([
    head ? withRenames(root, 'diff-index', ['--cached', head]) : '',
    unstagedMoves(root, neverRead),
  ]);
  return [...unstaged, ...parseMoves(staged.split('\0'))];
}

/** Records the deletions and renames of the indexed commits, reading only the new ones, and those since HEAD. */
export async function syncMoves(
  catalog: Database,
  root: string,
  head: string | null,
  neverRead: PathPattern[],
  deadline: Deadline,
): Promise<void> {
  const unread = catalog.column<string>('SELECT id FROM commits WHERE id NOT IN (SELECT commit_id FROM moves)');
  requireSmall(deadline, 'commits', () => unread.length);
  const [byCommit, uncommitted] = await Promise.all([
    committedMoves(root, unread),
    uncommittedMoves(root, head, neverRead),
  ]);
  catalog.write(() => {
    catalog.run('DELETE FROM moves WHERE commit_id NOT IN (SELECT id FROM commits)');
    for (const [commit, moves] of byCommit.set(UNCOMMITTED, uncommitted)) {
      // The empty path marks a commit as read.
      for (const [path, newPath] of withFolders(moves).set('', null)) {
        catalog.insert('moves', { commit_id: commit, path, name: lastName(path), new_path: newPath }, true);
      }
    }
  });
}

export interface StoredMove {
  path: string;
  new_path: string | null;
  commit_id: string;
}

export function latestMove(catalog: Database, path: string): StoredMove | undefined {
  const sql = `SELECT path, new_path, commit_id FROM moves LEFT JOIN commits ON id = commit_id
    WHERE name = ? AND path IN (?, ?) AND path != '' ORDER BY coalesce(age, -1) LIMIT 1`;
  return catalog.get<StoredMove>(sql, lastName(path), path, `${path}/`);
}

/** What became of a path that git once had. Null when it is still there, or when git never had it. */
export function fateOf(catalog: Database, root: string, path: string): { path: string; newPath: string | null } | null {
  const first = latestMove(catalog, path);
  const isThere = (each: string): boolean => statOrNull(`${root}/${each}`) !== null || isLeftOut(catalog, each);
  if (!first || isThere(first.path)) return null;
  const seen = new Set<string>();
  let next = first.new_path;
  while (next !== null && !isThere(next)) {
    seen.add(next);
    next = latestMove(catalog, next)?.new_path ?? null;
    if (next !== null && seen.has(next)) next = null;
  }
  return { path: first.path, newPath: next };
}

/** The paths that were renamed to this one. */
export function formerNames(catalog: Database, path: string): string[] {
  return catalog.column<string>('SELECT DISTINCT path FROM moves WHERE new_path = ? ORDER BY path', path);
}

/** Those of the paths that git ignores. Such a file may rightly be absent. */
export async function ignoredAmong(root: string, paths: string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const input = paths.map((path) => `./${path}\0`).join('');
  // It exits 1 when none is ignored.
  const output = await git(root, ['check-ignore', '--no-index', '--stdin', '-z'], { input }).catch(() => '');
  return new Set(output.split('\0').map((path) => path.slice('./'.length)));
}
