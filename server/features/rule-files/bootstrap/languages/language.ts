import type { Tree } from '../tree';

/** `runs` is what a declared task does in turn. */
export type Command = [name: string, command: string, runs?: string];

export interface EntryPoint {
  path: string;
  why: string;
}

/** A folder with a manifest. */
export interface Package {
  folder: string;
  name?: string;
  description?: string;
  /** What the manifest declares. */
  commands: Command[];
  /** What the toolchain offers. They count only where the project names no way of its own. */
  defaults: Command[];
  entryPoints: EntryPoint[];
  /** Names of packages, of which some may be in this repository. */
  dependencies: string[];
  gotchas: string[];
}

/** One file's use of another. */
export interface Use {
  target: string;
  symbols: string[];
}

/** What a language needs to keep of a file. Uses are resolved once every file has been read. */
export interface Module {
  /** The comment that describes the file as a whole. */
  doc?: string;
  /** The comment describes the file's folder. */
  speaksForFolder?: boolean;
  entryPoint?: string;
  /** Toolchain commands that only this file's content calls for. */
  commands?: Command[];
  uses: () => Use[];
}

export interface Language {
  sources: RegExp;
  packages: (tree: Tree) => Package[];
  reader: (tree: Tree, packages: Package[]) => (path: string, text: string) => Module;
}

/** The first group of each match. */
export function captures(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map(([, group = '']) => group);
}

/** The names in a list such as `a, type B, c as d`. */
export function importedNames(list: string): string[] {
  return list.split(',').flatMap((item) => /^[\s(]*(?:type\s+)?([A-Za-z_$][\w$]*)/.exec(item)?.[1] ?? []);
}
