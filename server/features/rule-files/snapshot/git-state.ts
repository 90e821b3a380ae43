import { compareText } from '#platform/collections';
import { git, gitStatus, type GitOptions } from '#platform/git';
import { SNAPSHOT_LIMITS } from '#shared/limits/snapshot';
import { ISOLATED } from './locate';
import { status, type Part } from './part';
import { bounded, code, escapeLine, fromBytes } from './text';

const AS_BYTES: GitOptions = { ...ISOLATED, encoding: 'latin1' };
// A ref's name holds neither a space nor two dots in a row.
const BRANCH_LINE = /^## (No commits yet on )?([^ ]+?)(?:\.\.\.([^ ]+))?(?: (.*))?$/;
const CHANGE = /(?:([RC].|.[RC]) ([^\0]+)\0([^\0]+)|(..) ([^\0]+))\0/g;

async function readStatus(root: string): Promise<{ header: string; records: string }> {
  const printed = await gitStatus(root, ['--branch', '--ahead-behind', '--untracked-files=normal'], AS_BYTES);
  const end = printed.indexOf('\0');
  return { header: fromBytes(printed.slice(0, end)), records: printed.slice(end + 1) };
}

async function readCommits(root: string): Promise<string[][]> {
  const options = [`--max-count=${SNAPSHOT_LIMITS.commits}`, '--format=%H %cI %s', '--encoding=UTF-8', '-z'];
  const records = (await git(root, ['log', ...options, 'HEAD', '--'], AS_BYTES)).split('\0').filter(Boolean);
  return records.map((record) => /^(\S+) (\S+) (.*)$/s.exec(fromBytes(record))?.slice(1) ?? []);
}

/** Git names an upstream only if its remote is set up. */
async function configuredUpstream(root: string, branch: string): Promise<string | undefined> {
  const read = async (key: string): Promise<string> =>
    (await git(root, ['config', '--default', '', '--get', `branch.${branch}.${key}`], ISOLATED)).trim();
  const [remote, merge] = await Promise.all([read('remote'), read('merge')]);
  const name = merge.replace(/^refs\/heads\//, '');
  if (remote === '' || name === '') return undefined;
  // A remote may be given as its address, which can hold a password.
  return /^\.$|:/.test(remote) ? name : `${remote}/${name}`;
}

/** In one order by path, where git gives the untracked files last. */
function changesIn(records: string): { text: string; isCut: boolean } {
  const changes = [...records.matchAll(CHANGE)]
    .map(([, move, to = '', from, state, path = to]) => ({
      path,
      line: move ? `${move} ${from} -> ${to}` : `${state} ${path}`,
    }))
    .sort((a, b) => compareText(a.path, b.path));
  const listed = changes.slice(0, SNAPSHOT_LIMITS.changes).map(({ line }) => `- ${code(fromBytes(line))}`);
  return bounded(listed.join('\n') || 'No changes.', SNAPSHOT_LIMITS.changesBytes, listed.length < changes.length);
}

function distanceIn(remark: string): string {
  return ['ahead', 'behind'].map((side) => new RegExp(`${side} (\\d+)`).exec(remark)?.[1] ?? '0').join(' / ');
}

/** From the working tree and local refs alone. */
export async function gitParts(root: string): Promise<{ state: Part; commits: Part }> {
  const { header, records } = await readStatus(root);
  const [, unborn, branch = '', upstream, remark = ''] = BRANCH_LINE.exec(header) ?? [];
  const commits = unborn ? [] : await readCommits(root);
  const changes = changesIn(records);
  const isComparable = upstream !== undefined && !unborn && remark !== '[gone]';
  const state = [
    `- Branch: ${code(remark === '(no branch)' ? 'detached' : branch)}`,
    `- HEAD: ${code(commits[0]?.[0] ?? 'unborn')}`,
    `- Upstream: ${code(upstream ?? (await configuredUpstream(root, branch)) ?? 'not configured')}`,
    `- Ahead / behind: ${code(isComparable ? distanceIn(remark) : 'not available')}`,
    `- Worktree: ${code(records === '' ? 'clean' : 'dirty')}`,
  ];
  const log = commits.map(
    ([id = '', date, subject = '']) => `- ${code(id.slice(0, 12))} · ${date} · ${escapeLine(subject)}`,
  );
  return {
    state: {
      title: 'Git State',
      body: `${state.join('\n')}\n\n### Working Tree Changes\n\n${changes.text}`,
      statuses: changes.isCut ? [status('truncated', 'changes', 'Working Tree Changes')] : [],
    },
    commits: { title: 'Recent Commits', body: log.join('\n') || 'No commits.' },
  };
}
