import { join } from 'node:path';
import type { Reply } from '../events';
import { folderFrom, HOOK_SECONDS, standardAnswer, withTimeout, type Host } from '../host';
import { compactionIn } from './compaction';
import { DELEGATING_TOOLS, events, tools } from './events';
import { rules } from './rules';

const HOOKED = ['SessionStart', 'BeforeAgent', 'BeforeTool', 'AfterTool', 'AfterAgent', 'SessionEnd'];

/** The host escapes each angle bracket of a hook's context, and has no other way to the model. */
const ESCAPES =
  'In these notes, &lt; and &gt; stand for the less-than and greater-than signs. Write the signs themselves.';

function answer(event: string, reply: Reply): string {
  const reason = reply.refusal ?? reply.demand;
  if (reason) return `${JSON.stringify({ decision: 'deny', reason })}\n`;
  const { context = '' } = reply;
  return standardAnswer(event, /[<>]/.test(context) ? { ...reply, context: `${ESCAPES}\n${context}` } : reply);
}

export const gemini: Host = {
  name: 'gemini',
  title: 'Gemini CLI',
  events,
  answer,
  heeds: ['context_after_call', 'refusal', 'demand'],
  tools,
  delegatingTools: DELEGATING_TOOLS,
  hidesSubagents: true,
  compactionIn,
  // A resumed session drops each message that starts with a hook's text. Headless, that is the user's first prompt.
  losesStartContext: true,
  rules,
  transcripts: async () => (await import('./transcripts')).transcripts,
  install: {
    hooks: withTimeout(HOOK_SECONDS * 1000, HOOKED),
    // The event before a call is only for refusing it, or for knowing that a subagent has begun.
    matchers: { BeforeTool: `^(run_shell_command|write_file|replace|${DELEGATING_TOOLS.join('|')})$` },
    // It shows a hook by its name, and otherwise by its whole command.
    hookFields: { name: 'ctxkit' },
    allowsComments: true,
    needsRoot: true,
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
