import { join } from 'node:path';
import { allFiles } from '#memory/catalog/paths';
import { commitFiles } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { isNeverRead } from '#memory/private-files';
import { statOrNull } from '#platform/files';
import { isWithin } from '#platform/repo-path';
import { plural } from '#platform/text';
import { giveWay } from '#platform/turns';
import { BOOTSTRAP_LIMITS } from '#shared/limits/bootstrap';
import { generatorOf, isLockfile, markedInAttributes, MAY_BE_GENERATED, type Generated } from './findings/generated';
import { FEWEST_COMMITS, readHistory, type History } from './findings/history';
import { go } from './languages/go';
import { javascript } from './languages/javascript';
import { captures, type Module, type Package } from './languages/language';
import { python } from './languages/python';
import { rust } from './languages/rust';
import { abridged } from './prose';
import { isAside, Tree } from './tree';

const LANGUAGES = [javascript, python, go, rust];
const MOST_SUBMODULES_NAMED = 3;
const FILES_BETWEEN_PAUSES = 100;

export type Progress = (step: string) => void;

/** What the whole repository shows, whichever part of it is being described. */
export interface Analysis {
  tree: Tree;
  packages: Package[];
  /** Source files that people wrote, without tests and examples. */
  modules: Map<string, Module>;
  /** For each file, the files that use it and the names that they take. */
  users: Map<string, Map<string, string[]>>;
  entryPoints: Map<string, string>;
  generated: Generated;
  history: History;
}

function openTree({ catalog, repository, survey }: Memory): Tree {
  const paths = allFiles(catalog);
  // A name with a line end, a backslash or a space at its edge would not read back from a `.ctx` as the same file.
  const isOdd = (path: string): boolean => /[\p{Cc}\\`]|(^|\/)\s|\s$/u.test(path);
  const readable = paths.filter((path) => !isOdd(path) && !isNeverRead(repository.root, survey.neverRead, path));
  const vendored = new Set(markedInAttributes(new Tree(repository.root, readable), 'vendored'));
  const tree = new Tree(
    repository.root,
    readable.filter((path) => !vendored.has(path)),
  );
  const odd = paths.filter(isOdd).length;
  if (odd > 0) tree.notes.add(`Left out ${plural(odd, 'file')} whose name cannot be written in a .ctx.`);
  const submodules = captures(tree.read('.gitmodules'), /^[ \t]*path *= *(.+)/gm);
  if (submodules.length > 0)
    tree.notes.add(`Submodules were not read: ${abridged(submodules, MOST_SUBMODULES_NAMED, 'others')}.`);
  return tree;
}

function historyNote({ repository: { git } }: Memory, commits: number): string | null {
  if (git && statOrNull(join(git.commonDir, 'shallow'))) {
    return `This is a shallow clone with ${plural(commits, 'commit')}, so the files that change most may be missing.`;
  }
  if (commits >= FEWEST_COMMITS) return null;
  const cause = git
    ? `The history has ${commits === 0 ? 'no commits' : `only ${plural(commits, 'commit')}`}`
    : 'This is not a git repository';
  return `${cause}, so the files that change most are not known.`;
}

function usersOf(modules: Analysis['modules']): Analysis['users'] {
  const users: Analysis['users'] = new Map();
  for (const [path, module] of modules) {
    for (const { target, symbols } of module.uses().filter((use) => use.target !== path)) {
      const known = users.get(target) ?? new Map<string, string[]>();
      users.set(target, known.set(path, [...(known.get(path) ?? []), ...symbols]));
    }
  }
  return users;
}

/** Past the limit on files, those under `focus` are the ones read. */
export async function analyse(memory: Memory, focus: string, progress: Progress): Promise<Analysis> {
  const tree = openTree(memory);
  const languages = LANGUAGES.map((language) => {
    const packages = language.packages(tree);
    return { sources: language.sources, packages, read: language.reader(tree, packages) };
  });
  const languageOf = (path: string): (typeof languages)[number] | undefined =>
    languages.find(({ sources }) => sources.test(path));
  const readable = tree.files.filter((path) => languageOf(path) ?? (MAY_BE_GENERATED.test(path) && !isLockfile(path)));
  const chosen = readable
    .sort((a, b) => Number(isWithin(b, focus)) - Number(isWithin(a, focus)))
    .slice(0, BOOTSTRAP_LIMITS.bootstrapFilesRead);
  if (chosen.length < readable.length) {
    tree.notes.add(`Only ${plural(chosen.length, 'file')} were read. Describe the rest one folder at a time.`);
  }

  const modules: Analysis['modules'] = new Map();
  const generated: Generated = new Map(markedInAttributes(tree, 'generated').map((path) => [path, '']));
  for (const [index, path] of chosen.entries()) {
    if (index % FILES_BETWEEN_PAUSES === 0) {
      progress(`Reading files: ${index} of ${chosen.length}`);
      await giveWay();
    }
    const text = tree.read(path);
    const generator = generatorOf(path, text);
    if (generator !== null) generated.set(path, generator);
    const module = generated.has(path) || isAside(path) ? undefined : languageOf(path)?.read(path, text);
    if (module) modules.set(path, module);
  }

  const packages = languages.flatMap((language) => language.packages);
  const found = [...modules].flatMap(([path, { entryPoint }]) => (entryPoint ? [{ path, why: entryPoint }] : []));
  const entryPoints = [...packages.flatMap((each) => each.entryPoints), ...found].reverse();
  const commits = commitFiles(memory.catalog);
  const note = historyNote(memory, commits.length);
  if (note) tree.notes.add(note);
  return {
    tree,
    packages,
    modules,
    users: usersOf(modules),
    entryPoints: new Map(entryPoints.map(({ path, why }) => [path, why])),
    generated,
    history: readHistory(commits, (path) => modules.has(path) && !/\.config\.\w+$/.test(path)),
  };
}
