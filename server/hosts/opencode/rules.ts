import { isAbsolute, join } from 'node:path';
import { unique } from '#platform/collections';
import { listOrEmpty } from '#platform/files';
import { compileGlob } from '#platform/globs';
import { matchesAny } from '#platform/path-pattern';
import { childOf } from '#platform/repo-path';
import type { RuleText } from '../events';
import { folderFrom } from '../host';
import { fieldOf, textField } from '../payload';
import { settingsIn, type RuleLoading, type SessionPlace } from '../rule-loading';

const SETTINGS = ['opencode.json', 'opencode.jsonc'];
/** Not a path in the repository, or a glob that would have a hook walk all of it. */
const UNFOLLOWED = /^~|:\/\/|\.\.\/|\*\*|[?[{\\]/;

export function userSettingsFolder(): string {
  return join(folderFrom('XDG_CONFIG_HOME', '.config'), 'opencode');
}

/** At the start, one AGENTS.md in any folder keeps every CLAUDE.md out. Later, each folder is taken by itself. */
const usualFiles: RuleLoading['filesIn'] = (exists, existsAtStart, isAtStart) => [
  (isAtStart ? existsAtStart : exists)('AGENTS.md') ? 'AGENTS.md' : 'CLAUDE.md',
];

/** The names below a folder that a path with `*` in it stands for. */
function namesFor(folder: string, pattern: string): string[] {
  const expand = (found: string[], step: string): string[] => {
    if (!step.includes('*')) return found.map((path) => childOf(path, step));
    const name = compileGlob('', step);
    return found.flatMap((path) =>
      listOrEmpty(join(folder, path)).flatMap((each) => (matchesAny(name, each) ? childOf(path, each) : [])),
    );
  };
  return pattern.replace(/^\.\//, '').split('/').reduce(expand, ['']);
}

function isSet(variable: string): boolean {
  return /^(1|true)$/i.test(process.env[variable] ?? '');
}

/** The `instructions` of all its settings add up, and it looks for each in every folder down to where it began. */
function configured({ folders }: SessionPlace): Partial<RuleLoading> {
  if (isSet('OPENCODE_DISABLE_PROJECT_CONFIG')) return { filesIn: () => [] };
  const patterns = [userSettingsFolder(), ...folders, ...folders.map((folder) => join(folder, '.opencode'))]
    .flatMap((folder) => SETTINGS.flatMap((name): unknown => settingsIn(join(folder, name))?.instructions))
    .filter((pattern) => typeof pattern === 'string')
    .filter((pattern) => pattern !== '' && !isAbsolute(pattern) && !UNFOLLOWED.test(pattern));
  const added = unique(folders.flatMap((folder) => patterns.flatMap((pattern) => namesFor(folder, pattern))));
  const skipsClaude = isSet('OPENCODE_DISABLE_CLAUDE_CODE') || isSet('OPENCODE_DISABLE_CLAUDE_CODE_PROMPT');
  return {
    filesIn: (exists, existsAtStart, isAtStart) =>
      unique([
        ...(skipsClaude ? ['AGENTS.md'] : usualFiles(exists, existsAtStart, isAtStart)),
        ...(isAtStart ? added : []),
      ]),
  };
}

/** The rule files that a read has brought, as its result lists them. */
export function listedIn(state: unknown): string[] {
  return [fieldOf(fieldOf(state, 'metadata'), 'loaded')].flat().filter((path) => typeof path === 'string');
}

/** The same with their texts, which follow the file that was read. */
export function rulesIn(state: unknown): RuleText[] {
  let rest = textField(state, 'output') ?? '';
  rest = rest.slice(0, Math.max(0, rest.lastIndexOf('\n</system-reminder>')));
  const found: RuleText[] = [];
  for (const path of listedIn(state).toReversed()) {
    const heading = `Instructions from: ${path}\n`;
    const start = rest.lastIndexOf(heading);
    if (start === -1) continue;
    found.unshift({ path, text: rest.slice(start + heading.length) });
    rest = rest.slice(0, start).replace(/\n\n$/, '');
  }
  return found;
}

export const rules: RuleLoading = {
  filesIn: usualFiles,
  loadsOnTouch: true,
  // Each result lists what came with it, so nothing is guessed.
  loadsAt: () => 'none',
  importDepth: 0,
  mostBytes: Infinity,
  configured,
};
