import type { Repository } from '#memory/workspace/repository';
import { askGit } from '#platform/git';

/** The commits with no parent, by which clones of one repository know each other. A shallow clone cannot tell. */
export async function firstCommits({ root, git }: Repository): Promise<string[]> {
  if (!git || (await askGit(root, ['rev-parse', '--is-shallow-repository'])) !== 'false') return [];
  const listed = await askGit(root, ['rev-list', '--max-parents=0', 'HEAD', '--branches', '--remotes', '--']);
  return listed ? listed.split('\n') : [];
}
