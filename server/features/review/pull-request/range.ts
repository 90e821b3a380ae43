import { currentBranch, headCommit } from '#memory/workspace/checkouts';
import type { Repository } from '#memory/workspace/repository';
import { CtxkitError } from '#platform/errors';
import { askGit, requireTrust } from '#platform/git';
import { diffFiles, type FileChange } from '#platform/git-diff';
import { PULL_REQUEST_LIMITS } from '#shared/limits/pull-request';
import { readCommits, type Commit } from '../git-hooks/commit';
import { requireGit } from '../git-hooks/hook-files';

/** What HEAD would bring to its base. */
export interface Range {
  head: string;
  base: string;
  /** The base as a local branch would be called. */
  baseBranch: string;
  /** Null on a detached HEAD, and on the base itself. */
  ownBranch: string | null;
  /** What teammates may call it. On a detached HEAD, as in CI, these are the remote's branches that end there. */
  names: string[];
  /** No work on the branch is older. */
  since: string;
  /** Oldest first. */
  commits: Commit[];
  commitIds: Set<string>;
  files: FileChange[];
  notes: string[];
}

const USUAL_BASES = ['main', 'master', 'trunk', 'develop'].flatMap((name) => [`origin/${name}`, name]);
const REMOTE_HEAD = 'refs/remotes/origin/HEAD';
const FETCH = 'In a shallow or single-branch clone, fetch it first; in GitHub Actions, set `fetch-depth: 0`.';

function commitNamed(root: string, name: string): Promise<string | null> {
  return askGit(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`]);
}

async function usualBase(root: string): Promise<string | undefined> {
  const refs = USUAL_BASES.map((name) => `refs/${name.includes('/') ? 'remotes' : 'heads'}/${name}`);
  const listed = await askGit(root, ['for-each-ref', '--format=%(refname) %(symref:short)', REMOTE_HEAD, ...refs]);
  const targets = new Map([...(listed ?? '').matchAll(/^(\S+) ?(.*)$/gm)].map(([, ref, target]) => [ref, target]));
  return targets.get(REMOTE_HEAD) || USUAL_BASES[refs.findIndex((ref) => targets.has(ref))];
}

/** Sessions are matched to the branch that is checked out, so a range can end nowhere else. */
async function startOf(root: string, written: string, head: string): Promise<string> {
  const [base = '', end = ''] = written.split(/\.{2,3}/);
  if (end === '' || (await commitNamed(root, end)) === head) return base;
  throw new CtxkitError('invalid', `The range ${written} does not end at HEAD.`, { hint: `Check out ${end} first.` });
}

async function forkPoint(root: string, base: string, head: string): Promise<string> {
  const tip = await commitNamed(root, base);
  if (tip === null) {
    const hint = (await commitNamed(root, `origin/${base}`)) ? `Did you mean \`origin/${base}\`?` : FETCH;
    throw new CtxkitError('not_found', `There is no branch or commit ${base}.`, { code: 'UNKNOWN_BASE', hint });
  }
  const fork = await askGit(root, ['merge-base', tip, head]);
  if (fork) return fork;
  throw new CtxkitError('invalid', `${base} and HEAD have no commit in common.`, {
    code: 'NO_MERGE_BASE',
    hint: FETCH,
  });
}

/** A rebase moves the fork forward, and the reflog remembers when the branch was made. */
async function startTime(root: string, fork: string, branch: string | null): Promise<string> {
  const [forked, reflog] = await Promise.all([
    askGit(root, ['log', '-1', '--format=%ct', fork, '--']),
    branch && askGit(root, ['log', '--walk-reflogs', '--date=unix', '--format=%gd', `refs/heads/${branch}`, '--']),
  ]);
  const made = /\{(\d+)\}$/.exec(reflog ?? '')?.[1] ?? Infinity;
  return new Date(Math.min(Number(forked), Number(made)) * 1000).toISOString();
}

/** A pull request is often checked out as a merge of its branch into the base. */
async function remoteBranchesAt(root: string): Promise<string[]> {
  const ends = ['HEAD', ...((await commitNamed(root, 'HEAD^2')) ? ['HEAD^2'] : [])].map((end) => `--points-at=${end}`);
  const listed = await askGit(root, ['for-each-ref', '--format=%(refname:lstrip=3)', ...ends, 'refs/remotes']);
  return (listed ?? '').split('\n').filter(Boolean);
}

/** Returns the reason, where no base was given and there is none to compare with. */
export async function readRange(repository: Repository, written: string | undefined): Promise<Range | string> {
  const { root } = repository;
  if (written !== undefined) requireGit(repository);
  if (!repository.git) return 'This folder is not in a git repository, so there is no diff.';
  await requireTrust(root);
  const [head, branch] = [await headCommit(repository), currentBranch(repository)];
  if (head === null) return 'There is no commit yet, so there is no diff.';
  const base = written === undefined ? await usualBase(root) : await startOf(root, written, head);
  if (base === undefined) return 'No branch is called main, master, trunk or develop. Name a base to see the diff.';

  const fork = await forkPoint(root, base, head);
  const most = PULL_REQUEST_LIMITS.pullRequestCommits;
  const baseBranch = base.replace(/^(refs\/heads|(refs\/remotes\/)?(origin|upstream))\//, '');
  const ownBranch = branch === baseBranch ? null : branch;
  const [commits, files, since] = await Promise.all([
    readCommits(root, [`--max-count=${most + 1}`, '--topo-order', '--no-merges', `${fork}..${head}`]),
    diffFiles(root, fork, { commit: head }),
    startTime(root, fork, ownBranch),
  ]);
  const notes = [
    commits.length === 0 && `HEAD has no commit that ${base} lacks.`,
    commits.length > most && `Only the latest ${most} commits were read.`,
  ].filter((note) => note !== false);
  const names = (branch === null ? await remoteBranchesAt(root) : [branch]).filter((name) => name !== baseBranch);
  const read = commits.slice(0, most).reverse();
  const commitIds = new Set(read.map(({ id }) => id));
  return { head, base, baseBranch, ownBranch, names, since, commits: read, commitIds, files, notes };
}
