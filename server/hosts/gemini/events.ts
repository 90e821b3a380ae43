import type { Activity } from '../events';
import type { EventReaders, Tools } from '../host';
import {
  callIn,
  endOf,
  exitCodeIn,
  fieldOf,
  promptOf,
  requiredText,
  resultIn,
  startOf,
  textField,
  turnEndOf,
  type Payload,
} from '../payload';
import { editTool, fileTool, shellTool, withOverwritten } from '../tools';
import { discoveredIn } from './rules';

/** In a headless run, the prompt begins with what the hooks said at the start. */
const HOOK_CONTEXT = /^(?:\s*<hook_context>[^]*?<\/hook_context>)+\s*/;
const UNFINISHED =
  /^(Command was (automatically )?cancelled|Command (moved to|is running in) (the )?background|Signal: \w)/m;

export const DELEGATING_TOOLS = ['delegate_to_agent', 'invoke_agent', 'generalist'];

export const tools: Tools = {
  read_file: fileTool('read', 'file_path', 'absolute_path'),
  read_many_files: fileTool('read', 'include', 'paths'),
  write_file: editTool('file_path', 'content'),
  replace: editTool('file_path', 'new_string', 'old_string'),
  run_shell_command: shellTool('command', 'dir_path'),
  glob: fileTool('tool', 'dir_path'),
  grep_search: fileTool('tool', 'dir_path'),
  list_directory: fileTool('tool', 'dir_path'),
};

function beforeTool(payload: Payload): Activity {
  const call = callIn(payload, tools);
  if (!DELEGATING_TOOLS.includes(call.tool)) return { type: 'before_tool', call };
  const task = ['prompt', 'request', 'objective'].flatMap((name) => textField(call.input, name) ?? [])[0] ?? '';
  return { type: 'before_tool', call, delegates: { type: textField(call.input, 'agent_name') ?? call.tool, task } };
}

/** A command that failed is reported as a success, with its exit code in one of the last lines of its output. */
function afterTool(payload: Payload): Activity {
  const [call, error] = [callIn(payload, tools), fieldOf(payload.tool_response, 'error')];
  const printed = call.use.kind === 'run' ? (textField(payload.tool_response, 'llmContent') ?? '') : '';
  const exitCode = exitCodeIn(printed.slice(-300), /^Exit Code: (\d{1,3})$/m);
  const isUnfinished = fieldOf(call.input, 'is_background') || UNFINISHED.test(printed);
  const outcome = error || exitCode ? 'failed' : isUnfinished ? 'unknown' : 'passed';
  const output = textField(error, 'message') ?? printed;
  const display = call.tool === 'write_file' ? fieldOf(payload.tool_response, 'returnDisplay') : null;
  const original = textField(display, 'originalContent');
  return {
    type: 'after_tool',
    call: withOverwritten(call, original),
    result: resultIn(payload, { outcome, exitCode, output }),
    loaded: call.use.kind === 'run' ? [] : discoveredIn(payload.tool_response),
  };
}

export const events: EventReaders = {
  SessionStart: startOf,
  BeforeAgent: (payload) => promptOf(requiredText(payload, 'prompt').replace(HOOK_CONTEXT, '')),
  BeforeTool: beforeTool,
  AfterTool: afterTool,
  AfterAgent: (payload) => turnEndOf(payload, 'prompt_response'),
  SessionEnd: endOf,
  // It fires before every model request, whether or not anything is compacted.
  PreCompress: null,
  Notification: null,
};
