import { BLOCK_MARK, type Activity, type SubagentReport, type ToolCall } from '../events';
import type { EventReaders, Tools } from '../host';
import {
  callIn,
  endOf,
  fieldOf,
  promptOrTaskOf,
  refusalOf,
  resultIn,
  startOf,
  textField,
  turnEndOf,
  type Payload,
} from '../payload';
import { editTool, fileTool, patchUse, shellTool, withOverwritten } from '../tools';
import { listedIn } from './rules';

// OpenCode has no hooks of its own. These events come from server/plugin/hosts/opencode.js, in Claude Code's names.

export const tools: Tools = {
  read: fileTool('read', 'filePath'),
  edit: editTool('filePath', 'newString', 'oldString'),
  multiedit: editTool('filePath', 'newString', 'oldString'),
  write: editTool('filePath', 'content'),
  apply_patch: (input) => patchUse(textField(input, 'patchText') ?? ''),
  bash: shellTool('command', 'workdir'),
  glob: fileTool('tool', 'path'),
  grep: fileTool('tool', 'path'),
  list: fileTool('tool', 'path'),
};

const REFUSAL = /^(Error: )?The user (rejected permission|has specified a rule|dismissed)/;
const CUT_OFF = /^(Tool execution (aborted|was interrupted)|Cancelled)/;

function reportIn({ tool }: ToolCall, state: unknown): SubagentReport | undefined {
  const subagent = tool === 'task' ? textField(fieldOf(state, 'metadata'), 'sessionId') : null;
  return subagent === null ? undefined : { subagent, message: textField(state, 'output') ?? '' };
}

/** `state` has the `output` and `metadata` of a call that ran. A command that was stopped has no exit code. */
export function finishedCall(call: ToolCall, state: unknown): Activity {
  const metadata = fieldOf(state, 'metadata');
  const exit = call.tool === 'bash' ? fieldOf(metadata, 'exit') : undefined;
  const exitCode = typeof exit === 'number' ? exit : null;
  const outcome = exitCode ? 'failed' : call.tool === 'bash' && exitCode === null ? 'unknown' : 'passed';
  return {
    type: 'after_tool',
    call: withOverwritten(call, call.tool === 'write' && fieldOf(metadata, 'exists') === false ? '' : null),
    result: resultIn({}, { outcome, exitCode, output: exitCode ? (textField(state, 'output') ?? '') : '' }),
    loaded: listedIn(state),
    report: reportIn(call, state),
  };
}

export function failedCall(call: ToolCall, error: string): Activity {
  if (error.includes(BLOCK_MARK) || REFUSAL.test(error)) return refusalOf(call);
  const outcome = CUT_OFF.test(error) ? 'unknown' : 'failed';
  return { type: 'after_tool', call, result: resultIn({}, { outcome, output: error }) };
}

/** The plugin hears of it only once the model has the error. */
function afterFailure(payload: Payload): Activity | null {
  const error = textField(payload, 'error') ?? '';
  const activity = failedCall(callIn(payload, tools), error);
  return error.includes(BLOCK_MARK) || activity.type !== 'after_tool' ? null : { ...activity, isUnheard: true };
}

export const events: EventReaders = {
  SessionStart: startOf,
  // A step that a rule asks for may have been taken before the fork.
  SessionFork: () => ({ type: 'gap', cause: 'forked' }),
  UserPromptSubmit: promptOrTaskOf,
  PreToolUse: (payload) => ({ type: 'before_tool', call: callIn(payload, tools) }),
  PostToolUse: (payload) => finishedCall(callIn(payload, tools), payload.tool_response),
  PostToolUseFailure: afterFailure,
  PostCompact: () => ({ type: 'compacted', isUnheard: true }),
  Stop: (payload) => turnEndOf(payload, 'last_assistant_message'),
  SessionEnd: endOf,
};
