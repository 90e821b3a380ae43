import { holdsText, type Inspector } from '#memory/catalog/drift/inspector';
import { pathsNamed } from '#memory/catalog/paths';
import type { Memory } from '#memory/catalog/refresh';
import type { Fact } from '#memory/fact';
import { unique } from '#platform/collections';
import { folderOf, nameOf } from '#platform/repo-path';
import { documentedSteps } from '#platform/shell/match';
import { isListedAsPresent, isSaidToBePresent } from './claims';
import type { Observation } from './finding';

interface Toolchain {
  programs: RegExp;
  /** The word before a package's name. */
  selector: RegExp;
  manifest: string;
  name: RegExp;
}

const NODE: Toolchain = {
  programs: /^(pnpm|yarn|npm|bun|turbo)$/,
  selector: /^(--filter|-F|--workspace|workspace)$/,
  manifest: 'package.json',
  name: /"name"\s*:\s*"([^"]+)"/,
};
const CARGO: Toolchain = {
  programs: /^cargo$/,
  selector: /^(-p|--package)$/,
  manifest: 'Cargo.toml',
  name: /^\[package\][^[]*?^name *= *"([^"]+)"/m,
};
const DEPENDENCY_LISTS = ['package.json', 'Cargo.lock', 'pnpm-lock.yaml', 'package-lock.json', 'yarn.lock', 'bun.lock'];

/** Not a path, a pattern or a placeholder. */
const PLAIN_NAME = /^(@[a-z][\w-]*\/)?[a-z][\w-]*$/;
const PLACEHOLDER = /(^|[/_-])(package|pkg|crate|workspace|app)s?$/;

const SCOPED_NAME = /`(@[\w-]+\/[\w-]+)`/g;

function selectedBy({ selector }: Toolchain, words: string[]): string | undefined {
  const own = words.flatMap((word) => word.split('='));
  const at = own.findIndex((word) => word === '--' || selector.test(word));
  // These pass what follows a script's name on to the script.
  const isScripts = at > 1 && /^(pnpm|yarn|bun)$/.test(own[0] ?? '');
  return at === -1 || own[at] === '--' || isScripts ? undefined : own[at + 1];
}

/** Checks the packages that a fact names against those that the repository has. */
export class PackageChecker {
  private readonly memory: Memory;
  private readonly inspector: Inspector;
  private readonly known = new Map<Toolchain, Set<string> | null>();

  constructor(memory: Memory, inspector: Inspector) {
    this.memory = memory;
    this.inspector = inspector;
  }

  /** Each under its name, with or without its scope, and under its folder's. Null when some cannot be seen. */
  private packagesOf(toolchain: Toolchain): Set<string> | null {
    if (!this.known.has(toolchain)) {
      const paths = pathsNamed(this.memory.catalog, [toolchain.manifest]);
      const names = paths.flatMap((path) => {
        const name = toolchain.name.exec(this.inspector.textOf(path) ?? '')?.[1] ?? '';
        return [name, nameOf(name), nameOf(folderOf(path))];
      });
      const isSeen = paths.length > 1 && paths.every((path) => this.inspector.textOf(path) !== null);
      this.known.set(toolchain, isSeen ? new Set(names) : null);
    }
    return this.known.get(toolchain) ?? null;
  }

  /** A dependency may share our scope, and `cargo update -p` selects one. */
  private isDependency(name: string): boolean {
    return pathsNamed(this.memory.catalog, DEPENDENCY_LISTS).some((path) => {
      const text = this.inspector.textOf(path);
      return text === null || (name.startsWith('@') ? holdsText(text, name) : text.includes(`name = "${name}"`));
    });
  }

  private lacks(toolchain: Toolchain, name: string): boolean {
    return PLAIN_NAME.test(name) && !PLACEHOLDER.test(name) && this.packagesOf(toolchain)?.has(name) === false;
  }

  /** A name such as `@shop/cart` is one of ours when others with that scope are. */
  private isOurs(name: string): boolean {
    return [...(this.packagesOf(NODE) ?? [])].some((known) => folderOf(known) === folderOf(name));
  }

  check(fact: Fact): Observation[] {
    const selected = fact.commands.flatMap(documentedSteps).flatMap(({ words }) => {
      const toolchain = [NODE, CARGO].find(({ programs }) => programs.test(words[0] ?? ''));
      const name = toolchain && selectedBy(toolchain, words);
      return toolchain && name && this.lacks(toolchain, name) ? [name] : [];
    });
    const scoped = [...fact.content.matchAll(SCOPED_NAME)].map(([, name = '']) => name);
    const missing = [
      ...selected,
      ...scoped.filter((name) => this.isOurs(name) && this.lacks(NODE, name) && isSaidToBePresent(fact, name)),
    ];
    return unique(missing)
      .filter((name) => isListedAsPresent(fact, name) && !this.isDependency(name))
      .map((name) => ({
        reason: 'package_missing',
        path: null,
        name,
        details: `The repository has no package named ${name}.`,
      }));
  }
}
