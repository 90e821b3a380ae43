import { join } from 'node:path';
import picomatch from 'picomatch';
import { globFault } from '#platform/globs';
import type { ToolCall } from '../events';
import { settingsIn, userFolder, type Loads, type RuleLoading, type SessionPlace } from '../rule-loading';
import { reportedRules } from './reported-rules';

const OWN_FILES = ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'];
const SHARED_FILES = ['AGENTS.md', '.claude/AGENTS.md'];
const SHOWS_FILE = /^\s*(cat|head|tail|nl|grep|rg|sed -n)\s/;
const QUOTED = /'[^']*'|"[^"$`]*"/g;
/** It makes a line more than one command on one named file. */
const SHELL_SYNTAX = /[|&;<>$`*?{(\n]|\s-i/;

function loadsAt({ tool, use: { command } }: ToolCall): Loads {
  if (tool === 'Read') return 'all';
  if (command === undefined) return 'all_but_agents_md';
  const isPlainRead = tool === 'Bash' && SHOWS_FILE.test(command) && !SHELL_SYNTAX.test(command.replaceAll(QUOTED, ''));
  return isPlainRead ? 'all_but_agents_md' : 'none';
}

/** The lists of all its settings add up, and their patterns are for absolute paths. */
function configured(place: SessionPlace): Partial<RuleLoading> {
  const [root = '', start = root] = [place.folders[0], place.folders.at(-1)];
  const files = [
    join(userFolder(place, '.claude', 'projects', 1), 'settings.json'),
    join(start, '.claude/settings.json'),
    join(start, '.claude/settings.local.json'),
  ];
  const patterns = files
    .flatMap((path): unknown => settingsIn(path)?.claudeMdExcludes)
    .filter((pattern) => typeof pattern === 'string')
    .filter((pattern) => pattern !== '' && globFault(pattern, 'scope')?.severity !== 'error');
  if (patterns.length === 0) return {};
  const matches = picomatch(patterns, { dot: true });
  return { isExcluded: (path) => matches(join(root, path).replaceAll('\\', '/')) };
}

export const rules: RuleLoading = {
  filesIn: (exists, existsAtStart) =>
    OWN_FILES.some((name) => exists(name) || existsAtStart(name)) ? OWN_FILES : SHARED_FILES,
  loadsOnTouch: true,
  loadsAt,
  startsBare: (type) => type === 'Explore' || type === 'Plan',
  importDepth: 4,
  scopedFormats: ['claude-rules'],
  globs: { ignoresCase: true, neverMatches: /^\.\.?\// },
  mostBytes: Infinity,
  configured,
  reported: reportedRules,
};
