import type { Happening } from '#features/agents/events';
import { textField } from '#features/sessions/tool-call';
import { isRecord } from '#platform/collections';
import { endOf, exitCodeIn, optionalText, promptOf, requiredText, startOf, type Adapter, type Payload } from './fields';
import { toolEvent } from './tool-event';

/** In a headless run, the prompt begins with what the hooks said at the start. */
const HOOK_CONTEXT = /^(?:\s*<hook_context>[^]*?<\/hook_context>)+\s*/;

function afterTool(payload: Payload): Happening {
  const response = isRecord(payload.tool_response) ? payload.tool_response : {};
  const output = payload.tool_name === 'run_shell_command' ? textField(response, 'llmContent') : null;
  return toolEvent('after_tool', payload, {
    error: response.error ? (textField(response.error, 'message') ?? '') : null,
    exitCode: exitCodeIn(output?.slice(-300) ?? null, /^Exit Code: (\d{1,3})$/m),
  });
}

export const gemini: Adapter = {
  SessionStart: startOf,
  BeforeAgent: (payload) => promptOf(requiredText(payload, 'prompt').replace(HOOK_CONTEXT, '')),
  AfterTool: afterTool,
  AfterAgent: (payload) => ({ type: 'turn_end', message: optionalText(payload, 'prompt_response') ?? '' }),
  SessionEnd: endOf,
  // Its context never reaches the model.
  BeforeTool: null,
  // It fires before every model request, whether or not anything is compacted.
  PreCompress: null,
  Notification: null,
};
