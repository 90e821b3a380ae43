import { isRecord } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { LIMITS } from '#shared/limits';
import { BLOCK_MARK, type Activity, type ToolCall, type ToolResult } from './events';
import type { Tools } from './host';

// The fields that hosts name alike. They are checked by hand: loading a schema library would take a tenth of a hook's time.

/** The JSON object that a host sends. */
export type Payload = Record<string, unknown>;

export function badInput(problem: string): CtxkitError {
  return new CtxkitError('invalid', problem);
}

export function fieldOf(value: unknown, name: string): unknown {
  return isRecord(value) ? value[name] : undefined;
}

export function textField(value: unknown, name: string): string | null {
  const field = fieldOf(value, name);
  return typeof field === 'string' ? field : null;
}

export function requiredText(payload: Payload, name: string): string {
  const value = textField(payload, name);
  if (value === null) throw badInput(`${name} is missing, or is not text`);
  return value;
}

/** The same rule as for a name given to the CLI or the API. */
export function requiredName(payload: Payload, name: string): string {
  const value = requiredText(payload, name);
  if (/^[!-~\u00A1-\uFFFF][ -~\u00A1-\uFFFF]{0,199}$/.test(value)) return value;
  throw badInput(`${name} is not 1 to 200 characters on one line`);
}

/** What a host puts before the person's words. */
const HOST_PREFACE = /^(?:\s*<(system-reminder|ide_opened_file)>[^]*?<\/\1>)+\s*/;
/** Hosts tell the agent that a background task or a command has ended by way of a prompt, which nobody typed. */
const NOTIFICATION =
  /^\s*(<(task-notification|(subagent|system)_notification|turn_aborted|(local-command|bash)-std(out|err))>|\[SYSTEM NOTIFICATION\b)/;

export function isNotification(text: string): boolean {
  return NOTIFICATION.test(text) || text.replace(/^\s*(<hook_prompt\b[^>]*>)?/, '').startsWith(BLOCK_MARK);
}

/** Null for a host's notification. Of a prompt that is over the limit, the start and the end say what is wanted. */
export function promptOf(given: string): Activity | null {
  const [text, half] = [given.replace(HOST_PREFACE, ''), LIMITS.requestCharacters / 2];
  if (text.trim() === '' || isNotification(text)) return null;
  return { type: 'prompt', text: text.length > 2 * half ? `${text.slice(0, half - 1)}\n${text.slice(-half)}` : text };
}

/** For a host in which a subagent's first prompt is its task. */
export function promptOrTaskOf(payload: Payload): Activity | null {
  const text = requiredText(payload, 'prompt');
  if (!payload.agent_id) return promptOf(text);
  return { type: 'subagent', name: textField(payload, 'agent_type') ?? 'subagent', task: text };
}

export function startOf(payload: Payload): Activity {
  const source = textField(payload, 'source') ?? 'startup';
  return source === 'compact' ? { type: 'compacted' } : { type: 'start', source };
}

export function turnEndOf(payload: Payload, messageField: string): Activity {
  const isContinued = payload.stop_hook_active === true || undefined;
  return { type: 'turn_end', message: textField(payload, messageField) ?? '', isContinued };
}

export function endOf(payload: Payload): Activity {
  return { type: 'end', reason: textField(payload, 'reason') ?? '' };
}

export function exitCodeIn(text: string | null, pattern: RegExp): number | null {
  const digits = pattern.exec(text ?? '')?.[1];
  return digits === undefined ? null : Number(digits);
}

/** A tool that the host does not have by itself, such as an MCP server's, is not known to read or edit anything here. */
export function toolCall(tools: Tools, tool: string, input: unknown, id: string | null): ToolCall {
  const use = Object.hasOwn(tools, tool) ? tools[tool]?.(input) : undefined;
  return { id, tool, input, use: use ?? { kind: 'tool', paths: [] } };
}

export function callIn(payload: Payload, tools: Tools): ToolCall {
  return toolCall(tools, requiredName(payload, 'tool_name'), payload.tool_input, textField(payload, 'tool_use_id'));
}

export function resultIn(payload: Payload, known: Pick<ToolResult, 'outcome'> & Partial<ToolResult>): ToolResult {
  const durationMs = typeof payload.duration_ms === 'number' ? payload.duration_ms : null;
  return { exitCode: null, output: '', durationMs, ...known };
}

/** A call that was refused, or that its host never started. */
export function refusalOf(call: ToolCall): Activity {
  return { type: 'after_tool', call, result: resultIn({}, { outcome: 'refused' }) };
}
