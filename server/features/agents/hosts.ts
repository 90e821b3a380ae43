import type { HostName } from '#shared/setup';

/** How a host loads rule files by itself, and what its agent can do. */
export interface HostProfile {
  /** The files that it reads in one folder. `exists` tells whether the folder has a file of that name. */
  ruleFiles: (exists: (name: string) => boolean, existsAtRoot: (name: string) => boolean) => string[];
  /** Whether it reads a folder's rule files once a file there is touched, and not only at the start. */
  loadsOnTouch: boolean;
  importDepth: number;
  /** The format of its rule files that apply by glob. */
  scopedFormat?: string;
  /** It cuts its rule files off after this many bytes in all. */
  mostRuleBytes: number;
  /** Its sandbox keeps shell commands from writing to the ledger. */
  isSandboxed: boolean;
}

const CLAUDE_FILES = ['CLAUDE.md', '.claude/CLAUDE.md'];

export const HOSTS: Record<HostName, HostProfile> = {
  claude: {
    ruleFiles: (exists, existsAtRoot) => {
      const hasOwn = CLAUDE_FILES.some((name) => exists(name) || existsAtRoot(name));
      return [...(hasOwn ? CLAUDE_FILES : ['AGENTS.md']), 'CLAUDE.local.md'];
    },
    loadsOnTouch: true,
    importDepth: 4,
    scopedFormat: 'claude-rules',
    mostRuleBytes: Infinity,
    isSandboxed: false,
  },
  codex: {
    ruleFiles: (exists) => [exists('AGENTS.override.md') ? 'AGENTS.override.md' : 'AGENTS.md'],
    loadsOnTouch: false,
    importDepth: 0,
    mostRuleBytes: 32_768,
    isSandboxed: true,
  },
  gemini: {
    ruleFiles: () => ['GEMINI.md'],
    loadsOnTouch: true,
    importDepth: 5,
    mostRuleBytes: Infinity,
    isSandboxed: false,
  },
};
