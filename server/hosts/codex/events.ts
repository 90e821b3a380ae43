import { events as claudeEvents } from '../claude/events';
import type { Activity } from '../events';
import type { EventReaders, Tools } from '../host';
import { callIn, exitCodeIn, resultIn, textField, type Payload } from '../payload';
import { commandIn, fileTool, patchUse, shellTool } from '../tools';
import { commandEnd } from './command-item';

/** It has no tool that reads a text file: it uses the shell. */
export const tools: Tools = {
  Bash: shellTool(),
  shell: shellTool('command', 'workdir'),
  shell_command: shellTool('command', 'workdir'),
  exec_command: shellTool('cmd', 'workdir'),
  apply_patch: (input) => patchUse(commandIn(input) ?? ''),
  view_image: fileTool('read', 'path'),
};

/** There is no event for a failure. A patch states its exit code, and a command looks the same however it ended. */
function afterTool(payload: Payload): Activity {
  const [made, output] = [callIn(payload, tools), textField(payload, 'tool_response') ?? ''];
  const transcript = textField(payload, 'transcript_path');
  const ended = made.use.kind === 'run' && transcript && made.id ? commandEnd(transcript, made.id) : undefined;
  const call = ended?.folder ? { ...made, use: { ...made.use, folder: ended.folder } } : made;
  const stated = call.tool === 'apply_patch' ? exitCodeIn(output, /^Exit code: (\d{1,3})\b/) : null;
  const exitCode = ended?.exitCode ?? stated;
  const outcome = exitCode ? 'failed' : call.use.kind === 'run' && exitCode === null ? 'unknown' : 'passed';
  return { type: 'after_tool', call, result: resultIn(payload, { outcome, exitCode, output }) };
}

/** Its events have Claude Code's names and shapes. */
export const events: EventReaders = {
  ...claudeEvents,
  PreToolUse: (payload) => ({ type: 'before_tool', call: callIn(payload, tools) }),
  PostToolUse: afterTool,
};
