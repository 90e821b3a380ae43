import { groupBy, unique } from '#platform/collections';
import { childOf, folderOf, isWithin, joinInside, nameOf } from '#platform/repo-path';
import { commentSummary } from '../prose';
import type { Tree } from '../tree';
import { captures, type Command, type Language, type Package, type Use } from './language';

const DECLARATION = /^(?:func|type|var|const) (\w+)/gm;
const COMMENTS_AND_STRINGS = /\/\/.*|\/\*[^]*?\*\/|"(?:\\.|[^"\\\n])*"|`[^`]*`/g;
const IGNORED = /^\/\/(go:| \+)build .*\bignore/m;
/** Programs that serve the project's own build, and are not what it makes. */
const TOOLING = /(^|\/)(scripts?|helpers|hack|tools|gen(-\w+)?)\//;
const PACKAGE_DOC = /^(?:\/\/ |\/\*\s*)((?:Package|Command) \w[^]{0,600}?)(?:\*\/|\n\/\/\n|\n\n|\npackage )/m;

function readPackage(tree: Tree, path: string): Package {
  const folder = folderOf(path);
  const text = tree.read(path);
  const name = /^module\s+"?([^\s"]+)/m.exec(text)?.[1];
  if (name === undefined) tree.notes.add(`${path} names no module, so imports of its packages were not followed.`);
  const isLinted = tree.filesIn(folder).some((file) => nameOf(file).startsWith('.golangci.'));
  const isTested = tree.files.some((file) => file.endsWith('_test.go') && isWithin(file, folder));
  const test: Command[] = isTested ? [['test', 'go test ./...']] : [];
  return {
    folder,
    name,
    commands: [],
    defaults: [['build', 'go build ./...'], ...test, ['lint', isLinted ? 'golangci-lint run' : 'go vet ./...']],
    entryPoints: [],
    dependencies: captures(text, /^(?:require)?[ \t]+(\S+) v\S+$/gm),
    gotchas: [],
  };
}

/** The folders of this repository that a file imports, by the name that the file uses for each. */
function importsOf(text: string, modules: Package[]): Map<string, string> {
  const lines = captures(text, /^import (\([^)]*\)|.*)/gm).join('\n');
  return new Map(
    [...lines.matchAll(/(?:(\w+) )?"([^"]+)"/g)].flatMap(([, alias, imported = '']): [string, string][] => {
      const home = modules.find(({ name }) => name !== undefined && isWithin(imported, name));
      const folder = home ? joinInside(home.folder, `.${imported.slice(home.name?.length)}`) : null;
      return folder === null ? [] : [[alias ?? nameOf(imported.replace(/\/v\d+$/, '')), folder]];
    }),
  );
}

/** Go imports folders. The names that a file uses tell which of a folder's files it depends on. */
export const go: Language = {
  sources: /\.go$/,
  packages: (tree) => tree.named(/^go\.mod$/).map((path) => readPackage(tree, path)),
  reader(_tree, packages) {
    const modules = packages.toSorted((a, b) => (b.name?.length ?? 0) - (a.name?.length ?? 0));
    // Null for a name that several files declare, one for each platform: none of them is the one to read.
    const declarations = new Map<string, string | null>();
    return (path, text) => {
      const folder = folderOf(path);
      const body = text.replaceAll(COMMENTS_AND_STRINGS, '');
      for (const name of unique(captures(body, DECLARATION))) {
        const qualified = childOf(folder, name);
        declarations.set(qualified, declarations.has(qualified) ? null : path);
      }
      const imports = importsOf(text, modules);
      // Only exported names count within a package: a lower-case one is too often a local variable.
      const mentions = unique(
        [...body.matchAll(/(?<![\w.])(?:(\w+)\.)?([A-Z]\w*)\b(?!:| +[\w*[])/g)].flatMap(([, qualifier, name = '']) => {
          const home = qualifier === undefined ? folder : imports.get(qualifier);
          return home === undefined ? [] : [childOf(home, name)];
        }),
      );
      const uses = (): Use[] =>
        [...groupBy(mentions, (mention) => declarations.get(mention))].flatMap(([target, names]) =>
          target ? [{ target, symbols: names.map(nameOf) }] : [],
        );
      const isProgram =
        /^package main\b/m.test(body) && /^func main\(/m.test(body) && !IGNORED.test(text) && !TOOLING.test(path);
      const program = nameOf(
        folder || (modules.find((each) => each.folder === '')?.name ?? 'main').replace(/\/v\d+$/, ''),
      );
      const doc = commentSummary(
        PACKAGE_DOC.exec(text.replace(/(?<=^package )[^]*/m, ''))?.[1]?.replaceAll(/^\/\/ ?/gm, ''),
      );
      return {
        doc,
        speaksForFolder: true,
        entryPoint: isProgram ? `Entry point of the ${program} program.` : undefined,
        commands: /^\/\/go:generate /m.test(text) ? [['generate', 'go generate ./...']] : [],
        uses,
      };
    };
  },
};
