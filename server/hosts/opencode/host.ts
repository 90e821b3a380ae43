import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Reply } from '../events';
import { HOOK_SECONDS, withTimeout, type Host, type Places } from '../host';
import { events, tools } from './events';
import { rules, userSettingsFolder } from './rules';

/** The plugin adds the MCP server itself, and only where ctxkit is installed. */
function placesOf(plugin: string, skills: string): Places {
  return { hooks: plugin, mcp: plugin, skills };
}

function answer(_event: string, { context, notice, refusal, demand }: Reply): string {
  return context || notice || refusal || demand ? `${JSON.stringify({ context, notice, refusal, demand })}\n` : '';
}

export const opencode: Host = {
  name: 'opencode',
  title: 'OpenCode',
  events,
  answer,
  heeds: ['context_after_call', 'refusal', 'demand'],
  tools,
  delegatingTools: ['task', 'skill'],
  rules,
  transcripts: async () => (await import('./transcripts')).transcripts,
  install: {
    template: 'opencode.js',
    hooks: withTimeout(HOOK_SECONDS, Object.keys(events)),
    allowsComments: false,
    project: placesOf('.opencode/plugins/ctxkit.js', '.agents/skills'),
    global: () => placesOf(join(userSettingsFolder(), 'plugins', 'ctxkit.js'), join(homedir(), '.agents', 'skills')),
    nextSteps: { project: ['Start a new OpenCode session here.'], global: ['Start a new OpenCode session.'] },
  },
  // The plugin sets it in the agent's shell.
  variables: { session: 'OPENCODE_SESSION_ID', presence: 'OPENCODE' },
  isSandboxed: false,
};
