import { nameOf } from '#platform/repo-path';
import type { SourceEntry } from './source';

export interface Format {
  name: string;
  /** The agent that it was written for. AGENTS.md belongs to none. */
  host?: string;
  /** Matches the end of a path. What comes before the match is the folder that the source speaks for. */
  path: RegExp;
  /** The front matter key that limits it to some files. */
  scopeKey?: string;
  /** Its host does not try a glob with no slash in the folders below. */
  globsFromRoot?: boolean;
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
  { name: 'claude-rules', host: 'claude', path: /(^|\/)\.claude\/rules\/.+\.md$/i, scopeKey: 'paths', imports: true },
  {
    name: 'cursor',
    host: 'cursor',
    path: /(^|\/)\.cursor\/rules\/.+(\.mdc|\/RULE\.md)$/i,
    scopeKey: 'globs',
    onRequestByDefault: true,
  },
  { name: 'cursorrules', host: 'cursor', path: /(^|\/)\.cursorrules$/ },
  { name: 'copilot', host: 'copilot', path: /(^|\/)\.github\/copilot-instructions\.md$/i },
  {
    name: 'copilot-instructions',
    host: 'copilot',
    path: /(^|\/)\.github\/instructions\/.+\.instructions\.md$/i,
    scopeKey: 'applyto',
  },
  {
    name: 'windsurf',
    host: 'windsurf',
    path: /(^|\/)(\.windsurfrules|\.(windsurf|devin)\/rules\/.+\.md)$/i,
    scopeKey: 'globs',
  },
  {
    name: 'cline',
    host: 'cline',
    path: /(^|\/)(\.clinerules|\.cline(rules|\/rules)\/(?!(workflows|hooks|skills)\/).+\.(md|txt))$/i,
    scopeKey: 'paths',
    globsFromRoot: true,
  },
  { name: 'kiro', host: 'kiro', path: /(^|\/)\.kiro\/steering\/.+\.md$/i, scopeKey: 'filematchpattern' },
  { name: 'roo', host: 'roo', path: /(^|\/)(\.roorules|\.roo\/rules\/.+\.(md|txt))$/i },
  {
    name: 'roo-mode',
    host: 'roo',
    path: /(^|\/)(\.roorules-[\w-]+|\.roo\/rules-[\w-]+\/.+\.(md|txt))$/i,
    onRequestByDefault: true,
  },
  {
    name: 'continue',
    host: 'continue',
    path: /(^|\/)(\.continuerules|\.continue\/rules\/.+\.md)$/i,
    scopeKey: 'globs',
  },
  { name: 'amazonq', host: 'amazonq', path: /(^|\/)\.amazonq\/rules\/.+\.md$/i },
  { name: 'junie', host: 'junie', path: /(^|\/)\.junie\/(guidelines|AGENTS|rules\/.+)\.md$/i },
  { name: 'agents', path: /(^|\/)(\.(claude|gemini)\/)?AGENTS(\.override)?\.md$/, imports: true },
  { name: 'claude', host: 'claude', path: /(^|\/)(\.claude\/)?CLAUDE(\.local)?\.md$/, imports: true },
  // On macOS and Windows a host finds its file in any case. In other folders, `claude.md` is more often a page of docs.
  { name: 'claude', host: 'claude', path: /(^|(^|\/)\.claude\/)claude\.md$/i, imports: true },
  { name: 'agents', path: /^agents\.md$/i, imports: true },
  { name: 'gemini', host: 'gemini', path: /(^|\/)(\.gemini\/)?GEMINI\.md$/, imports: true },
  {
    name: PLANNING_FORMAT,
    path: /(^|\/)\.planning\/(PROJECT|STATE|(phases|quick|milestones\/[^/]+-phases)\/[^/]+\/([^/]+-)?(SUMMARY|CONTEXT))\.md$/,
  },
];

const IMPORTED: Format = { name: IMPORT_FORMAT, path: /$/, imports: true };

/** Folders that hold rule files. They are entered even when git ignores them or they are links. */
export const RULE_FOLDER =
  /(^|\/)(\.(claude|cursor|windsurf|devin|cline|gemini|roo|continue|amazonq|junie|kiro)(\/(rules(-[\w-]+)?|steering)(\/.*)?)?|\.clinerules|\.github\/instructions|\.planning(\/(phases|quick|milestones)(\/.*)?)?)$/;

export function formatNamed(name: string): Format {
  return FORMATS.find((format) => format.name === name) ?? IMPORTED;
}

const LIKELY_SOURCE = /(\.ctx|rules|\.roorules-[\w-]+|\.md|\.mdc|\.txt)$/i;

export function sourceAt(path: string): SourceEntry | null {
  if (!LIKELY_SOURCE.test(path)) return null;
  for (const format of FORMATS) {
    const match = format.path.exec(path);
    if (match) return { path, format: format.name, folder: path.slice(0, match.index) };
  }
  return null;
}

/** The host whose own rule file this is. Undefined for AGENTS.md, a `.ctx` and an imported file. */
export function hostOf(path: string): string | undefined {
  const source = sourceAt(path);
  return source ? formatNamed(source.format).host : undefined;
}

export function isCtxPath(path: string): boolean {
  return nameOf(path) === '.ctx';
}
