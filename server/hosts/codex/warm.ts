import type { WarmHooks } from '../host';

// A hook that names a field which its event lacks is not run, so `agent_id` cannot be asked for.
const CALL = [
  'session_id',
  'turn_id',
  'transcript_path',
  'cwd',
  'hook_event_name',
  'tool_name',
  'tool_input',
  'tool_use_id',
];

export const warm: WarmHooks = {
  fields: { PreToolUse: CALL, PostToolUse: [...CALL, 'tool_response'] },
  // A subagent has its parent's session, but a server and turns of its own.
  key: 'turn_id',
  payloadOf: (args, { threadId }) => ({ ...args, agent_id: threadId === args.session_id ? undefined : threadId }),
};
