import { posix } from 'node:path';
import { compareText, groupBy, unique } from '#platform/collections';
import { childOf, depthOf, folderOf, isWithin, lineageOf } from '#platform/repo-path';
import type { Analysis } from './analyse';
import { entriesOf, type Draft, type DraftEntry } from './draft';
import { isDecisionRecord, readDecision } from './findings/decisions';
import { generatedGotchas } from './findings/generated';
import { isHub, keyFilesAmong } from './findings/key-files';
import { code, opening, readmeSummary } from './prose';
import { commandsFor } from './tasks';
import { isAside } from './tree';

const MOST_COUPLED = 3;
/** Packages that one `.ctx` can describe well have no need of another inside. */
const LARGE_PACKAGE = 60;
const FEWEST_OUTSIDE_USERS = 10;
/** With fewer, the package's own `.ctx` has room for them. */
const FEWEST_HUBS = 3;

export interface Reach {
  folder: string;
  depth: number;
  minFiles: number;
}

function relativeTo(folder: string, path: string): string {
  return posix.relative(`/${folder}`, `/${path}`);
}

function summaryOf({ tree, packages, modules }: Analysis, folder: string): string | undefined {
  const described = packages.flatMap((each) =>
    each.folder === folder && each.description ? (opening(each.description, 280) ?? []) : [],
  );
  const documented = [...tree.filesIn(folder), ...tree.filesIn(childOf(folder, 'src'))].flatMap((path) => {
    const module = modules.get(path);
    return module?.speaksForFolder && !module.doc?.startsWith('Package main ') ? (module.doc ?? []) : [];
  });
  // With packages in two languages, each manifest describes only its own half.
  const whole = unique(described).length > 1 ? readmeSummary(tree, folder) : undefined;
  return (
    whole ??
    described.toSorted((a, b) => b.length - a.length)[0] ??
    (folder === '' ? (readmeSummary(tree, folder) ?? documented[0]) : (documented[0] ?? readmeSummary(tree, folder)))
  );
}

/** In a large package, a folder earns its own file when it says what it is for and much outside it depends on it. */
function landmarks(analysis: Analysis, minFiles: number): string[] {
  const { modules, users, packages } = analysis;
  const homes = new Set(['', ...packages.map(({ folder }) => folder)]);
  return [...groupBy(modules.keys(), (path) => lineageOf(path).find((folder) => homes.has(folder)))]
    .filter(([, files]) => files.length > LARGE_PACKAGE)
    .flatMap(([home = '', all]) =>
      [...groupBy(all, folderOf)].filter(([folder, files]) => {
        const outside = files
          .flatMap((path) => [...(users.get(path)?.keys() ?? [])])
          .filter((user) => !isWithin(user, folder));
        const isLeanedOn = files.length >= minFiles && unique(outside).length >= FEWEST_OUTSIDE_USERS;
        const hasHubs = files.filter((path) => isHub(analysis, path)).length >= FEWEST_HUBS;
        return isLeanedOn && hasHubs && folder !== childOf(home, 'src') && summaryOf(analysis, folder) !== undefined;
      }),
    )
    .map(([folder]) => folder);
}

function describe(analysis: Analysis, folder: string, files: string[]): DraftEntry[] {
  const { tree, generated, modules, entryPoints, history } = analysis;
  const packages = analysis.packages.filter((each) => each.folder === folder);
  const inherited = analysis.packages
    .filter((each) => each.folder !== folder && isWithin(folder, each.folder))
    .flatMap(({ gotchas }) => gotchas);
  const calledFor = files.flatMap((path) => modules.get(path)?.commands ?? []);
  const summary = summaryOf(analysis, folder);
  const isOwnEntryPoint = (path: string): boolean =>
    entryPoints.has(path) && !generated.has(path) && !isAside(relativeTo(folder, path));
  const keyFiles = keyFilesAmong(
    analysis,
    files.filter((path) => modules.has(path) || isOwnEntryPoint(path)),
    summary,
  );
  const coupled = history.coupled
    .filter(([first, second]) => files.includes(first) && isWithin(second, folder))
    .slice(0, MOST_COUPLED);
  const gotchas = [
    ...generatedGotchas(
      tree,
      generated,
      folder,
      files.filter((path) => generated.has(path)),
    ),
    ...packages.flatMap((each) => each.gotchas).filter((text) => !inherited.includes(text)),
    ...coupled.map(
      (pair) => `${pair.map((path) => code(relativeTo(folder, path))).join(' and ')} nearly always change together.`,
    ),
  ];
  return [
    ...entriesOf('summary', summary ? [{ text: summary }] : []),
    ...entriesOf(
      'commands',
      commandsFor(tree, folder, packages, calledFor).map(([name, command]) => ({ name, command })),
    ),
    ...entriesOf(
      'key_files',
      keyFiles.map(({ path, why }) => ({ path: relativeTo(folder, path), why })),
    ),
    ...entriesOf(
      'decisions',
      files.filter(isDecisionRecord).flatMap((path) => readDecision(tree, path) ?? []),
    ),
    ...entriesOf(
      'gotchas',
      gotchas.map((text) => ({ text })),
    ),
  ];
}

/** Below the top, a summary repeats the folder's manifest, and a command that also works above it surprises nobody. */
function isObvious({ packages }: Analysis, folder: string, { section, fields }: DraftEntry): boolean {
  if (section !== 'commands') return section === 'summary';
  const defaultsWhere = (holds: (home: string) => boolean): string[] =>
    packages.flatMap((each) => (holds(each.folder) ? each.defaults.map(([, command]) => command) : []));
  const isAbove = (home: string): boolean => home !== folder && isWithin(folder, home);
  const toolOf = (command: string): string => command.replace(/ .*/, '');
  const tools = defaultsWhere(isAbove).map(toolOf);
  const isRepeated = packages.some(
    (each) => isAbove(each.folder) && each.commands.some(([, command]) => command === fields.command),
  );
  // That a package has tests of its own is worth knowing.
  return (
    (isRepeated && fields.name !== 'test') ||
    defaultsWhere((home) => home === folder).some((own) => own === fields.command && tools.includes(toolOf(own)))
  );
}

/** The folders of the packages in this repository that the one in `folder` depends on. */
function dependenciesOf({ packages }: Analysis, folder: string): string[] {
  const names = new Set(packages.flatMap((each) => (each.folder === folder ? each.dependencies : [])));
  return unique(
    packages
      .filter((each) => each.name && names.has(each.name) && !isWithin(folder, each.folder))
      .map((each) => each.folder),
  );
}

/**
 * A draft for each folder that has something to say. Each file is described by the nearest such folder, or by none
 * when a `.ctx` that is `existing` lies nearer.
 */
export function draftFromCode(analysis: Analysis, reach: Reach, existing: string[]): Draft[] {
  const { tree, packages } = analysis;
  const candidates = [...packages.map(({ folder }) => folder), ...landmarks(analysis, reach.minFiles)].filter(
    (folder) => {
      const below = relativeTo(reach.folder, folder);
      return isWithin(folder, reach.folder) && depthOf(below) <= reach.depth && !isAside(`${below}/`);
    },
  );
  const folders = unique([reach.folder, ...candidates]).sort(compareText);
  const described = new Set(existing.map(folderOf));
  const owners = new Set([...folders, ...described]);
  const owned = groupBy(tree.files, (path) => lineageOf(path).find((folder) => owners.has(folder)));
  const drafts = folders.map((folder) => ({ folder, entries: describe(analysis, folder, owned.get(folder) ?? []) }));
  const isWorthIt = ({ folder, entries }: (typeof drafts)[number]): boolean =>
    entries.some((entry) => folder === reach.folder || !isObvious(analysis, folder, entry));
  for (const { folder } of drafts.filter(isWorthIt)) described.add(folder);
  return drafts.flatMap(({ folder, entries }) => {
    // A ref to a folder stays valid even if that folder's file is never written.
    const refs = dependenciesOf(analysis, folder).filter((other) => described.has(other));
    const all = [
      ...entries,
      ...entriesOf(
        'refs',
        refs.map((other) => ({ path: relativeTo(folder, other) })),
      ),
    ];
    return isWorthIt({ folder, entries: all }) ? [{ path: childOf(folder, '.ctx'), entries: all }] : [];
  });
}
