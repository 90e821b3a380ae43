import { join } from 'node:path';
import type { RuleText } from '#hosts/events';
import type { Host } from '#hosts/host';
import { sourcesWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { resolveFiles } from '#memory/catalog/store';
import type { Fact } from '#memory/fact';
import type { IndexedFact } from '#memory/sources/build-facts';
import { IMPORT_FORMAT, sourceAt } from '#memory/sources/formats';
import { PROSE_FILE } from '#memory/sources/links';
import { readSource } from '#memory/sources/read-source';
import type { SourceEntry, SourceTraits } from '#memory/sources/source';
import { memoized, unique } from '#platform/collections';
import { resolveInside, statOrNull } from '#platform/files';
import { matchesAny } from '#platform/path-pattern';
import { folderOf, joinInside } from '#platform/repo-path';
import { fromStored } from '#platform/sqlite';
import { LIMITS } from '#shared/limits';
import type { Entry } from '../agents/entry';
import { quotedIn } from '../host-files/quoted';
import { currentRuleFiles, ruleFilesAt, type RuleFiles } from '../host-files/rule-files';
import type { History, Tree } from './history';

const MOST_VERSIONS = 100;

interface Version {
  bytes: Buffer;
  facts: Fact[];
  traits: SourceTraits;
}

/** The first, with only the facts that the others have too, so that no agent is judged by a rule that it may not have had. */
function sharedBy([first = null, ...others]: (Version | null)[]): Version | null {
  if (!first || others.length === 0) return first;
  const wordings = others.map((other) => new Set(other?.facts.map(({ content }) => content)));
  return { ...first, facts: first.facts.filter(({ content }) => wordings.every((had) => had.has(content))) };
}

/** The rule files as past sessions had them: as a transcript tells, as they have stood on the disk since, or as in git. */
export class PastRules {
  private readonly memory: Memory;
  private readonly history: History;
  private readonly current: RuleFiles;
  private readonly withFormatIn = new WeakMap<Tree, Map<string, string[]>>();
  /** By path, the times at which agents have edited a file. */
  private readonly edits = new Map<string, number[]>();

  constructor(memory: Memory, history: History) {
    this.memory = memory;
    this.history = history;
    this.current = currentRuleFiles(memory);
  }

  /** Git's text of a file is in doubt from an edit until the next commit. */
  noteEdit(path: string, at: string): void {
    if (PROSE_FILE.test(path))
      this.edits.set(
        path,
        [...(this.edits.get(path) ?? []), Date.parse(at)].sort((a, b) => a - b),
      );
  }

  /** Null for a file that ctxkit would not read. */
  private readonly sourceOf = memoized((path): SourceEntry | null => {
    const { catalog, survey } = this.memory;
    if (matchesAny(survey.neverRead, path)) return null;
    const imported = PROSE_FILE.test(path) ? { path, format: IMPORT_FORMAT, folder: '' } : null;
    return sourcesWith(catalog, 'path', [path])[0] ?? sourceAt(path) ?? imported;
  });

  private readonly filesNamed = memoized((json) => {
    const [folder, source, mentions] = fromStored<[string, string, IndexedFact['mentions']]>(json);
    return resolveFiles(this.memory.catalog, { folder, source }, mentions);
  });

  private readonly versions = new Map<string, Map<string, Version>>();

  private version(path: string, text: string | null | undefined): Version | null {
    const source = this.sourceOf(path);
    if (!source || typeof text !== 'string' || text.length > LIMITS.sourceBytes) return null;
    const ofPath = this.versions.get(path) ?? new Map<string, Version>();
    const known = ofPath.get(text);
    if (known) return known;
    const bytes = Buffer.from(text);
    const { facts, traits } = readSource(source, bytes);
    const linked = facts.map(({ fact, mentions }) => ({
      ...fact,
      files: this.filesNamed(JSON.stringify([fact.folder, fact.source, mentions])),
    }));
    const version = { bytes, facts: linked, traits };
    if (ofPath.size >= MOST_VERSIONS) ofPath.clear();
    this.versions.set(path, ofPath.set(text, version));
    return version;
  }

  private readonly onDisk = memoized((path): { path: string; sinceMs: number } | null => {
    const { root } = this.memory.repository;
    const stats = statOrNull(join(root, path));
    const real = stats?.isFile() ? resolveInside(root, path) : null;
    return stats && real !== null ? { path: real, sinceMs: stats.mtimeMs } : null;
  });

  private readonly quotedIn = memoized(quotedIn, 1);
  private readonly textOnDisk = memoized((path) => this.current.bytesOf(path)?.toString() ?? null);
  private readonly currentWithFormat = memoized((format) => this.current.withFormat(format).map(({ path }) => path));

  private pathsWithFormat(tree: Tree, format: string): string[] {
    const byFormat = this.withFormatIn.get(tree) ?? new Map<string, string[]>();
    const paths = byFormat.get(format) ?? [...tree.keys()].filter((path) => sourceAt(path)?.format === format);
    this.withFormatIn.set(tree, byFormat.set(format, paths));
    return unique([...paths, ...this.currentWithFormat(format)]).sort();
  }

  at({ at, branch, root, rules = [] }: Entry): RuleFiles {
    const timeMs = Date.parse(at);
    let committed: Tree[] | undefined;
    const trees = (): Tree[] =>
      (committed ??= this.history.treesAt(branch, timeMs, root === this.memory.repository.root));
    const tree = (): Tree => trees()[0] ?? new Map();
    // A file that has not been written since is the very one that the agent had, committed or not.
    const untouched = (path: string): string | null => {
      const file = root === this.memory.repository.root ? this.onDisk(path) : null;
      return file && file.sinceMs <= timeMs ? file.path : null;
    };
    const inGit = (asked: string): string | null => {
      // Where the disk ignores case, the host's `CLAUDE.md` may be git's `claude.md`.
      const real = this.onDisk(asked)?.path;
      const path = !tree().has(asked) && real?.toLowerCase() === asked.toLowerCase() ? real : asked;
      const blob = tree().get(path);
      const target = blob?.isLink ? joinInside(folderOf(path), this.history.textOf(blob.id) ?? '/') : path;
      return target !== null && tree().get(target)?.isLink === false ? target : null;
    };
    const wholeVersionOf = (path: string, told: string | null): Version | null => {
      if (told !== null || untouched(path) !== null) return this.version(path, told ?? this.textOnDisk(path));
      const ids = unique(trees().map((each) => each.get(path)?.id));
      const editedMs = this.edits.get(path)?.findLast((each) => each <= timeMs);
      const uncommitted = unique(
        ids.flatMap((id) => (id ? this.history.uncommittedAt(path, id, timeMs, editedMs) : [])),
      );
      const texts = [
        ...ids.map((id) => id && this.history.textOf(id)),
        ...uncommitted.map((id) => (id === undefined ? this.textOnDisk(path) : id && this.history.textOf(id))),
      ];
      return sharedBy(texts.map((text) => this.version(path, text)));
    };
    const versionOf = (path: string): Version | null => {
      const { text = null, within } = rules.findLast((rule) => rule.path === path) ?? {};
      const version = wholeVersionOf(path, text);
      return version && within !== undefined
        ? { ...version, facts: version.facts.filter(this.quotedIn(within)) }
        : version;
    };
    const find = (path: string | null): string | null => (path === null ? null : (untouched(path) ?? inGit(path)));
    return {
      find,
      importsOf: (path) => versionOf(path)?.traits.imports ?? [],
      withFormat: (format) =>
        this.pathsWithFormat(tree(), format).flatMap((path) => {
          const version = versionOf(path);
          return version ? { path, folder: this.sourceOf(path)?.folder ?? '', globs: version.traits.globs } : [];
        }),
      factsOf: (path) => versionOf(path)?.facts ?? [],
      bytesOf: (path) => versionOf(path)?.bytes ?? null,
    };
  }

  /** What a transcript tells, by the paths that the catalog uses. Undefined when it has to be worked out after all. */
  told(entry: Entry, host: Host): RuleText[] | undefined {
    const { rules } = entry;
    const joined = rules?.findLast(({ isJoined }) => isJoined);
    if (!joined) {
      const real = rules?.map(({ path, text }) => ({ path: this.onDisk(path)?.path ?? path, text }));
      return real?.filter(({ path }) => this.sourceOf(path) !== null);
    }
    // Nothing marks where one file ends in a joined text. Of several, it only tells which of their facts were there.
    const place = { cwd: folderOf(joined.path), files: [] };
    const then = ruleFilesAt(this.at({ ...entry, rules: undefined }), host.rules, place, []);
    const paths = then.length > 0 ? then : ruleFilesAt(this.current, host.rules, place, []);
    const { text, within = text ?? '' } = joined;
    const ofStart = paths.map((path) =>
      paths.length === 1 && text !== null ? { path, text } : { path, text: null, within },
    );
    return [...ofStart, ...(this.told({ ...entry, rules: rules?.filter(({ isJoined }) => !isJoined) }, host) ?? [])];
  }
}
