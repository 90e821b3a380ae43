import type { ToolEvent } from '#features/agents/events';
import { optionalText, requiredName, type Payload } from './fields';

interface Outcome {
  error?: string | null;
  exitCode?: number | null;
}

/** The fields of a tool call that every host names alike. */
export function toolEvent(type: ToolEvent['type'], payload: Payload, { error, exitCode }: Outcome = {}): ToolEvent {
  const hasFailed = typeof error === 'string' || Boolean(exitCode);
  return {
    type,
    id: optionalText(payload, 'tool_use_id'),
    input: {
      event_type: hasFailed ? 'tool_failure' : 'tool_success',
      tool_name: requiredName(payload, 'tool_name'),
      tool_input: payload.tool_input,
      tool_response: type === 'after_tool' ? payload.tool_response : undefined,
      error: error ?? undefined,
      exit_code: exitCode,
      duration_ms: typeof payload.duration_ms === 'number' ? payload.duration_ms : undefined,
    },
  };
}
