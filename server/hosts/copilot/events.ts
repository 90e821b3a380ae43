import { basename, join } from 'node:path';
import type { Activity, ToolCall, ToolUse } from '../events';
import { folderFrom, type EventReaders, type Tools } from '../host';
import {
  callIn,
  endOf,
  exitCodeIn,
  promptOrTaskOf,
  refusalOf,
  resultIn,
  textField,
  turnEndOf,
  type Payload,
} from '../payload';
import { editTool, fileTool, patchUse, shellTool } from '../tools';
import { finalMessage, TRANSCRIPT_NAME } from './final-message';

const replace = editTool('path', 'new_str', 'old_str');

function create(input: unknown): ToolUse {
  // The tool refuses a file that exists.
  const use = editTool('path', 'file_text')(input);
  return { ...use, written: use.written?.map((each) => ({ ...each, removed: '', created: true })) };
}

/** Three tools go by this name: one replaces text, one takes a patch, and one says in `command` what it does. */
function edit(input: unknown): ToolUse {
  const patch = typeof input === 'string' ? input : (textField(input, 'input') ?? textField(input, 'patch'));
  if (patch !== null) return patchUse(patch);
  const command = textField(input, 'command');
  if (command === 'view') return fileTool('read', 'path')(input);
  if (command === 'insert') return editTool('path', 'new_str')(input);
  return command === 'create' ? create(input) : replace(input);
}

/** Its hooks give its tools the names of Claude Code's, with their own arguments. */
export const tools: Tools = {
  Read: fileTool('read', 'path'),
  Edit: edit,
  Write: create,
  Bash: shellTool(),
  Grep: fileTool('tool', 'paths', 'path'),
  Glob: fileTool('tool', 'paths', 'path'),
};

const EXIT_LINE = /<(?:shellId: [^\n<>]+ completed|exited) with exit code (-?\d{1,10})>\s*$/;

/** A command "succeeds" however it ends. Its last line has the exit code, unless it is still running. */
export function finishedCall(call: ToolCall, printed: string, knownCode: number | null = null): Activity {
  if (call.tool !== 'Bash') return { type: 'after_tool', call, result: resultIn({}, { outcome: 'passed' }) };
  const exitCode = knownCode ?? exitCodeIn(printed.slice(-300), EXIT_LINE);
  const outcome = exitCode === null ? 'unknown' : exitCode === 0 ? 'passed' : 'failed';
  const output = outcome === 'failed' ? printed.slice(0, -300) + printed.slice(-300).replace(EXIT_LINE, '') : '';
  return { type: 'after_tool', call, result: resultIn({}, { outcome, exitCode, output }) };
}

export function failedCall(call: ToolCall, output: string, cause: string | null = null): Activity {
  if (cause === 'denied' || cause === 'rejected') return refusalOf(call);
  return { type: 'after_tool', call, result: resultIn({}, { outcome: 'failed', output }) };
}

function afterTool(payload: Payload): Activity {
  const [call, result] = [callIn(payload, tools), payload.tool_result];
  const printed = textField(result, 'text_result_for_llm') ?? '';
  const ending = textField(result, 'result_type') ?? 'success';
  return ending === 'success' ? finishedCall(call, printed) : failedCall(call, printed, ending);
}

export const events: EventReaders = {
  SessionStart: (payload) => ({ type: 'start', source: payload.source === 'resume' ? 'resume' : 'startup' }),
  // SubagentStart comes before a subagent's first prompt, and does not have its task.
  UserPromptSubmit: promptOrTaskOf,
  PreToolUse: (payload) => ({ type: 'before_tool', call: callIn(payload, tools) }),
  PostToolUse: afterTool,
  PostToolUseFailure: (payload) => failedCall(callIn(payload, tools), textField(payload, 'error') ?? ''),
  // No event follows a compaction, and this one takes no answer.
  PreCompact: () => ({ type: 'compacted', isUnheard: true }),
  Stop: (payload) => (payload.agent_id ? null : turnEndOf({ ...payload, message: finalMessage(payload) }, 'message')),
  SubagentStop: (payload) => ({ type: 'subagent_end', message: textField(payload, 'last_assistant_message') ?? '' }),
  SessionEnd: endOf,
  ErrorOccurred: null,
  Notification: null,
  PermissionRequest: null,
  SubagentStart: null,
};

/** A subagent's events bear its own id as the session's. The time tells two like calls apart, since they have no id. */
export function standardize(payload: Payload): Payload {
  const session = payload.parent_agent_id ?? payload.session_id;
  const folder = join(folderFrom('COPILOT_HOME', '.copilot'), 'session-state', basename(String(session)));
  return {
    // Only the events at an end name it.
    transcript_path: join(folder, TRANSCRIPT_NAME),
    ...payload,
    hook_event_name: payload.hook_event_name ?? ('agentName' in payload ? 'SubagentStart' : undefined),
    session_id: session,
    is_unique: 'timestamp' in payload,
  };
}
