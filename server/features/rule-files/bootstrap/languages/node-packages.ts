import { at, pairsAt, textAt } from '#platform/loose-values';
import { childOf, folderOf, joinInside, lineageOf } from '#platform/repo-path';
import { textsIn } from '#platform/yaml/data';
import { code } from '../prose';
import { isTaskName } from '../tasks';
import type { Tree } from '../tree';
import type { Command, EntryPoint, Package } from './language';

const EXTENSIONS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs', '.vue', '.svelte'];
const BUILT = /^(\.\/)?(dist|build|lib|out)\/((esm|cjs|es|src)\/)?/;
const LOCKFILES = {
  pnpm: ['pnpm-lock.yaml', 'pnpm-workspace.yaml'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
};

/** The file behind an import, which may leave out its extension or give that of the compiled file. */
export function resolveScript(tree: Tree, path: string | null): string | undefined {
  if (path === null) return undefined;
  const stem = path.replace(/(\.d)?\.[cm]?[jt]sx?$/, '');
  return tree.first([
    path,
    ...EXTENSIONS.map((end) => stem + end),
    ...EXTENSIONS.map((end) => childOf(path, `index${end}`)),
  ]);
}

/** A manifest names built files. An agent needs the source that they come from. */
function sourceOf(tree: Tree, folder: string, written: string): string | undefined {
  return [written.replace(BUILT, 'src/'), written]
    .map((path) => resolveScript(tree, joinInside(folder, path)))
    .find((path) => path !== undefined && !path.endsWith('.json'));
}

function entryPointsOf(tree: Tree, folder: string, manifest: unknown): EntryPoint[] {
  const name = textAt(manifest, 'name');
  const onlyBin = textAt(manifest, 'bin');
  const bins = onlyBin && name ? [[name.replace(/^@.*\//, ''), onlyBin]] : pairsAt(manifest, 'bin');
  const commands = bins.flatMap(([bin, target]) => {
    const path = typeof target === 'string' ? sourceOf(tree, folder, target) : undefined;
    return path ? [{ path, why: `Entry point of the ${bin} command.` }] : [];
  });
  const exported = at(manifest, 'exports', '.') ?? at(manifest, 'exports');
  const main = textsIn([at(manifest, 'source'), exported, at(manifest, 'module'), at(manifest, 'main')])
    .map((written) => sourceOf(tree, folder, written))
    .find((path) => path !== undefined);
  const started = /^(?:node|tsx|ts-node|bun|nodemon) (?:-\S+ )*(\S+)$/.exec(
    textAt(manifest, 'scripts', 'start') ?? '',
  )?.[1];
  const start = started && sourceOf(tree, folder, started);
  return [
    ...commands,
    ...(start ? [{ path: start, why: 'What the start script runs.' }] : []),
    ...(main && main !== start ? [{ path: main, why: `What importers of ${name ?? 'this package'} get.` }] : []),
  ];
}

function managerOf(tree: Tree, folder: string): string {
  for (const above of lineageOf(folder)) {
    const declared = /"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)@/.exec(tree.readIn(above, 'package.json'))?.[1];
    const locked = Object.entries(LOCKFILES).find(([, names]) => names.some((name) => tree.has(childOf(above, name))));
    const manager = declared ?? (tree.has(childOf(above, 'package-lock.json')) ? 'npm' : locked?.[0]);
    if (manager) return manager;
  }
  return 'npm';
}

function commandsOf(manifest: unknown, manager: string): Command[] {
  return pairsAt(manifest, 'scripts')
    .filter(
      ([name, script]) => isTaskName(name) && typeof script === 'string' && !/^\s*(echo\b|exit\b|true$|$)/.test(script),
    )
    .map(([name, script]) => {
      // `bun test` is Bun's own runner, not the script.
      const isShort = manager !== 'bun' && (name === 'test' || name === 'start');
      return [name, `${manager} ${isShort ? '' : 'run '}${name}`, String(script)];
    });
}

export function nodePackages(tree: Tree): Package[] {
  return tree.named(/^package\.json$/).map((path) => {
    const folder = folderOf(path);
    const manifest = tree.parse(path, 'JSON', JSON.parse);
    const manager = managerOf(tree, folder);
    const setsManager = manager !== 'npm' && (folder === '' || managerOf(tree, folderOf(folder)) !== manager);
    return {
      folder,
      name: textAt(manifest, 'name'),
      description: textAt(manifest, 'description'),
      commands: commandsOf(manifest, manager),
      defaults: [],
      entryPoints: entryPointsOf(tree, folder, manifest),
      dependencies: ['dependencies', 'peerDependencies'].flatMap((key) => pairsAt(manifest, key).map(([name]) => name)),
      gotchas: setsManager
        ? [`Install and add dependencies with ${code(manager)}, not npm, which would ignore its lockfile.`]
        : [],
    };
  });
}
