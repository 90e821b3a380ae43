import { extname } from 'node:path';
import { likeness } from '#platform/collections';
import { readInside } from '#platform/files';
import { git } from '#platform/git';
import { readBlobs } from '#platform/git-diff';
import { matchesAny, type PathPattern } from '#platform/path-pattern';
import { nameOf } from '#platform/repo-path';
import { DRIFT_LIMITS } from '#shared/limits/drift';
import { isNeverRead } from '../../private-files';

/** A path that went away, and where to. A folder ends in a slash. */
export type Move = [path: string, newPath: string | null];

/** The share of lines that two files must have in common, as in git's own rename detection. */
const LEAST_LIKENESS = 0.5;

function linesOf(text: string): Set<string> {
  return new Set(text.split('\n').flatMap((line) => (/\w/.test(line) ? [line.trim()] : [])));
}

async function untrackedLike(
  root: string,
  paths: string[],
  neverRead: PathPattern[],
): Promise<Map<string, Set<string>>> {
  const kinds = new Set(paths.map((path) => extname(path)));
  const listed = (await git(root, ['ls-files', '--others', '--exclude-standard', '-z'])).split('\0');
  const candidates = listed.filter(
    (path) => path !== '' && kinds.has(extname(path)) && !isNeverRead(root, neverRead, path),
  );
  return new Map(
    candidates.slice(0, DRIFT_LIMITS.unstagedFiles).map((path) => {
      const bytes = readInside(root, path, DRIFT_LIMITS.unstagedFileBytes);
      return [path, linesOf('code' in bytes ? '' : bytes.toString())];
    }),
  );
}

/**
 * Files that are in git's index and not on disk. Agents move files with plain `mv`, which git sees as a deletion, so
 * each is compared with the untracked files. Git's own comparison would run the repository's filters.
 */
export async function unstagedMoves(root: string, neverRead: PathPattern[]): Promise<Move[]> {
  // `--stage` lists every file in the index. `-t` tags the deleted ones with R.
  const listed = await git(root, ['ls-files', '--deleted', '--stage', '-t', '-z']);
  const entries = [...listed.matchAll(/(?<=^|\0)R \d+ (\w+) \d\t([^\0]+)/g)];
  const deleted = entries.map(([, blob = '', path = '']) => ({ blob, path }));
  const compared = deleted.filter(({ path }) => !matchesAny(neverRead, path)).slice(0, DRIFT_LIMITS.unstagedFiles);
  if (compared.length === 0) return deleted.map(({ path }) => [path, null]);
  const untracked = await untrackedLike(
    root,
    compared.map(({ path }) => path),
    neverRead,
  );
  const texts = await readBlobs(root, untracked.size > 0 ? compared.map(({ blob }) => blob) : []);
  const pairs = compared.flatMap(({ blob, path }) => {
    const lines = linesOf(texts.get(blob)?.toString() ?? '');
    return [...untracked]
      .map(([newPath, newLines]) => ({ path, newPath, share: likeness(lines, newLines) }))
      .filter(({ share }) => share >= LEAST_LIKENESS);
  });
  const keepsName = ({ path, newPath }: (typeof pairs)[number]): number => Number(nameOf(path) === nameOf(newPath));
  const moved = new Map<string, string>();
  for (const { path, newPath } of pairs.toSorted((a, b) => b.share - a.share || keepsName(b) - keepsName(a))) {
    if (!moved.has(path) && untracked.delete(newPath)) moved.set(path, newPath);
  }
  return deleted.map(({ path }) => [path, moved.get(path) ?? null]);
}
