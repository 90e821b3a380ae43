import type { AgentEvent } from '#hosts/events';
import type { Host } from '#hosts/host';
import { badInput } from '#hosts/payload';
import { gapIn, readEvent } from '#hosts/read-event';
import type { Workspace } from '#memory/workspace';
import { messageOf } from '#platform/errors';
import { HOOK_LIMITS } from '#shared/limits/hooks';
import { answerEvent, type Answer } from './answer';
import { logHookProblem } from './hook-log';

export interface HookInput {
  /** It may be only the start, if there were too many bytes. */
  text: string;
  bytes: number;
  /** Why it could not be read to its end. */
  fault?: string;
  /** The MCP server that took this session's events has died. */
  hasMissed: boolean;
}

export type Opener = (host: Host, event: AgentEvent, deadline: number) => Workspace;

export interface Response {
  /** For the host to read. */
  output: string;
  event: AgentEvent;
  answer: Answer;
  workspace: Workspace;
}

const HEAD_CHARACTERS = 10_000;

/** Input that cannot be read leaves a gap in its session's record, if it says which that is. */
function receive(host: Host, { text, bytes, fault }: HookInput): ReturnType<typeof readEvent> {
  try {
    if (fault) throw badInput(fault);
    if (bytes > HOOK_LIMITS.inputBytes)
      throw badInput(`the input has ${bytes} bytes, over the limit of ${HOOK_LIMITS.inputBytes / 2 ** 20} MiB`);
    return readEvent(host, text);
  } catch (error) {
    logHookProblem(null, `${host.name}: ${messageOf(error)}`);
    const gap = gapIn(host, text.slice(0, HEAD_CHARACTERS), 'unreadable_event');
    return gap && { host, name: '', event: gap };
  }
}

/** From a host's input to what it is told, in a hook's process and in the MCP server alike. Null when there is nothing to do. */
export async function respond(named: Host, input: HookInput, open: Opener, deadline: number): Promise<Response | null> {
  const gap = input.hasMissed ? gapIn(named, input.text.slice(0, HEAD_CHARACTERS), 'server_died') : null;
  const received = receive(named, input);
  if (!received) return null;
  const { host, name, event } = received;
  const workspace = open(host, event, deadline);
  if (gap) await answerEvent(workspace, { ...gap, fingerprint: null }, deadline);
  const answer = await answerEvent(workspace, event, deadline);
  return { output: host.answer(name, answer), event, answer, workspace };
}
