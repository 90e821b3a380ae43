import { shortHash } from '#platform/ids';
import type { Heading } from '#platform/markdown/document';
import type { CompileTarget } from '#shared/compile';

/** The root file that `ctxkit compile` projects for each vendor. */
export const CANONICAL_RULES = 'AGENTS.md';

export interface Vendor {
  path: string;
  /** Where 0.1.0 wrote it. The host would load both, so a file there that is still as it was written is removed. */
  formerPath?: string;
  /** The level-two heading of the section that is for this vendor alone. */
  heading: string;
  frontMatter?: string;
  /** The way from its file to the root, for a host that resolves imports against that file. */
  importPrefix?: string;
}

export const VENDORS: Record<CompileTarget, Vendor> = {
  claude: { path: 'CLAUDE.md', heading: 'claude code' },
  cursor: {
    path: '.cursor/rules/agents.mdc',
    formerPath: '.cursor/rules/hiss-invariants.mdc',
    heading: 'cursor',
    frontMatter: '---\ndescription: The rules of AGENTS.md\nglobs: "*"\nalwaysApply: true\n---\n',
  },
  copilot: { path: '.github/copilot-instructions.md', heading: 'github copilot' },
  windsurf: { path: '.windsurfrules', heading: 'windsurf' },
  gemini: { path: '.gemini/GEMINI.md', heading: 'gemini', importPrefix: '../' },
  codex: { path: '.codex/rules.md', heading: 'codex' },
};

/** Lines of a file that `ctxkit compile` would give to one host alone. */
export interface HostSection {
  host: string;
  line: number;
  /** Null for one that runs to the end. */
  nextLine: number | null;
}

export function hostSectionsUnder(headings: Heading[]): HostSection[] {
  const outer = headings.filter(({ depth }) => depth <= 2);
  return outer.flatMap(({ title, depth, line }, index) => {
    const [host] = Object.entries(VENDORS).find(([, { heading }]) => heading === title.toLowerCase()) ?? [];
    return depth === 2 && host ? { host, line, nextLine: outer[index + 1]?.line ?? null } : [];
  });
}

const SEAL = /^<!-- Compiled from AGENTS\.md by ctxkit \(([\da-f]{12})\)\..*\n/m;
/** Further down, a seal is only quoted. */
const SEAL_WITHIN = 300;

/** The seal holds a checksum of the rest, so that an edit by hand is noticed and never overwritten. */
export function sealed(opening: string, body: string): string {
  const checksum = shortHash(12, opening, body);
  return `${opening}<!-- Compiled from AGENTS.md by ctxkit (${checksum}). Edit that file, then run \`ctxkit compile\`. -->\n${body}`;
}

/** For text with `\n` line ends. */
export function sealOf(text: string): 'intact' | 'broken' | 'none' {
  const seal = SEAL.exec(text.slice(0, SEAL_WITHIN));
  if (!seal) return 'none';
  const checksum = shortHash(12, text.slice(0, seal.index), text.slice(seal.index + seal[0].length));
  return checksum === seal[1] ? 'intact' : 'broken';
}
