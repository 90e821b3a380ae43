import type { Answer } from '#features/agents/answer';
import type { AgentEvent } from '#features/agents/events';
import type { HostName } from '#shared/setup';
import { isRecord } from '#platform/collections';
import { quickHash } from '#platform/ids';
import { claude } from './claude';
import { codex } from './codex';
import { badInput, optionalText, requiredName, type Adapter, type Payload } from './fields';
import { gemini } from './gemini';

const ADAPTERS: Record<HostName, Adapter> = { claude, codex, gemini };

function isHost(name: string): name is HostName {
  return Object.hasOwn(ADAPTERS, name);
}

function parsePayload(input: string): Payload {
  if (input.trim() === '') throw badInput('the input is empty');
  let payload: unknown;
  try {
    payload = JSON.parse(input);
  } catch {
    // The parser's own message quotes the input, which may be private.
    throw badInput(`the input (${input.length} characters) is not JSON, or was cut short`);
  }
  if (!isRecord(payload)) throw badInput('the input is not a JSON object');
  return payload;
}

/** A host's input as an event, with the host's name for it. Null for an event that ctxkit has no use for. */
export function readEvent(host: string, input: string): { name: string; event: AgentEvent } | null {
  if (!isHost(host)) throw badInput(`the host must be one of ${Object.keys(ADAPTERS).join(', ')}`);
  const payload = parsePayload(input);
  const name = requiredName(payload, 'hook_event_name');
  if (!Object.hasOwn(ADAPTERS[host], name)) throw badInput(`the event ${name} is unknown`);
  const happening = ADAPTERS[host][name]?.(payload);
  if (!happening) return null;
  const event: AgentEvent = {
    host,
    session: requiredName(payload, 'session_id'),
    subagent: payload.agent_id ? requiredName(payload, 'agent_id') : null,
    cwd: optionalText(payload, 'cwd') ?? process.cwd(),
    fingerprint: quickHash(input),
    happening,
  };
  return { name, event };
}

/** All three hosts read this shape. Any other field could grant a permission, block a call or force a turn. */
export function writeAnswer(name: string, { context, notice }: Answer): string {
  if (context)
    return `${JSON.stringify({ hookSpecificOutput: { hookEventName: name, additionalContext: context } })}\n`;
  return notice ? `${JSON.stringify({ systemMessage: notice })}\n` : '';
}
