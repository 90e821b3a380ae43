import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Reply } from '../events';
import { folderFrom, HOOK_SECONDS, withTimeout, type Host } from '../host';
import { events, standardize, tools } from './events';
import { rules } from './rules';
import { isFromEditor } from './senders';

const HOOKED = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'PreCompact',
  'Stop',
  'SubagentStop',
  'SessionEnd',
];

/** It reads these fields from any hook, even one in Claude Code's settings. A line of progress is shown to the person. */
function answer(_event: string, { context, notice, refusal, demand }: Reply): string {
  const lines = [
    notice && { type: 'progress', message: notice },
    refusal && { permissionDecision: 'deny', permissionDecisionReason: refusal },
    demand && { decision: 'block', reason: demand },
    context && { additionalContext: context },
  ];
  return lines.map((line) => (line ? `${JSON.stringify(line)}\n` : '')).join('');
}

export const copilot: Host = {
  name: 'copilot',
  title: 'Copilot CLI',
  events,
  standardize,
  senderOf: (payload) => (isFromEditor(payload) ? null : copilot),
  answer,
  heeds: ['context_after_call', 'refusal', 'demand'],
  tools,
  delegatingTools: ['Agent', 'skill'],
  rules,
  transcripts: async () => (await import('./transcripts')).transcripts,
  install: {
    template: 'copilot.json',
    hooks: withTimeout(HOOK_SECONDS, HOOKED),
    allowsComments: false,
    // It also reads .mcp.json, but that entry comes and goes with Claude Code's.
    project: { hooks: '.github/hooks/ctxkit.json', mcp: '.github/mcp.json', skills: '.agents/skills' },
    global: () => ({
      hooks: join(folderFrom('COPILOT_HOME', '.copilot'), 'hooks', 'ctxkit.json'),
      mcp: join(folderFrom('COPILOT_HOME', '.copilot'), 'mcp-config.json'),
      skills: join(homedir(), '.agents', 'skills'),
    }),
    nextSteps: {
      project: ['Start Copilot CLI here and trust the folder, or it will not run the hooks.'],
      global: ['Start a new Copilot CLI session.'],
    },
  },
  // A subagent's shell names a session of its own.
  variables: { session: 'COPILOT_AGENT_SESSION_ID', project: 'COPILOT_PROJECT_DIR', presence: 'COPILOT_CLI' },
  isSandboxed: false,
};
