import { join } from 'node:path';
import { copilot } from '../copilot/host';
import { isFromCopilot, isFromEditor } from '../copilot/senders';
import { CLOSING_SECONDS, folderFrom, HOOK_SECONDS, standardAnswer, withTimeout, type Host } from '../host';
import { events, tools } from './events';
import { rules } from './rules';
import { warm } from './warm';

const HOOKED = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'PreCompact',
  'Stop',
  'PostToolUseFailure',
  'TaskCompleted',
  'SubagentStart',
  'SubagentStop',
  'InstructionsLoaded',
];

export const claude: Host = {
  name: 'claude',
  title: 'Claude Code',
  events,
  senderOf: (payload) => (isFromEditor(payload) ? null : isFromCopilot(payload) ? copilot : claude),
  answer: standardAnswer,
  heeds: ['context_before_call', 'context_after_call', 'refusal', 'demand'],
  tools,
  delegatingTools: ['Task', 'Agent', 'Skill'],
  rules,
  transcripts: async () => (await import('./transcripts')).transcripts,
  install: {
    hooks: { ...withTimeout(HOOK_SECONDS, HOOKED), SessionEnd: CLOSING_SECONDS },
    // A read cannot break a rule, and its facts arrive beside its result either way.
    matchers: { PreToolUse: 'Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit|Agent|Task' },
    warm,
    allowsComments: false,
    needsRoot: true,
    project: { hooks: '.claude/settings.json', mcp: '.mcp.json', skills: '.claude/skills' },
    global: () => ({
      hooks: join(folderFrom('CLAUDE_CONFIG_DIR', '.claude'), 'settings.json'),
      mcp: join(folderFrom('CLAUDE_CONFIG_DIR'), '.claude.json'),
      skills: join(folderFrom('CLAUDE_CONFIG_DIR', '.claude'), 'skills'),
    }),
    nextSteps: {
      project: [
        'Start a new Claude Code session here, and accept the ctxkit MCP server when it asks.',
        'If you decline it, run this command again, so that no hook calls it.',
      ],
      global: ['Start a new Claude Code session.'],
    },
  },
  variables: { session: 'CLAUDE_CODE_SESSION_ID', project: 'CLAUDE_PROJECT_DIR' },
  isSandboxed: false,
};
