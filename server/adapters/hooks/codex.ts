import { claude } from './claude';
import { exitCodeIn, optionalText, type Adapter } from './fields';
import { toolEvent } from './tool-event';

/** Codex sends Claude Code's shapes, but has no event for a failure. Only a patch states its exit code. */
export const codex: Adapter = {
  ...claude,
  PostToolUse: (payload) => {
    const response = payload.tool_name === 'apply_patch' ? optionalText(payload, 'tool_response') : null;
    return toolEvent('after_tool', payload, { exitCode: exitCodeIn(response, /^Exit code: (\d{1,3})\b/) });
  },
};
