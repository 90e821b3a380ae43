import { join } from 'node:path';
import { currentRuleFiles, ruleFilesAt, type RuleFiles } from '#features/observe/host-files/rule-files';
import type { Host } from '#hosts/host';
import { HOSTS } from '#hosts/registry';
import type { Memory } from '#memory/catalog/refresh';
import type { Fact } from '#memory/fact';
import { agentsOfSessions } from '#memory/ledger/reports/sessions';
import { sourceAt } from '#memory/sources/formats';
import { unique } from '#platform/collections';
import { statOrNull } from '#platform/files';
import { compileScope } from '#platform/globs';
import { childOf, nameOf } from '#platform/repo-path';
import type { History } from './history';
import { isFolder, type Place } from './timing';

export interface Destination {
  path: string;
  /** For a file that applies by glob. */
  paths?: string[];
}

/** Those that read the file, and that have had a session or have their settings in the repository. */
export function hostsReading({ record: { memory, ledger }, readers }: History, { source, folder }: Fact): Host[] {
  const agents = agentsOfSessions(ledger);
  const isInUse = ({ name, install }: Host): boolean =>
    agents.includes(name) || statOrNull(join(memory.repository.root, install.project.hooks)) !== null;
  const reads = ({ name, rules }: Host): boolean =>
    readers.get(source)?.some(({ agent }) => agent === name) ||
    ruleFilesAt(currentRuleFiles(memory), rules, { cwd: folder, files: [] }, []).includes(source);
  return HOSTS.filter((host) => isInUse(host) && reads(host));
}

/** A file in the folder itself comes first, since more hosts read it and a person finds it there. */
function candidates({ repository }: Memory, source: string, title: string, places: Place[]): Destination[] {
  const [only] = places.length === 1 ? places.filter(isFolder) : [];
  const names = unique([nameOf(source), 'AGENTS.md', 'CLAUDE.md', 'GEMINI.md']);
  const nested = only ? names.map((name) => ({ path: childOf(only.slice(0, -1), name) })) : [];
  const slug =
    title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.slice(0, 6)
      .join('-') ?? 'section';
  const paths = places.map((place) => (isFolder(place) ? `${place}**` : place));
  const scoped = [
    `.claude/rules/${slug}.md`,
    `.github/instructions/${slug}.instructions.md`,
    `.cursor/rules/${slug}.mdc`,
  ]
    .filter((path) => !statOrNull(join(repository.root, path)) && !places.some((place) => /[*?[\]{}(),!]/.test(place)))
    .map((path) => ({ path, paths }));
  return [...nested, ...scoped];
}

function withFile(files: RuleFiles, { path, paths: globs = [] }: Destination, fact: Fact): RuleFiles {
  const moved = { ...fact, folder: '', globs, patterns: compileScope('', globs) };
  const isScoped = (format: string): boolean => globs.length > 0 && sourceAt(path)?.format === format;
  return {
    ...files,
    find: (asked) => files.find(asked) ?? (asked === path ? path : null),
    withFormat: (format) => [...files.withFormat(format), ...(isScoped(format) ? [{ path, folder: '', globs }] : [])],
    factsOf: (asked) => (asked === path ? [moved] : files.factsOf(asked)),
  };
}

/**
 * The fewest files from which each host loads the section on reaching those places, and not before. Null when some host
 * has none, as Codex does not for a folder below the one that it starts in.
 */
export function destinationsFor(
  memory: Memory,
  hosts: Host[],
  { title, fact }: { title: string; fact: Fact },
  places: Place[],
): Destination[] | null {
  const now = currentRuleFiles(memory);
  const files = places.map((place) => (isFolder(place) ? `${place}file` : place));
  const loaded = (among: RuleFiles, { rules }: Host, touched: string[]): string[] =>
    ruleFilesAt(among, rules, { cwd: '', files: touched }, []);
  const options = candidates(memory, fact.source, title, places).flatMap((destination) => {
    const [then, path] = [withFile(now, destination, fact), now.find(destination.path) ?? destination.path];
    // A new CLAUDE.md makes Claude Code pass over the AGENTS.md beside it.
    const hides = (host: Host): boolean =>
      loaded(now, host, files).some((each) => !loaded(then, host, files).includes(each));
    const serves = (host: Host): boolean =>
      !loaded(then, host, []).includes(path) && files.every((file) => loaded(then, host, [file]).includes(path));
    return hosts.some(hides) ? [] : { destination, served: hosts.filter(serves) };
  });
  options.sort((a, b) => b.served.length - a.served.length);
  const chosen = hosts.map((host) => options.find(({ served }) => served.includes(host))?.destination);
  return hosts.length > 0 && chosen.every((each) => each !== undefined) ? unique(chosen) : null;
}
