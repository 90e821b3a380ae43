import type { RuleLoading } from '../rule-loading';
import { reportedRules } from './reported-rules';

const FILES = ['.github/copilot-instructions.md', 'AGENTS.md', 'CLAUDE.md', 'GEMINI.md'];
const TAKES_NO_IMPORTS = /(^|\/)(GEMINI\.md$|\.github\/instructions\/|\.claude\/rules\/)/;

/** It reads the files of other hosts beside its own. */
export const rules: RuleLoading = {
  filesIn: (_exists, _existsAtStart, isAtStart) => (isAtStart ? FILES : [...FILES, '.claude/CLAUDE.md']),
  loadsOnTouch: true,
  loadsAt: ({ tool }) => (tool === 'Read' ? 'all' : 'none'),
  loadsOnce: true,
  mayStayBare: true,
  startsBare: (type) => type !== 'general-purpose',
  importDepth: 6,
  followsImportsOf: (path) => !TAKES_NO_IMPORTS.test(path),
  scopedFormats: ['copilot-instructions', 'claude-rules'],
  // The name of a folder does not stand for the files in it.
  globs: { ignoresCase: false, neverMatches: /^[^*?{]*\/$|^(.*\/)?[^*?{./]+$/, fromStart: /^\*\*(\/\*)?$/ },
  heedsExcludeAgent: true,
  mostBytes: Infinity,
  reported: reportedRules,
};
