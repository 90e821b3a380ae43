import { isRecord } from '#platform/collections';
import { newId, quickHash } from '#platform/ids';
import { withoutByteOrderMark } from '#platform/text';
import { now } from '#platform/time';
import type { GapCause } from '#shared/vocabulary';
import type { Activity, AgentEvent } from './events';
import type { Host } from './host';
import { badInput, requiredName, textField, type Payload } from './payload';

function parsePayload(input: string): Payload {
  if (input.trim() === '') throw badInput('the input is empty');
  let payload: unknown;
  try {
    payload = JSON.parse(withoutByteOrderMark(input));
  } catch {
    // The parser's own message quotes the input, which may be private.
    throw badInput(`the input (${input.length} characters) is not JSON, or was cut short`);
  }
  if (!isRecord(payload)) throw badInput('the input is not a JSON object');
  return payload;
}

/** What tells this event from every other of its session. Null when the host gave it no id. */
function identityOf(activity: Activity, turn: string | null): unknown[] | null {
  if ('call' in activity) return activity.call.id === null ? null : [activity.call.id, activity.call.input];
  return activity.type === 'prompt' && turn !== null ? [turn, activity.text] : null;
}

/** `turn` is the host's id for the prompt that is being answered. Null when the host gave nothing to make an id from. */
export function eventId(session: string, activity: Activity, turn: string | null): string | null {
  const identity = identityOf(activity, turn);
  return identity && `evt_${quickHash(JSON.stringify([session, ...identity]))}`;
}

function eventOf(host: Host, payload: Payload, activity: Activity, input: string): AgentEvent {
  const session = requiredName(payload, 'session_id');
  const id = eventId(session, activity, textField(payload, 'prompt_id') ?? textField(payload, 'turn_id'));
  // A process and the MCP server are told of one call in different words.
  const fingerprint = quickHash(id !== null && 'call' in activity ? `${activity.type} ${id}` : input);
  return {
    ...activity,
    id: id ?? (payload.is_unique === true ? `evt_${fingerprint}` : newId('evt')),
    origin: 'hook',
    at: now(),
    agent: host.name,
    session,
    subagent: payload.agent_id ? requiredName(payload, 'agent_id') : null,
    transcript: textField(payload, 'transcript_path') || undefined,
    cwd: textField(payload, 'cwd') ?? process.cwd(),
    fingerprint,
  };
}

export interface Received {
  /** The host that sent the event and reads the answer, which may be running another's hook. */
  host: Host;
  /** Its name for the event. */
  name: string;
  event: AgentEvent;
}

/** Null for the input of a host that ctxkit leaves alone. */
function sentTo(named: Host, input: string): { host: Host; payload: Payload } | null {
  const given = parsePayload(input);
  const host = named.senderOf ? named.senderOf(given) : named;
  return host && { host, payload: host.standardize?.(given) ?? given };
}

/** The input of `ctxkit hook NAMED` as an event. Null for one that ctxkit has no use for. */
export function readEvent(named: Host, input: string): Received | null {
  const sent = sentTo(named, input);
  if (!sent) return null;
  const { host, payload } = sent;
  const name = requiredName(payload, 'hook_event_name');
  if (!Object.hasOwn(host.events, name)) throw badInput(`the event ${name} is unknown`);
  const activity = host.events[name]?.(payload);
  return activity ? { host, name, event: eventOf(host, payload, activity, input) } : null;
}

const TELLING_FIELDS = [
  'session_id',
  'cwd',
  'timestamp',
  'transcript_path',
  'parent_agent_id',
  'tool_use_id',
  'conversation_id',
  'hookEventName',
];

/** Hosts name the session first, so even input that is too large or cut short can say where something is missing. */
export function gapIn(named: Host, start: string, cause: GapCause): AgentEvent | null {
  // A tool's own fields may have any name.
  const [own = ''] = start.split('"tool_input"', 1);
  const field = (name: string): string | undefined =>
    new RegExp(`"${name}"\\s*:\\s*"[^"]*"`).exec(name === 'session_id' || name === 'cwd' ? start : own)?.[0];
  const fields = TELLING_FIELDS.map(field).filter((text) => text !== undefined);
  try {
    const sent = sentTo(named, `{${fields.join(',')}}`);
    return sent && eventOf(sent.host, sent.payload, { type: 'gap', cause }, start);
  } catch {
    return null;
  }
}
