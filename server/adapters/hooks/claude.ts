import type { ToolEvent } from '#features/agents/events';
import { textField } from '#features/sessions/tool-call';
import { isRecord } from '#platform/collections';
import {
  endOf,
  exitCodeIn,
  optionalText,
  promptOf,
  requiredName,
  requiredText,
  startOf,
  type Adapter,
  type Payload,
} from './fields';
import { toolEvent } from './tool-event';

function delegation({ tool_name: tool, tool_input: input }: Payload): ToolEvent['delegates'] {
  const task = tool === 'Agent' || tool === 'Task' ? textField(input, 'prompt') : null;
  return task === null ? undefined : { type: textField(input, 'subagent_type') ?? 'general-purpose', task };
}

function subagentReport({ tool_response: response }: Payload): ToolEvent['report'] {
  const subagent = textField(response, 'agentId');
  const blocks: unknown[] = isRecord(response) && Array.isArray(response.content) ? response.content : [];
  return subagent === null
    ? undefined
    : { subagent, message: blocks.map((block) => textField(block, 'text')).join('\n') };
}

export const claude: Adapter = {
  SessionStart: startOf,
  UserPromptSubmit: (payload) => promptOf(requiredText(payload, 'prompt')),
  PreToolUse: (payload) => ({ ...toolEvent('before_tool', payload), delegates: delegation(payload) }),
  PostToolUse: (payload) => ({ ...toolEvent('after_tool', payload), report: subagentReport(payload) }),
  PostToolUseFailure: (payload) => {
    const error = optionalText(payload, 'error') ?? '';
    return toolEvent('after_tool', payload, { error, exitCode: exitCodeIn(error, /^Exit code (\d{1,3})\b/) });
  },
  InstructionsLoaded: (payload) => ({ type: 'rules_loaded', path: requiredText(payload, 'file_path') }),
  SubagentStart: (payload) => ({
    type: 'subagent',
    name: optionalText(payload, 'agent_type') ?? requiredName(payload, 'agent_id'),
  }),
  PreCompact: (payload) => ({ type: 'compacting', trigger: optionalText(payload, 'trigger') ?? '' }),
  TaskCompleted: (payload) => ({ type: 'task_done', subject: optionalText(payload, 'task_subject') ?? '' }),
  Stop: (payload) => ({ type: 'turn_end', message: optionalText(payload, 'last_assistant_message') ?? '' }),
  SessionEnd: endOf,
  Notification: null,
  PermissionRequest: null,
  PostCompact: null,
  PostToolBatch: null,
  SubagentStop: null,
  TaskCreated: null,
  UserPromptExpansion: null,
};
