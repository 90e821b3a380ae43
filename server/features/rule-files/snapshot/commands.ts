import { parse as parseToml } from 'smol-toml';
import { compareText, unique } from '#platform/collections';
import { pairsAt } from '#platform/loose-values';
import { withoutByteOrderMark } from '#platform/text';
import { SNAPSHOT_LIMITS } from '#shared/limits/snapshot';
import { justRecipes, makeTargets, type Recipe } from '../task-files';
import { status, type Part } from './part';
import type { RootFile } from './root-files';
import { bounded, code } from './text';

function scripts(prefix: string, manifest: unknown, ...keys: string[]): string[] {
  return pairsAt(manifest, ...keys)
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([name, body]) => (typeof body === 'string' ? `${code(`${prefix}${name}`)} → ${code(body)}` : []));
}

function named(runner: string, recipes: Recipe[]): string[] {
  return unique(recipes.map(({ name }) => code(`${runner} ${name}`)));
}

function pythonScripts(text: string): string[] {
  const manifest = parseToml(text);
  return ['scripts', 'gui-scripts'].flatMap((table) => scripts('', manifest, 'project', table));
}

const READERS: Record<string, (text: string) => string[]> = {
  'pyproject.toml': pythonScripts,
  justfile: (text) => named('just', justRecipes(text)),
  Justfile: (text) => named('just', justRecipes(text)),
  'package.json': (text) => scripts('npm run ', JSON.parse(text), 'scripts'),
  Makefile: (text) => named('make', makeTargets(text)),
};

/** Read from the whole of each entry file, however little of it is shown. Nothing is run. */
export function commandsPart(files: RootFile[]): Part {
  const warnings: string[] = [];
  const lines = files.flatMap(({ name, text, absence }) => {
    try {
      return absence ? [] : (READERS[name]?.(withoutByteOrderMark(text)) ?? []);
    } catch {
      // The parser's own message quotes the file.
      const warning = `${name} could not be parsed, so its commands are not listed.`;
      warnings.push(warning);
      return [warning];
    }
  });
  const list = lines.map((line) => `- ${line}`).join('\n');
  const { text, isCut } = bounded(list || 'No declared commands.', SNAPSHOT_LIMITS.commandsBytes);
  const title = 'Declared Commands';
  return { title, body: text, warnings, statuses: isCut ? [status('truncated', 'commands', title)] : [] };
}
