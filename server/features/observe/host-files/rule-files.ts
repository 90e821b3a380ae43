import { factsQuotedIn } from '#features/packs/record-text';
import type { RuleLoading } from '#hosts/rule-loading';
import { factsWith, sourcesWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import type { Fact } from '#memory/fact';
import { bodyText } from '#memory/fact-text';
import { CANONICAL_RULES, sealOf } from '#memory/sources/compiled';
import { isProse } from '#memory/sources/links';
import type { Link } from '#memory/sources/source';
import { memoized, unique } from '#platform/collections';
import { readInside, resolveInside, statOrNull } from '#platform/files';
import { compileScope } from '#platform/globs';
import { matchesAny, matchesAnyCase } from '#platform/path-pattern';
import { childOf, folderOf, isWithin, joinInside, lineageOf, nameOf } from '#platform/repo-path';
import { withNewlines } from '#platform/text';
import { LIMITS } from '#shared/limits';

// A host tells what it loads only after the hook has had to answer, if at all. So it is first worked out here.

const NEWLINE = 10;

/** The repository's rule files at one time: as they are, or as they were in a past session. */
export interface RuleFiles {
  /** Where a path leads, with links followed. Null when there is no such file. */
  find: (path: string) => string | null;
  importsOf: (path: string) => Link[];
  withFormat: (format: string) => { path: string; folder: string; globs: string[] }[];
  factsOf: (path: string) => Fact[];
  bytesOf: (path: string) => Buffer | null;
}

/** It looks for each path once, so use one for each request. */
export function currentRuleFiles({ catalog, repository: { root } }: Memory): RuleFiles {
  return {
    find: memoized((path) => (statOrNull(`${root}/${path}`) ? resolveInside(root, path) : null)),
    importsOf: (path) => sourcesWith(catalog, 'path', [path]).flatMap(({ traits }) => traits.imports),
    withFormat: (format) =>
      sourcesWith(catalog, 'format', [format]).map(({ path, folder, traits }) => ({
        path,
        folder,
        globs: traits.globs,
      })),
    factsOf: (path) => factsWith(catalog, 'source', [path]),
    bytesOf: (path) => {
      const bytes = readInside(root, path, LIMITS.sourceBytes);
      return 'code' in bytes ? null : bytes;
    },
  };
}

function ruleFilesIn({ find }: RuleFiles, host: RuleLoading, folders: string[], place: Place): string[] {
  const existsIn = (folder: string) => (name: string) => find(childOf(folder, name)) !== null;
  const atStart = lineageOf(place.cwd);
  const existsAtStart = (name: string): boolean => atStart.some((folder) => existsIn(folder)(name));
  return folders.flatMap((folder) =>
    host
      .filesIn(existsIn(folder), existsAtStart, atStart.includes(folder))
      .filter((name) => !(place.skipsAgentsMd && nameOf(name) === 'AGENTS.md'))
      .map((name) => childOf(folder, name))
      .flatMap((path) => (host.isExcluded?.(path) ? [] : (find(path) ?? []))),
  );
}

/** A host looks for an import beside its importer only, though ctxkit also tries the root. */
function importedBy({ importsOf, find }: RuleFiles, importer: string): string[] {
  return importsOf(importer).flatMap(({ target, isDoubtful }) => {
    const path = isDoubtful || !isProse(target) ? null : joinInside(folderOf(importer), target);
    return (path !== null && find(path)) || [];
  });
}

function withImports(ruleFiles: RuleFiles, host: RuleLoading, paths: string[]): string[] {
  const reached = new Set(paths);
  let frontier = paths;
  for (let hops = 0; hops < host.importDepth && frontier.length > 0; hops++) {
    frontier = frontier
      .filter((path) => host.followsImportsOf?.(path) ?? true)
      .flatMap((path) => importedBy(ruleFiles, path))
      .filter((path) => !reached.has(path) && !host.isExcluded?.(path));
    for (const path of frontier) reached.add(path);
  }
  return [...reached];
}

/** Those of a rule file's globs that its host can match. */
export function liveGlobs(host: RuleLoading, globs: string[]): string[] {
  return globs.filter((glob) => !host.globs?.neverMatches.test(glob));
}

function matchesForHost(host: RuleLoading, fact: Fact, files: string[]): boolean {
  const live = liveGlobs(host, fact.globs);
  const patterns = live.length === fact.globs.length ? fact.patterns : compileScope(fact.folder, live);
  return files.some((file) => (host.globs?.ignoresCase ? matchesAnyCase : matchesAny)(patterns, file));
}

/** Copilot's instructions that do so are meant for code review. */
export function excludesCodingAgent({ excludeAgent }: Fact): boolean {
  return excludeAgent?.some((name) => /^(cloud|coding)-agent$/.test(name)) ?? false;
}

function scopedRules(ruleFiles: RuleFiles, host: RuleLoading, { cwd, files }: Place, loaded: string[]): string[] {
  return (host.scopedFormats ?? [])
    .flatMap((format) => ruleFiles.withFormat(format))
    .filter(({ path, folder, globs }) => {
      if (loaded.includes(path) || host.isExcluded?.(path)) return false;
      if (globs.length === 0 || globs.some((glob) => host.globs?.fromStart?.test(glob)))
        return [cwd, ...files].some((place) => isWithin(place, folder));
      const [fact] = files.length > 0 ? ruleFiles.factsOf(path) : [];
      return fact !== undefined && matchesForHost(host, fact, files);
    })
    .map(({ path }) => path)
    .filter((path) => !host.heedsExcludeAgent || !ruleFiles.factsOf(path).some(excludesCodingAgent));
}

/** Where an agent is: the folder that it started in, and the files that it has just touched. */
export interface Place {
  cwd: string;
  files: string[];
  /** They were touched in a way that brings no AGENTS.md. */
  skipsAgentsMd?: boolean;
}

/** The rule files that the host loads there, other than those already loaded. The root's come first. */
export function ruleFilesAt(ruleFiles: RuleFiles, host: RuleLoading, place: Place, loaded: string[]): string[] {
  const { cwd } = place;
  const touched = host.loadsOnTouch ? place.files : [];
  const folders = unique([cwd, ...touched.map(folderOf)].flatMap((folder) => lineageOf(folder).reverse()));
  const isNew = (path: string): boolean => !loaded.includes(path);
  const direct = [
    ...ruleFilesIn(ruleFiles, host, folders, place).filter(isNew),
    ...scopedRules(ruleFiles, host, { cwd, files: touched }, loaded),
  ];
  return withImports(ruleFiles, host, direct).filter(isNew);
}

/** The `.ctx` facts that `codex sync-agents` wrote into this file, and that have not changed since. */
function exportedFacts({ catalog }: Memory, path: string, bytes: Buffer): Fact[] {
  if (!bytes.includes('CTXKIT:BEGIN')) return [];
  const text = bytes.toString().replaceAll('\r\n', '\n');
  return factsWith(catalog, 'source', [childOf(folderOf(path), '.ctx')]).filter(({ content, globs }) => {
    const line = `\n-${bodyText(content)}`;
    return text.includes(globs.length > 0 ? `${line.trimEnd()} (` : line);
  });
}

/** A file that `ctxkit compile` wrote has no facts of its own: it carries those of AGENTS.md. */
function compiledFacts(memory: Memory, bytes: Buffer): Fact[] {
  const text = withNewlines(bytes.toString());
  const source = sealOf(text) === 'intact' ? resolveInside(memory.repository.root, CANONICAL_RULES) : null;
  return source === null ? [] : factsQuotedIn(memory, source, text);
}

/** The facts that reach the agent when the host reads these files in order. */
export function factsLoadedFrom(
  memory: Memory,
  host: RuleLoading,
  paths: string[],
  ruleFiles = currentRuleFiles(memory),
): Fact[] {
  let room = host.mostBytes;
  return paths.flatMap((path) => {
    const [facts, bytes] = [ruleFiles.factsOf(path), ruleFiles.bytesOf(path)];
    if (!bytes) return [];
    const kept = bytes.subarray(0, Math.min(room, bytes.length));
    room -= kept.length;
    const lines = kept.length === bytes.length ? Infinity : kept.filter((byte) => byte === NEWLINE).length;
    const whole = facts.filter(({ line, content }) => line + content.split('\n').length - 1 <= lines);
    return [...whole, ...exportedFacts(memory, path, kept), ...compiledFacts(memory, kept)];
  });
}
