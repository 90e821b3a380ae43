import { memoized } from '#platform/collections';
import { childOf, folderOf, joinInside, lineageOf } from '#platform/repo-path';
import { commentSummary } from '../prose';
import type { Tree } from '../tree';
import { importedNames, type Language, type Package } from './language';
import { nodePackages, resolveScript } from './node-packages';

const IMPORT =
  /^(?:import|export)\s([^'";=()]{0,2000}?)\bfrom\s*['"]([^'"\n]+)['"]|(?:\b(?:const|let|var) (\w+|\{[^{}]{0,2000}\}) = (?:await )?)?\b(?:import|require)\(\s*['"]([^'"\n]+)['"]/gm;
// A comment that touches the code below it describes that code, not the file.
const HEADER = /^(?:#!.*\n)?\s*(?:\/\*\*?((?:(?!\*\/)[^]){0,3000})\*\/|((?:\/\/.*\n)*\/\/.*))\n(?:\n|import\b)/;

interface Alias {
  prefix: string;
  /** With `*` for the rest of the specifier. */
  target: string;
}

/** Wildcards in `imports` and `paths`. They are matched as text, since a tsconfig may have comments. */
function aliasesIn(tree: Tree, folder: string): Alias[] {
  return ['package.json', 'tsconfig.json', 'tsconfig.base.json', 'jsconfig.json'].flatMap((name) => {
    const text = tree.readIn(folder, name);
    const base = /"baseUrl"\s*:\s*"([^"]*)"/.exec(text)?.[1] ?? '.';
    return [...text.matchAll(/"([^".*\s][^"*\s]*)\*"\s*:\s*(?:\[\s*)?"([^"]*\*[^"]*)"/g)].flatMap(
      ([, prefix = '', written]) => {
        const target = joinInside(folder, `${base}/${written}`);
        return target === null ? [] : [{ prefix, target }];
      },
    );
  });
}

function resolver(tree: Tree, packages: Package[]): (folder: string, specifier: string) => string | undefined {
  const byName = new Map(packages.map((each) => [each.name, each]));
  const aliasesOf = memoized((folder) => aliasesIn(tree, folder));
  return (folder, specifier) => {
    if (specifier.startsWith('.')) return resolveScript(tree, joinInside(folder, specifier));
    const alias = lineageOf(folder)
      .flatMap(aliasesOf)
      .find(({ prefix }) => specifier.startsWith(prefix));
    if (alias)
      return resolveScript(
        tree,
        alias.target.replace('*', () => specifier.slice(alias.prefix.length)),
      );
    const [, name, inner = 'index'] = /^((?:@[^/]+\/)?[^/]+)(?:\/(.+))?$/.exec(specifier) ?? [];
    const home = name === undefined ? undefined : byName.get(name)?.folder;
    if (home === undefined) return undefined;
    return resolveScript(tree, childOf(home, `src/${inner}`)) ?? resolveScript(tree, childOf(home, inner));
  };
}

export const javascript: Language = {
  sources: /(?<!\.min|\.d)\.([cm]?[jt]sx?|vue|svelte)$/,
  packages: nodePackages,
  reader(tree, packages) {
    const resolve = resolver(tree, packages);
    return (path, text) => {
      const [, block, lines] = HEADER.exec(text) ?? [];
      const uses = [...text.matchAll(IMPORT)].flatMap(([, clause, from, binding, called]) => {
        const target = resolve(folderOf(path), from ?? called ?? '');
        return target ? [{ target, symbols: importedNames((clause ?? binding ?? '').replaceAll(/[{}]/g, ',')) }] : [];
      });
      const comment = (block ?? lines)?.replaceAll(/^\s*?(\/\/+|\*) ?|@file(overview)? /gm, '');
      return { doc: commentSummary(comment), uses: () => uses };
    };
  },
};
