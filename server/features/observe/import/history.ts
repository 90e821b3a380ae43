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
  /** A rebase or an amend keeps it. */
  authoredMs: number;
  /** Since that parent. Null for a file that was removed. */
  changes: [path: string, blob: Blob | null][];
}

/** What one commit made of one file. */
interface Revision extends Pick<Commit, 'timeMs' | 'authoredMs'> {
  from: string;
  /** Null when it removed the file. */
  to: string | null;
  isMerge: boolean;
}

/** A branch's tip, and the time at which to look at it. */
type Point = [tip: string | undefined, timeMs: number];

/** How far back from a session an edit that waited for its commit, or the start of its branch, is looked for. */
export const DOUBT_MS = 7 * 24 * 3_600_000;
/** In a real team's history, 95% of the commits on branches were written less than this far behind the trunk. */
const BEHIND_MS = 24 * 3_600_000;
/** A change that is committed this soon may well have been in the file already. */
const SOON_MS = 2 * 3_600_000;
/** An edit bears the time at which its call ended, and that call may have committed it too. */
const CALL_MS = 60_000;
/** A rule file can import any of these. */
const PROSE = ['*.md', '*.mdc', '*.mdx', '*.markdown', '*.txt'];
const RAW = ['--raw', '--no-abbrev', '--no-renames', '-z'];
const CHANGE = /:\d{6} (\d{6}) (\w+) (\w+) [A-Z]\0([^\0]+)\0?/g;
/** As git and the forges word it. */
const MERGED = /^Merge (?:pull request #\d+ from [^/ ]+\/(\S+)|branch '([^']+)'|in (\S+) \(pull request)/;
const MOST_TREES = 100;
const TRUNKS = ['main', 'master', 'trunk', 'develop'];

function changesIn(raw: string): Commit['changes'] {
  return [...raw.matchAll(CHANGE)].map(([, mode, , id = '', path = '']) => [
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
  /** For each forgotten branch, the earliest time at which a session was on it. */
  private readonly firstSeen = new Map<string, number>();
  /** By path. */
  private readonly revisions = new Map<string, Revision[]>();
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
      '--format=%x01%H %ct %at %P%x02%s%x02',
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
    const [id = '', time, authored, parent, merged] = ids.split(' ');
    const [timeMs, authoredMs] = [Number(time) * 1000, Number(authored) * 1000];
    this.commits.set(id, { parent: parent || undefined, timeMs, authoredMs, changes: changesIn(raw) });
    // A stash has two parents as well.
    const isMerge = merged !== undefined && !/^(WIP on|On) /.test(subject);
    for (const [, mode, from = '', to = '', path = ''] of raw.matchAll(CHANGE)) {
      const revisions = this.revisions.get(path) ?? [];
      revisions.push({ timeMs, authoredMs, from, to: mode === '000000' ? null : to, isMerge });
      this.revisions.set(path, revisions);
    }
    // A branch that was deleted is still named by its merge.
    const branch = MERGED.exec(subject)?.slice(1).find(Boolean);
    if (branch && merged && !this.tips.has(branch)) this.tips.set(branch, merged);
    if (branch && merged) this.merges.push({ tip: merged, timeMs });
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

  /** A tip's first parents that are known, newest first. */
  private *lineOf(tip: string | undefined): Generator<Commit> {
    for (let commit = this.commits.get(tip ?? ''); commit; commit = this.commits.get(commit.parent ?? '')) yield commit;
  }

  /** A branch that was rebased since then stood on the trunk as it was when its first commit was written. */
  private beforeRebase(tip: string, timeMs: number): Point[] {
    let sinceMs = Infinity;
    for (const commit of this.lineOf(tip)) {
      if (commit.timeMs <= timeMs) break;
      sinceMs = Math.min(sinceMs, commit.authoredMs);
    }
    return sinceMs < timeMs ? [[tip, Math.max(sinceMs, timeMs - DOUBT_MS)]] : [];
  }

  /** A branch that is gone began on the trunk, and need not have had what that or HEAD's line gained since. */
  private forgotten(branch: string, timeMs: number): Point[] {
    const seenMs = Math.min(timeMs, this.firstSeen.get(branch) ?? Infinity);
    this.firstSeen.set(branch, seenMs);
    const trunk = this.tips.get(TRUNKS.find((name) => this.tips.has(name)) ?? '');
    const root = [...this.lineOf(trunk)].find(({ parent }) => parent === undefined);
    const earliestMs = Math.min(timeMs, Math.max(seenMs - BEHIND_MS, timeMs - DOUBT_MS, root?.timeMs ?? 0));
    return [
      [this.tips.get(''), timeMs],
      [trunk, timeMs],
      [trunk, earliestMs],
    ];
  }

  /** A reflog comes first, as commits' own times show neither a rebase nor a pull that came late. */
  private pointsFor(branch: string | null, timeMs: number, isThisCheckout: boolean): Point[] {
    const [logged, tip] = branch ? [this.reflogs.get(branch)?.(timeMs), this.tips.get(branch)] : [];
    if (branch && !logged && tip)
      return [[tip, timeMs], ...(TRUNKS.includes(branch) ? [] : this.beforeRebase(tip, timeMs))];
    const known = logged ?? (isThisCheckout && this.reflogs.get('')?.(timeMs));
    if (known) return [[known, timeMs]];
    if (branch) return this.forgotten(branch, timeMs);
    return [
      this.tips.get(''),
      ...[...this.reflogs].map(([name, reflog]) => (name !== '' && reflog(timeMs)) || this.tips.get(name)),
      ...this.merges.filter((merge) => merge.timeMs > timeMs).map((merge) => merge.tip),
    ].map((each) => [each, timeMs]);
  }

  /** Each tree that a session may have had. There is one where git can tell which. */
  treesAt(branch: string | null, timeMs: number, isThisCheckout: boolean): Tree[] {
    // Claude Code gives a detached HEAD as a branch of that name.
    const points = this.pointsFor(branch === 'HEAD' ? null : branch, timeMs, isThisCheckout);
    return unique(points.map((point) => this.commitAt(...point) ?? '')).map((id) => this.treeOf(id));
  }

  /**
   * What a file that git had as the blob `id` may have held at that time, and was committed only later. `editedMs` is when
   * an agent had last edited it. Undefined stands for an edit that is still not committed, and null for a removal.
   */
  uncommittedAt(path: string, id: string, timeMs: number, editedMs = -Infinity): (string | null | undefined)[] {
    const revisions = this.revisions.get(path) ?? [];
    const later = revisions.filter((each) => each.from === id && each.timeMs > timeMs);
    const soon = later.filter(({ isMerge, authoredMs }) => !isMerge && authoredMs <= timeMs + SOON_MS);
    const wasCommitted = revisions.some((each) => each.timeMs >= editedMs - CALL_MS && each.timeMs <= timeMs);
    const isEdited = editedMs >= timeMs - DOUBT_MS && !wasCommitted;
    return [...soon.map(({ to }) => to), ...(isEdited ? [later.toSorted((a, b) => a.timeMs - b.timeMs)[0]?.to] : [])];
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
