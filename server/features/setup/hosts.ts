import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { HostName } from '#shared/setup';

/** Where a host keeps each thing: repository paths for a project, absolute ones for the user. */
export interface Places {
  hooks: string;
  mcp: string;
  skills: string;
}

export interface Host {
  name: HostName;
  title: string;
  /** Each event with its timeout, in the host's own unit. */
  events: Record<string, number>;
  allowsComments: boolean;
  project: Places;
  global: () => Places;
  /** The host asks its user before it runs what a file names, and that answer is not ours to give. */
  nextSteps: { project: string[]; global: string[] };
}

export const MCP_PROGRAM = 'ctxkit-mcp';

// A hook gives up by itself within 2 s. These only end one that the machine has stalled.
const SECONDS = 10;
const MILLISECONDS = SECONDS * 1000;
/** Codex warns at each start about a longer wait for SessionEnd. */
const CLOSING_SECONDS = 3;

function withTimeout(timeout: number, events: string[]): Record<string, number> {
  return Object.fromEntries(events.map((event) => [event, timeout]));
}

function folderFrom(variable: string, ...fallback: string[]): string {
  return resolve(process.env[variable] || join(homedir(), ...fallback));
}

const SHARED_EVENTS = ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'PreCompact', 'Stop'];
const CLAUDE_EVENTS = ['PostToolUseFailure', 'TaskCompleted', 'SubagentStart', 'InstructionsLoaded'];
const TRUST_CODEX_HOOKS = 'In Codex, open /hooks and trust the ctxkit hooks. Until then it skips them without a word.';

export const HOSTS: Record<HostName, Host> = {
  claude: {
    name: 'claude',
    title: 'Claude Code',
    events: { ...withTimeout(SECONDS, [...SHARED_EVENTS, ...CLAUDE_EVENTS]), SessionEnd: CLOSING_SECONDS },
    allowsComments: false,
    project: { hooks: '.claude/settings.json', mcp: '.mcp.json', skills: '.claude/skills' },
    global: () => ({
      hooks: join(folderFrom('CLAUDE_CONFIG_DIR', '.claude'), 'settings.json'),
      mcp: join(folderFrom('CLAUDE_CONFIG_DIR'), '.claude.json'),
      skills: join(folderFrom('CLAUDE_CONFIG_DIR', '.claude'), 'skills'),
    }),
    nextSteps: {
      project: ['Start a new Claude Code session here, and accept the ctxkit MCP server when it asks.'],
      global: ['Start a new Claude Code session.'],
    },
  },
  codex: {
    name: 'codex',
    title: 'Codex',
    events: { ...withTimeout(SECONDS, SHARED_EVENTS), SessionEnd: CLOSING_SECONDS },
    allowsComments: false,
    project: { hooks: '.codex/hooks.json', mcp: '.codex/config.toml', skills: '.agents/skills' },
    global: () => ({
      hooks: join(folderFrom('CODEX_HOME', '.codex'), 'hooks.json'),
      mcp: join(folderFrom('CODEX_HOME', '.codex'), 'config.toml'),
      skills: join(homedir(), '.agents', 'skills'),
    }),
    nextSteps: {
      project: ['Start Codex here and trust the project, or it will not read .codex/.', TRUST_CODEX_HOOKS],
      global: [TRUST_CODEX_HOOKS],
    },
  },
  gemini: {
    name: 'gemini',
    title: 'Gemini CLI',
    events: withTimeout(MILLISECONDS, ['SessionStart', 'BeforeAgent', 'AfterTool', 'AfterAgent', 'SessionEnd']),
    allowsComments: true,
    // It also reads .gemini/skills, but would then find each skill twice beside Codex.
    project: { hooks: '.gemini/settings.json', mcp: '.gemini/settings.json', skills: '.agents/skills' },
    global: () => ({
      hooks: join(folderFrom('GEMINI_CLI_HOME'), '.gemini', 'settings.json'),
      mcp: join(folderFrom('GEMINI_CLI_HOME'), '.gemini', 'settings.json'),
      skills: join(folderFrom('GEMINI_CLI_HOME'), '.agents', 'skills'),
    }),
    nextSteps: {
      project: ['Start Gemini CLI here and trust the folder, or it will not read .gemini/.'],
      global: ['Start a new Gemini CLI session.'],
    },
  },
};

/** It holds no path, and it is silent for a teammate who has not installed ctxkit. */
export function hookCommand(host: HostName): string {
  return `command -v ctxkit >/dev/null && ctxkit hook ${host} || true`;
}
