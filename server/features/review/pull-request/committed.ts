import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CHECKS_FILE } from '#memory/catalog/named-facts';
import { isLeftOut } from '#memory/catalog/paths';
import { linkedFacts } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { seedCatalog } from '#memory/catalog/seed';
import { sourcePaths } from '#memory/catalog/sources';
import { sourceAt } from '#memory/sources/formats';
import { isProse } from '#memory/sources/links';
import { Workspace } from '#memory/workspace';
import { WORKSPACE_CONFIG } from '#memory/workspace/config';
import { repositoryAt } from '#memory/workspace/repository';
import { readInside } from '#platform/files';
import { git, gitStatus } from '#platform/git';
import { matchesAny } from '#platform/path-pattern';
import { inTemporaryFolder } from '#platform/temporary-folder';
import { LIMITS } from '#shared/limits';
import { PULL_REQUEST_LIMITS } from '#shared/limits/pull-request';
import { requireGit } from '../git-hooks/hook-files';
import { declaresTasks } from './declared-tasks';
import type { Range } from './range';

// A reviewer sees only commits. So where the working tree differs from them, facts are judged in a temporary checkout
// of HEAD. It is sparse, and holds only the files that the report reads.

/** The branch's facts and code as they were committed. */
export interface Committed {
  /** It has no ledger of its own. */
  workspace: Workspace;
  memory: Memory;
  /** The files of HEAD that differ in the working tree. */
  modified: string[];
}

const LINK_MODE = '120000';
const OF_CTXKIT = /^\.ctxl\//;

/** It borrows the repository's objects and none of its config. */
class SparseCopy {
  private readonly root: string;
  private readonly original: Memory;
  /** The mode of each of HEAD's files that is not on the disk yet. */
  private readonly absent = new Map<string, string>();

  constructor(root: string, original: Memory) {
    this.root = root;
    this.original = original;
  }

  private git(args: string[], paths: string[] = []): Promise<string> {
    return git(this.root, args, { isIsolated: true, input: paths.map((path) => `${path}\0`).join('') });
  }

  private write(path: string, content: string | Buffer): void {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), content);
  }

  async start(head: string): Promise<void> {
    const { commonDir } = requireGit(this.original.repository);
    await this.git(['init', '--quiet', '--template=', `--object-format=${head.length > 40 ? 'sha256' : 'sha1'}`]);
    this.write('.git/objects/info/alternates', `${join(commonDir, 'objects')}\n`);
    this.write('.git/info/sparse-checkout', '');
    // The branch's attributes could call for a filter of the user's own settings, such as one that downloads.
    this.write('.git/info/attributes', '* -filter\n');
    for (const name of ['shallow', 'info/exclude'].filter((each) => existsSync(join(commonDir, each))))
      copyFileSync(join(commonDir, name), join(this.root, '.git', name));
    await this.git(['update-ref', '--no-deref', 'HEAD', head]);
    await this.git(['read-tree', head]);
    const listed = await this.git(['ls-files', '--stage', '-z']);
    for (const [, mode = '', path = ''] of listed.matchAll(/(\d+) \w+ \d\t([^\0]+)\0/g)) this.absent.set(path, mode);
    await this.git(['update-index', '--skip-worktree', '-z', '--stdin'], [...this.absent.keys()]);
  }

  lacks(path: string): boolean {
    return this.absent.has(path);
  }

  /** From the working tree. Call it before `checkOut`, whose links could lead a write elsewhere. */
  carryOver(paths: string[]): void {
    for (const path of paths) {
      const bytes = readInside(this.original.repository.root, path, LIMITS.sourceBytes);
      if ('code' in bytes) continue;
      this.write(path, bytes);
      this.absent.delete(path);
    }
  }

  /** What the original leaves out may not have been fetched, and what it may not read stays unread. */
  async checkOut(isWanted: (path: string, mode: string) => boolean): Promise<void> {
    const { catalog, survey } = this.original;
    const paths = [...this.absent].flatMap(([path, mode]) =>
      isWanted(path, mode) && !isLeftOut(catalog, path) && !matchesAny(survey.neverRead, path) ? path : [],
    );
    if (paths.length === 0) return;
    await this.git(['update-index', '--no-skip-worktree', '-z', '--stdin'], paths);
    await this.git(['checkout-index', '--force', '-z', '--stdin'], paths);
    for (const path of paths) this.absent.delete(path);
  }
}

function mayHoldFacts(path: string, mode: string): boolean {
  const isOnTheWay = mode === LINK_MODE || OF_CTXKIT.test(path) || path.endsWith('.gitignore');
  return isOnTheWay || sourceAt(path) !== null || isProse(path);
}

async function uncommittedPaths(root: string): Promise<string[]> {
  const rows = (await gitStatus(root, ['--untracked-files=all', '--no-renames'])).split('\0');
  return rows.map((row) => row.slice('XY '.length)).filter((path) => path !== '');
}

/** Without a commit on the branch, the report is of work in progress, and the working tree is what counts. */
export async function asCommitted<Result>(
  workspace: Workspace,
  original: Memory,
  range: Range | null,
  work: (committed: Committed) => Promise<Result>,
): Promise<Result> {
  const { repository } = workspace;
  const paths = range?.commits.length ? await uncommittedPaths(repository.root) : [];
  const uncommitted = new Set(paths);
  uncommitted.delete(WORKSPACE_CONFIG);
  if (!range || uncommitted.size === 0) return work({ workspace, memory: original, modified: [] });

  return inTemporaryFolder('ctxkit-head-', async (root) => {
    const copy = new SparseCopy(root, original);
    await copy.start(range.head);
    const modified = paths.filter((path) => copy.lacks(path));
    const changed = new Set(range.files.map(({ path }) => path));
    // Settings are the user's to change at any time, and a source that git ignores is never committed.
    copy.carryOver([
      WORKSPACE_CONFIG,
      ...[CHECKS_FILE, ...sourcePaths(original.catalog)].filter((path) => !uncommitted.has(path)),
    ]);
    await copy.checkOut((path, mode) => changed.has(path) || mayHoldFacts(path, mode) || declaresTasks(path));
    const inCopy = new Workspace(repositoryAt(root));
    try {
      seedCatalog(inCopy.repository, undefined, [repository]);
      const { catalog } = await inCopy.memory();
      const facts = linkedFacts(catalog, 'file', [...changed], PULL_REQUEST_LIMITS.pullRequestFacts);
      const named = new Set(facts.flatMap(({ files }) => files));
      await copy.checkOut((path) => named.has(path));
      return await work({ workspace: inCopy, memory: await inCopy.memory(), modified });
    } finally {
      inCopy.close();
    }
  });
}
