import type { Activity, Delegation, SubagentReport } from '../events';
import type { EventReaders, Tools } from '../host';
import {
  callIn,
  endOf,
  exitCodeIn,
  fieldOf,
  promptOf,
  requiredName,
  requiredText,
  resultIn,
  startOf,
  textField,
  turnEndOf,
  type Payload,
} from '../payload';
import { editTool, fileTool, shellTool, withOverwritten } from '../tools';

const INTERRUPTED = /^(Exit code \d+\s+)?\[Request interrupted by user/;

export const tools: Tools = {
  Read: fileTool('read', 'file_path'),
  NotebookRead: fileTool('read', 'notebook_path'),
  Edit: editTool('file_path', 'new_string', 'old_string'),
  MultiEdit: editTool('file_path', 'new_string', 'old_string'),
  Write: editTool('file_path', 'content'),
  NotebookEdit: editTool('notebook_path', 'new_source'),
  Bash: shellTool(),
  PowerShell: shellTool(),
  Grep: fileTool('tool', 'path'),
  Glob: fileTool('tool', 'path'),
};

function delegation({ tool_name: tool, tool_input: input }: Payload): Delegation | undefined {
  const task = tool === 'Agent' || tool === 'Task' ? textField(input, 'prompt') : null;
  return task === null ? undefined : { type: textField(input, 'subagent_type') ?? 'general-purpose', task };
}

function subagentReport({ tool_response: response }: Payload): SubagentReport | undefined {
  const [subagent, content] = [textField(response, 'agentId'), fieldOf(response, 'content')];
  const blocks: unknown[] = Array.isArray(content) ? content : [];
  return subagent === null
    ? undefined
    : { subagent, message: blocks.map((block) => textField(block, 'text')).join('\n') };
}

/** A command also "succeeds" when it is stopped or sent to the background, by the agent, the person or a timeout. */
function afterSuccess(payload: Payload): Activity {
  const { tool_input: input, tool_response: response } = payload;
  const isUnfinished =
    fieldOf(input, 'run_in_background') ||
    // It says how it read an exit code other than 0, such as that of a `grep` that found nothing.
    ['interrupted', 'backgroundTaskId', 'returnCodeInterpretation'].some((name) => fieldOf(response, name));
  const result = resultIn(payload, { outcome: isUnfinished ? 'unknown' : 'passed' });
  const isNew = fieldOf(response, 'type') === 'create';
  const original = payload.tool_name !== 'Write' ? null : isNew ? '' : textField(response, 'originalFile');
  return {
    type: 'after_tool',
    call: withOverwritten(callIn(payload, tools), original),
    result,
    report: subagentReport(payload),
  };
}

function afterFailure(payload: Payload): Activity {
  const output = textField(payload, 'error') ?? '';
  const exitCode = exitCodeIn(output, /^Exit code (\d{1,3})\b/);
  const call = callIn(payload, tools);
  // A transcript has no `is_interrupt`, and says so in the text.
  const isStopped = call.use.kind === 'run' && (payload.is_interrupt === true || INTERRUPTED.test(output));
  const result = resultIn(payload, {
    exitCode,
    ...(isStopped ? { outcome: 'unknown', isStopped } : { outcome: 'failed', output }),
  });
  return { type: 'after_tool', call, result };
}

/** Compaction ends with this event too, for an agent that has no type. */
function afterSubagent(payload: Payload): Activity | null {
  if (!payload.agent_id || payload.agent_type === '') return null;
  return { type: 'subagent_end', message: textField(payload, 'last_assistant_message') ?? '' };
}

export const events: EventReaders = {
  SessionStart: startOf,
  UserPromptSubmit: (payload) => promptOf(requiredText(payload, 'prompt')),
  PreToolUse: (payload) => ({ type: 'before_tool', call: callIn(payload, tools), delegates: delegation(payload) }),
  PostToolUse: afterSuccess,
  PostToolUseFailure: afterFailure,
  InstructionsLoaded: (payload) => ({ type: 'rules_loaded', path: requiredText(payload, 'file_path') }),
  SubagentStart: (payload) => ({
    type: 'subagent',
    name: textField(payload, 'agent_type') ?? requiredName(payload, 'agent_id'),
  }),
  SubagentStop: afterSubagent,
  PreCompact: (payload) => ({ type: 'compacting', trigger: textField(payload, 'trigger') ?? '' }),
  TaskCompleted: (payload) => ({ type: 'task_done', message: textField(payload, 'task_subject') ?? '' }),
  Stop: (payload) => turnEndOf(payload, 'last_assistant_message'),
  SessionEnd: endOf,
  Notification: null,
  PermissionRequest: null,
  PostCompact: null,
  PostToolBatch: null,
  TaskCreated: null,
  UserPromptExpansion: null,
};
