import { homedir } from 'node:os';
import { join } from 'node:path';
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
  'SubagentStart',
  'SubagentStop',
];
const TRUST_HOOKS = 'In Codex, open /hooks and trust the ctxkit hooks. Until then it skips them without a word.';

export const codex: Host = {
  name: 'codex',
  title: 'Codex',
  events,
  answer: standardAnswer,
  heeds: ['context_before_call', 'context_after_call', 'refusal', 'demand'],
  tools,
  mayLoseResults: true,
  delegatingTools: ['spawn_agent', 'wait_agent', 'wait'],
  rules,
  transcripts: async () => (await import('./transcripts')).transcripts,
  install: {
    hooks: { ...withTimeout(HOOK_SECONDS, HOOKED), SessionEnd: CLOSING_SECONDS },
    windowsField: 'commandWindows',
    warm,
    allowsComments: false,
    project: { hooks: '.codex/hooks.json', mcp: '.codex/config.toml', skills: '.agents/skills' },
    global: () => ({
      hooks: join(folderFrom('CODEX_HOME', '.codex'), 'hooks.json'),
      mcp: join(folderFrom('CODEX_HOME', '.codex'), 'config.toml'),
      skills: join(homedir(), '.agents', 'skills'),
    }),
    nextSteps: {
      project: ['Start Codex here and trust the project, or it will not read .codex/.', TRUST_HOOKS],
      global: [TRUST_HOOKS],
    },
  },
  variables: { session: 'CODEX_THREAD_ID' },
  isSandboxed: true,
};
