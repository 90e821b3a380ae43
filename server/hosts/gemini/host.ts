import { join } from 'node:path';
import type { Reply } from '../events';
import { folderFrom, HOOK_SECONDS, standardAnswer, withTimeout, type Host } from '../host';
import { events, tools } from './events';

const HOOKED = ['SessionStart', 'BeforeAgent', 'BeforeTool', 'AfterTool', 'AfterAgent', 'SessionEnd'];

function answer(event: string, reply: Reply): string {
  const reason = reply.refusal ?? reply.demand;
  return reason ? `${JSON.stringify({ decision: 'deny', reason })}\n` : standardAnswer(event, reply);
}

export const gemini: Host = {
  name: 'gemini',
  title: 'Gemini CLI',
  events,
  answer,
  heeds: ['context_after_call', 'refusal', 'demand'],
  tools,
  delegatingTools: ['delegate_to_agent', 'invoke_agent', 'generalist'],
  rules: { filesIn: () => ['GEMINI.md'], loadsOnTouch: true, importDepth: 5, mostBytes: Infinity },
  transcripts: async () => (await import('./transcripts')).transcripts,
  install: {
    hooks: withTimeout(HOOK_SECONDS * 1000, HOOKED),
    // The event before a call is only for refusing it, and no check is broken by reading.
    matchers: { BeforeTool: '^(run_shell_command|write_file|replace)$' },
    // It shows a hook by its name, and otherwise by its whole command.
    hookFields: { name: 'ctxkit' },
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
  variables: { project: 'GEMINI_PROJECT_DIR', presence: 'GEMINI_CLI' },
  isSandboxed: false,
};
