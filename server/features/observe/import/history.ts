import type { Repository } from '#memory/workspace/repository';
import { memoized, unique } from '#platform/collections';
import { askGit, gitNow } from '#platform/git';
import { readReflog, type Reflog } from './reflog';

/** A file in a commit. */
export interface Blob {
  id: string;
  isLink: boolean;
}

export type Tree = Map<string, Blob>;

interface Commit {
  /** The first. */
  parent: string | undefined;
  timeMs: number;
  /** Since that parent. Null for a file that was removed. */
  changes: [path: string, blob: Blob | null][];
}

/** A rule file can import any of these. */
const PROSE = ['*.md', '*.mdc', '*.mdx', '*.markdown', '*.txt'];
const RAW = ['--raw', '--no-abbrev', '--no-renames', '-z'];
const CHANGE = /:\d{6} (\d{6}) \w+ (\w+) [A-Z]\0([^\0]+)\0?/g;
/** As git and the forges word it. */
const MERGED = /^Merge (?:pull request #\d+ from [^/ ]+\/(\S+)|branch '([^']+)'|in (\S+) \(pull request)/;
const MOST_TREES = 100;
const TRUNKS = ['main', 'master', 'trunk', 'develop'];

function changesIn(raw: string): Commit['changes'] {
  return [...raw.matchAll(CHANGE)].map(([, mode, id = '', path = '']) => [
    path,
    mode === '000000' ? null : { id, isLink: mode === '120000' },
  ]);
}

/** The prose files of each branch over time. It asks git once, since asking for each session would outlast reading them. */
export class History {
  private readonly root: string;
  private readonly commits = new Map<string, Commit>();
  /** By the name of the branch. That of HEAD is ''. */
  private readonly tips = new Map<string, string>();
  /** By the same names, for the local branches. */
  private readonly reflogs = new Map<string, Reflog>();
  private readonly merges: { tip: string; timeMs: number }[] = [];

  private constructor(root: string) {
    this.root = root;
  }

  /** It can answer for any time from `since` on. */
  static async read({ root, git }: Repository, since: string): Promise<History> {
    const history = new History(root);
    const head = git && (await askGit(root, ['rev-parse', '--verify', '--quiet', 'HEAD']));
    if (!git || !head) return history;
    const everyCommit = ['--full-history', '--sparse', '--root', '--diff-merges=first-parent', '--no-follow'];
    const log = [
      'log',
      'HEAD',
      '--branches',
      '--remotes',
      '--reflog',
      `--since=${since}`,
      '--format=%x01%H %ct %P%x02%s%x02',
    ];
    const [commits, refs] = await Promise.all([
      askGit(root, [...log, ...everyCommit, ...RAW, '--', ...PROSE]),
      askGit(root, [
        'for-each-ref',
        '--sort=-refname',
        '--format=%(objectname) %(refname)',
        'refs/heads',
        'refs/remotes',
      ]),
    ]);
    // Without the log, today's rules would be taken for those of every day.
    if (commits === null) return history;
    for (const text of commits.split('\u0001').slice(1)) history.addCommit(text);
    // Local branches come last, and so are preferred.
    for (const [, id = '', name = ''] of (refs ?? '').matchAll(/^(\w+) refs\/(?:heads|remotes\/[^/]+)\/(.+)$/gm))
      history.tips.set(name, id);
    history.tips.set('', head);
    for (const [, ref = '', name = ''] of (refs ?? '').matchAll(/^\w+ (refs\/heads\/(.+))$/gm))
      history.reflogs.set(name, readReflog(git.commonDir, ref));
    history.reflogs.set('', readReflog(git.dir, 'HEAD'));
    return history;
  }

  private addCommit(text: string): void {
    const [ids = '', subject = '', raw = ''] = text.split('\u0002');
    const [id = '', time, parent, merged] = ids.split(' ');
    this.commits.set(id, { parent: parent || undefined, timeMs: Number(time) * 1000, changes: changesIn(raw) });
    // A branch that was deleted is still named by its merge.
    const branch = MERGED.exec(subject)?.slice(1).find(Boolean);
    if (branch && merged && !this.tips.has(branch)) this.tips.set(branch, merged);
    if (branch && merged) this.merges.push({ tip: merged, timeMs: Number(time) * 1000 });
  }

  /** The latest commit to have changed a prose file by then. */
  private commitAt(tip: string | undefined, timeMs: number): string | undefined {
    let id = tip;
    for (let commit = this.commits.get(id ?? ''); commit; commit = this.commits.get(id ?? '')) {
      if (commit.timeMs <= timeMs && commit.changes.length > 0) break;
      id = commit.parent;
    }
    return id;
  }

  /** For a commit from before `since`. */
  private readonly listed = memoized((id): Commit['changes'] => {
    const empty = gitNow(this.root, ['hash-object', '-t', 'tree', '--stdin']).trim();
    return changesIn(gitNow(this.root, ['diff-tree', '-r', ...RAW, empty, id, '--', ...PROSE]));
  }, MOST_TREES);

  private readonly treeOf = memoized((tip): Tree => {
    const steps: Commit['changes'][] = [];
    for (let id: string | undefined = tip; id;) {
      const commit = this.commits.get(id);
      steps.push(commit?.changes ?? this.listed(id));
      id = commit?.parent;
    }
    const tree: Tree = new Map();
    for (const [path, blob] of steps.reverse().flat()) {
      if (blob) tree.set(path, blob);
      else tree.delete(path);
    }
    return tree;
  }, MOST_TREES);

  /** A reflog comes first, as commits' own times show neither a rebase nor a pull that came late. */
  private tipsFor(branch: string | null, timeMs: number, isThisCheckout: boolean): (string | undefined)[] {
    const named = branch && (this.reflogs.get(branch)?.(timeMs) ?? this.tips.get(branch));
    const known = named || (isThisCheckout && this.reflogs.get('')?.(timeMs));
    if (known) return [known];
    // A branch that is gone began on the trunk, and need not have had what HEAD's line added to that.
    if (branch) return ['', TRUNKS.find((name) => this.tips.has(name)) ?? ''].map((name) => this.tips.get(name));
    return [
      this.tips.get(''),
      ...[...this.reflogs].map(([name, reflog]) => (name !== '' && reflog(timeMs)) || this.tips.get(name)),
      ...this.merges.filter((merge) => merge.timeMs > timeMs).map(({ tip }) => tip),
    ];
  }

  /** Each tree that a session may have had. There is one where git can tell which. */
  treesAt(branch: string | null, timeMs: number, isThisCheckout: boolean): Tree[] {
    // Claude Code gives a detached HEAD as a branch of that name.
    const tips = this.tipsFor(branch === 'HEAD' ? null : branch, timeMs, isThisCheckout);
    return unique(tips.map((tip) => this.commitAt(tip, timeMs) ?? '')).map((id) => this.treeOf(id));
  }

  /** Null for one that a partial clone has not fetched. */
  readonly textOf = memoized((id): string | null => {
    try {
      return gitNow(this.root, ['cat-file', 'blob', id]);
    } catch {
      return null;
    }
  }, 200);
}
