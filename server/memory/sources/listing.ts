import { existsSync, readdirSync, type Dirent } from 'node:fs';
import { join } from 'node:path';
import { compareText, unique } from '#platform/collections';
import { messageOf, systemCode } from '#platform/errors';
import { resolveInside, signatureOf, statOrNull } from '#platform/files';
import { git } from '#platform/git';
import { childOf, depthOf } from '#platform/repo-path';
import type { Diagnostic } from '#shared/diagnostics';
import { LIMITS } from '#shared/limits';
import type { Repository } from '../workspace/repository';
import { recentRevisionFiles } from './ctx/archive';
import { CTX_FORMAT, RULE_FOLDER, sourceAt } from './formats';
import { canBeShared } from './shared-scope';
import type { SourceEntry } from './source';
import { sparsePaths } from './sparse';

export interface Listing {
  /** Files and folders that git does not ignore. A folder ends in a slash. */
  paths: string[];
  /** The same for what a sparse checkout leaves off the disk. */
  sparse: string[];
  sources: SourceEntry[];
  /** While none of these signatures changes, neither has the listing. */
  watched: [path: string, signature: string][];
  diagnostics: Diagnostic[];
}

const NEVER_ENTERED = new Set(['.git', 'node_modules', '.ctxl']);
const BUILD_OUTPUT = new Set(['dist', 'build', 'target', 'vendor', '.venv', 'venv', '__pycache__', '.next', '.cache']);

async function ignoredPaths({ root, git: folders }: Repository, listing: Listing): Promise<Set<string> | null> {
  if (!folders) return null;
  try {
    const output = await git(root, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
    return new Set(output.split('\0').map((path) => path.replace(/\/$/, '')));
  } catch (error) {
    const message = `${messageOf(error)} Ignored files and history are not taken into account.`;
    listing.diagnostics.push({ severity: 'warning', code: 'GIT_FAILED', path: '.git', line: 1, message });
    return null;
  }
}

/** The tree is walked here because git lists neither pipes nor empty folders, nor a rule file kept out of git. */
class TreeWalker {
  /** Sources that are links, or may lie behind one. */
  readonly linked = new Set<string>();
  private readonly root: string;
  private readonly ignored: Set<string> | null;
  private readonly listing: Listing;
  private readonly beforeFolder: () => void;
  private readonly followedLinks = new Set<string>();

  constructor(root: string, ignored: Set<string> | null, listing: Listing, beforeFolder: () => void) {
    this.root = root;
    this.beforeFolder = beforeFolder;
    this.ignored = ignored;
    this.listing = listing;
  }

  private report(severity: Diagnostic['severity'], code: string, path: string, message: string): void {
    this.listing.diagnostics.push({ severity, code, path: path || '.', line: 1, message });
  }

  private watch(path: string): void {
    this.listing.watched.push([path, signatureOf(join(this.root, path))]);
  }

  private entriesOf(folder: string): Dirent[] {
    try {
      return readdirSync(join(this.root, folder), { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name));
    } catch (error) {
      const code = systemCode(error);
      if (code !== 'ENOENT') this.report('warning', 'UNREADABLE', folder, `this folder cannot be read (${code})`);
      return [];
    }
  }

  private follows(link: string): boolean {
    if (!RULE_FOLDER.test(link) || !statOrNull(join(this.root, link))?.isDirectory()) return false;
    const real = resolveInside(this.root, link);
    if (real === null)
      this.report('error', 'OUTSIDE_REPOSITORY', link, 'links outside the repository, so it was not read');
    // Once for each real folder that it speaks for, which also ends a circle of links.
    const visit = `${real}\0${resolveInside(this.root, link.slice(0, link.search(RULE_FOLDER)))}`;
    if (real === null || this.followedLinks.has(visit)) return false;
    this.followedLinks.add(visit);
    return true;
  }

  private folder(path: string, name: string, inIgnored: boolean): void {
    if (NEVER_ENTERED.has(name) || (!this.ignored && BUILD_OUTPUT.has(name))) return;
    const isIgnored = inIgnored || this.ignored?.has(path) === true;
    if (isIgnored && !RULE_FOLDER.test(path)) return;
    if (existsSync(join(this.root, path, '.git'))) return;
    if (!isIgnored) this.listing.paths.push(`${path}/`);
    this.walk(path, isIgnored);
  }

  walk(folder: string, inIgnored: boolean): void {
    if (this.listing.paths.length > LIMITS.listedPaths) return;
    this.beforeFolder();
    this.watch(folder);
    for (const entry of this.entriesOf(folder)) {
      const path = childOf(folder, entry.name);
      if (entry.isDirectory() || (entry.isSymbolicLink() && this.follows(path))) {
        this.folder(path, entry.name, inIgnored);
        continue;
      }
      if (entry.name === '.gitignore') this.watch(path);
      if (!inIgnored && !this.ignored?.has(path) && entry.name !== '.git') this.listing.paths.push(path);
      const source = sourceAt(path);
      if (!source) continue;
      this.listing.sources.push(source);
      if (entry.isSymbolicLink() || this.followedLinks.size > 0) this.linked.add(path);
    }
  }
}

/**
 * Twins by symbolic link become one source: the real file if it is a source itself, or else its nearest link. It speaks
 * for the folders of them all.
 */
function withoutTwins(root: string, sources: SourceEntry[], linked: Set<string>): SourceEntry[] {
  const resolved = sources.map((source) => {
    const real = (linked.has(source.path) ? resolveInside(root, source.path) : null) ?? source.path;
    return { source: { ...source, path: real }, isLink: real !== source.path, depth: depthOf(source.folder) };
  });
  resolved.sort((a, b) => Number(a.isLink) - Number(b.isLink) || a.depth - b.depth);
  const byPath = new Map<string, SourceEntry>();
  for (const { source } of resolved) {
    const first = byPath.get(source.path);
    if (!first) byPath.set(source.path, source);
    else if (canBeShared(first) && source.folder !== first.folder) {
      first.otherFolders = unique([...(first.otherFolders ?? []), source.folder]);
    }
  }
  return [...byPath.values()];
}

function withRevisions(root: string, sources: SourceEntry[], { watched }: Listing): SourceEntry[] {
  if (!sources.some(({ format }) => format === CTX_FORMAT)) return sources;
  const files = recentRevisionFiles(root, (folder) => watched.push([folder, signatureOf(join(root, folder))]));
  return sources.map((source) => ({ ...source, revisions: files.get(source.path) }));
}

/** `beforeFolder` may throw, to stop the walk. */
export async function listRepository(repository: Repository, beforeFolder = (): void => {}): Promise<Listing> {
  const { root, git: folders } = repository;
  const gitFiles = folders ? [join(folders.dir, 'index'), join(folders.commonDir, 'info/exclude')] : [];
  const watched = gitFiles.map((path): [string, string] => [path, signatureOf(path)]);
  const listing: Listing = { paths: [], sparse: [], sources: [], watched, diagnostics: [] };
  const ignored = await ignoredPaths(repository, listing);
  const walker = new TreeWalker(root, ignored, listing, beforeFolder);
  walker.walk('', false);
  if (ignored) {
    listing.sparse = await sparsePaths(repository, listing.paths).catch((error: unknown) => {
      const message = `${messageOf(error)} Files outside the sparse checkout cannot be told from deleted ones.`;
      listing.diagnostics.push({ severity: 'warning', code: 'GIT_FAILED', path: '.git', line: 1, message });
      return [];
    });
  }
  if (listing.paths.length > LIMITS.listedPaths) {
    const message = `has over ${LIMITS.listedPaths} files; the rest were not searched for sources`;
    listing.diagnostics.push({ severity: 'warning', code: 'TOO_MANY_FILES', path: '.', line: 1, message });
  }
  return { ...listing, sources: withRevisions(root, withoutTwins(root, listing.sources, walker.linked), listing) };
}
