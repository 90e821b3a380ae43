import { existsSync } from 'node:fs';
import { folderFrom, type WarmHooks } from '../host';
import type { Payload } from '../payload';

const CALL = [
  'session_id',
  'transcript_path',
  'cwd',
  'hook_event_name',
  'agent_id',
  'agent_type',
  'tool_name',
  'tool_input',
  'tool_use_id',
];
const NOT_TEXT = /^(tool_input|tool_response|duration_ms|is_interrupt)$/;

/** A tool's response may be plain text. */
function valueIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

const PERSONAL = '.claude/settings.local.json';

function objection({ disabledMcpjsonServers: declined }: Payload): string | null {
  if (Array.isArray(declined) && declined.includes('ctxkit')) return 'You declined the MCP server that they call.';
  const usesCopilot = existsSync(folderFrom('COPILOT_HOME', '.copilot'));
  return usesCopilot ? 'Copilot CLI reads that file too, and ignores all of it while it has them.' : null;
}

export const warm: WarmHooks = {
  fields: {
    PreToolUse: CALL,
    PostToolUse: [...CALL, 'tool_response', 'duration_ms'],
    PostToolUseFailure: [...CALL, 'error', 'is_interrupt', 'duration_ms'],
  },
  key: 'session_id',
  // Every field arrives as text, and one that the event lacks arrives empty.
  payloadOf: (args) =>
    Object.fromEntries(
      Object.entries(args)
        .filter(([, value]) => value !== '')
        .map(([field, value]) => [field, NOT_TEXT.test(field) && typeof value === 'string' ? valueIn(value) : value]),
    ),
  personal: { file: PERSONAL, objection },
};
