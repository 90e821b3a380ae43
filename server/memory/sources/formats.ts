import type { SourceEntry } from './source';

export interface Format {
  name: string;
  /** Matches the end of a path. What comes before the match is the folder that the source speaks for. */
  path: RegExp;
  /** The front matter key that limits it to some files. */
  scopeKey?: string;
  /** Without a scope or an "always" mark, its host loads it only on demand. */
  onRequestByDefault?: boolean;
  /** Whether `@path` pulls in another file. */
  imports?: boolean;
}

export const CTX_FORMAT = 'ctx';
export const IMPORT_FORMAT = 'import';
export const PLANNING_FORMAT = 'planning';

const FORMATS: Format[] = [
  { name: CTX_FORMAT, path: /(^|\/)\.ctx$/ },
  { name: 'claude-rules', path: /(^|\/)\.claude\/rules\/.+\.md$/i, scopeKey: 'paths' },
  { name: 'cursor', path: /(^|\/)\.cursor\/rules\/.+\.mdc?$/i, scopeKey: 'globs', onRequestByDefault: true },
  { name: 'cursorrules', path: /(^|\/)\.cursorrules$/ },
  { name: 'copilot', path: /(^|\/)\.github\/copilot-instructions\.md$/i },
  {
    name: 'copilot-instructions',
    path: /(^|\/)\.github\/instructions\/.+\.instructions\.md$/i,
    scopeKey: 'applyto',
    onRequestByDefault: true,
  },
  { name: 'windsurf', path: /(^|\/)(\.windsurfrules|\.(windsurf|devin)\/rules\/.+\.md)$/i, scopeKey: 'globs' },
  {
    name: 'cline',
    path: /(^|\/)(\.clinerules|\.cline(rules|\/rules)\/(?!workflows\/).+\.(md|txt))$/i,
    scopeKey: 'paths',
  },
  { name: 'agents', path: /(^|\/)AGENTS(\.override)?\.md$/, imports: true },
  { name: 'claude', path: /(^|\/)(\.claude\/)?CLAUDE(\.local)?\.md$/, imports: true },
  { name: 'gemini', path: /(^|\/)(\.gemini\/)?GEMINI\.md$/, imports: true },
  {
    name: PLANNING_FORMAT,
    path: /(^|\/)\.planning\/(PROJECT|STATE|(phases|quick|milestones\/[^/]+-phases)\/[^/]+\/([^/]+-)?(SUMMARY|CONTEXT))\.md$/,
  },
];

const IMPORTED: Format = { name: IMPORT_FORMAT, path: /$/, imports: true };

/** Folders that hold rule files. They are entered even when git ignores them or they are links. */
export const RULE_FOLDER =
  /(^|\/)(\.(claude|cursor|windsurf|devin|cline|gemini)(\/rules(\/.*)?)?|\.clinerules|\.github\/instructions|\.planning(\/(phases|quick|milestones)(\/.*)?)?)$/;

export function formatNamed(name: string): Format {
  return FORMATS.find((format) => format.name === name) ?? IMPORTED;
}

const LIKELY_SOURCE = /(\.ctx|rules|\.md|\.mdc|\.txt)$/i;

export function sourceAt(path: string): SourceEntry | null {
  if (!LIKELY_SOURCE.test(path)) return null;
  for (const format of FORMATS) {
    const match = format.path.exec(path);
    if (match) return { path, format: format.name, folder: path.slice(0, match.index) };
  }
  return null;
}
