import type { Inspector } from '#memory/catalog/drift/inspector';
import { tellsOfThePast } from '#memory/catalog/drift/past-tense';
import { escapePattern } from '#memory/catalog/drift/rewrite';
import { pathsNamed } from '#memory/catalog/paths';
import type { Memory } from '#memory/catalog/refresh';
import type { Fact } from '#memory/fact';
import { isRecord } from '#platform/collections';
import { parseObject } from '#platform/json-text';
import { folderOf, isWithin } from '#platform/repo-path';
import type { ShellStep } from '#platform/shell/line';
import { documentedSteps } from '#platform/shell/match';
import type { Observation } from './finding';
import type { Suspicion } from './symbols';

interface Runner {
  programs: RegExp;
  manifests: string[];
  /** Null when the manifest cannot be read. */
  scriptsIn: (text: string) => string[] | null;
  declaration: (escapedName: string) => string;
  /** A line that brings in scripts from another file. */
  include?: RegExp;
}

function packageScripts(text: string): string[] | null {
  const manifest = parseObject(text);
  return manifest && (isRecord(manifest.scripts) ? Object.keys(manifest.scripts) : []);
}

export const RUNNERS: Runner[] = [
  {
    programs: /^(npm|pnpm|yarn|bun)$/,
    manifests: ['package.json'],
    scriptsIn: packageScripts,
    // A dependency's value is a version, which a script's never is.
    declaration: (name) => `"${name}"\\s*:\\s*"(?![\\d^~*<>]|workspace:|catalog:|latest")`,
  },
  {
    programs: /^make$/,
    manifests: ['Makefile', 'makefile', 'GNUmakefile'],
    scriptsIn: (text) =>
      [...text.matchAll(/^([^\s:=#][^\n:=#]*):(?!=)/gm)].flatMap(([, names = '']) => names.split(/\s+/)),
    declaration: (name) => `^${name} *:(?!=)`,
    include: /^-?include /m,
  },
  {
    programs: /^just$/,
    manifests: ['justfile', 'Justfile', '.justfile'],
    scriptsIn: (text) => [...text.matchAll(/^(?:alias |@)?([\w-]+)[^\n:]*:/gm)].map(([, name = '']) => name),
    declaration: (name) => `^@?${name}( [^\\n:]*)?:(?!=)`,
    include: /^(import|mod)\?? /m,
  },
];

const SCRIPT_NAME = /^\w[\w:.-]*$/;
const TAKES_A_PLACE = /^(-w|--workspace|--filter|-F|workspace)$/;
const OTHER_MANIFEST = /^(-f|--file|--justfile)(=|$)/;

/** `isCertain` is false for `pnpm NAME` and the like, where the name may also be a program or a built-in command. */
function scriptOf([program, ...args]: string[]): { name: string; isCertain: boolean } | null {
  const [first = '', second = ''] = args.filter(
    (word, index) => !word.startsWith('-') && !TAKES_A_PLACE.test(word) && !TAKES_A_PLACE.test(args[index - 1] ?? ''),
  );
  const isRun = /^run(-script)?$/.test(first) && program !== 'make' && program !== 'just';
  const name = isRun ? second : first;
  if (!SCRIPT_NAME.test(name) || args.includes('--if-present')) return null;
  if (program === 'npm' && !isRun && name !== 'test' && name !== 'start') return null;
  return { name, isCertain: isRun && (program === 'npm' || program === 'pnpm') };
}

/** Checks the scripts that commands run against the manifests that declare them. */
export class ScriptChecker {
  readonly unreadable = new Set<string>();
  private readonly inspector: Inspector;
  private readonly manifests: Map<Runner, string[]>;
  private readonly scripts = new Map<string, string[] | null>();

  constructor({ catalog }: Memory, inspector: Inspector) {
    this.inspector = inspector;
    this.manifests = new Map(RUNNERS.map((runner) => [runner, pathsNamed(catalog, runner.manifests)]));
  }

  private declares(runner: Runner, path: string, name: string): boolean {
    if (!this.scripts.has(path)) {
      const text = this.inspector.textOf(path);
      this.scripts.set(path, text === null ? null : runner.scriptsIn(text));
    }
    return this.scripts.get(path)?.includes(name) ?? false;
  }

  private suspectStep(fact: Fact, { words, folder }: ShellStep): Suspicion[] {
    const runner = RUNNERS.find(({ programs }) => programs.test(words[0] ?? ''));
    const script = runner && scriptOf(words);
    if (!runner || !script) return [];
    const { name, isCertain } = script;
    const all = this.manifests.get(runner) ?? [];
    const above = all.filter((path) => isWithin(fact.folder, folderOf(path)));
    const isRunHere = folder === '' && !words.some((word) => OTHER_MANIFEST.test(word));
    // Prose seldom says which package a command is run in.
    const paths = fact.section === 'commands' && isRunHere ? above : all;
    const [nearest] = above;
    if (nearest === undefined || paths.some((path) => this.declares(runner, path, name))) return [];
    // The script may be in a manifest that cannot be seen.
    if (paths.some((path) => this.inspector.isLeftOut(path))) return [];
    if (above.some((path) => runner.include?.test(this.inspector.textOf(path) ?? ''))) return [];
    const broken = above.filter((path) => this.scripts.get(path) === null);
    for (const path of broken) this.unreadable.add(path);
    if (broken.length > 0) return [];

    const declaration = new RegExp(runner.declaration(escapePattern(name)), 'm');
    const confirm: Suspicion['confirm'] = (past): Observation | null => {
      const former = above.find((path) => declaration.test(Object.values(past.get(path) ?? {}).join('\n')));
      // Prose may give an example, or a command for another project.
      if (former === undefined && !(isCertain && fact.section === 'commands')) return null;
      const path = former ?? nearest;
      const details = `${path} ${former ? 'no longer declares' : 'does not declare'} "${name}".`;
      return { reason: 'script_missing', path, name, details, hasNoHistory: !former };
    };
    return [{ fact, paths: above, confirm }];
  }

  suspect(fact: Fact): Suspicion[] {
    const current = fact.commands.filter((command) => fact.section === 'commands' || !tellsOfThePast(fact, command));
    return current.flatMap(documentedSteps).flatMap((step) => this.suspectStep(fact, step));
  }
}
