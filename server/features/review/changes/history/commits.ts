import type { Repository } from '#memory/workspace/repository';
import { askGit } from '#platform/git';
import { sanitize } from '#platform/secrets';
import type { Revision } from '#shared/history';

const MOST_FILES = 200;

/** The latest commits that wrote these files, in the shape of revisions. They have no number, and so have 0. */
export async function commitsOf({ root, git }: Repository, paths: string[], limit: number): Promise<Revision[]> {
  const named = paths.slice(0, MOST_FILES);
  if (!git || named.length === 0) return [];
  const options = ['-z', '--name-only', '--no-renames', '--diff-filter=d', '--format=%x00%H%n%cI%n%aN%n%s'];
  const log = ['log', ...options, `--max-count=${limit}`, '--', ...named.map((path) => `:(literal)${path}`)];
  const commits = `\0${(await askGit(root, log)) ?? ''}`.split('\0\0').flatMap((record) => {
    const [header = '', ...files] = record.split('\0');
    const [hash = '', time = '', author = '', subject = ''] = header.split('\n');
    return named
      .filter((path) => files.includes(path) || files[0] === `\n${path}`)
      .map((path): Revision => ({
        id: hash.slice(0, 12),
        ctx_path: path,
        version: 0,
        timestamp: new Date(time).toJSON() ?? '',
        author: sanitize(author, 100),
        session_id: null,
        reason: sanitize(subject, 200) || null,
        proposal_id: null,
        conflict_id: null,
        changes: [],
      }));
  });
  return commits.slice(0, limit);
}
