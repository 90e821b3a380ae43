import type { EventInput } from '#shared/sessions';
import type { HostName } from '#shared/setup';

export interface ToolEvent {
  type: 'before_tool' | 'after_tool';
  /** The host's id for the call, where it gives one. */
  id: string | null;
  input: EventInput;
  /** The call starts a subagent of this type, with this task. */
  delegates?: { type: string; task: string };
  /** The call ended with a subagent's final message. */
  report?: { subagent: string; message: string };
}

/** Everything that a host can report. Each adapter translates its own events to these. */
export type Happening =
  | { type: 'start'; source: string }
  | { type: 'prompt'; text: string }
  | ToolEvent
  | { type: 'rules_loaded'; path: string }
  | { type: 'compacting'; trigger: string }
  | { type: 'compacted' }
  | { type: 'subagent'; name: string }
  | { type: 'task_done'; subject: string }
  | { type: 'turn_end'; message: string }
  | { type: 'end'; reason: string };

export interface AgentEvent {
  host: HostName;
  session: string;
  subagent: string | null;
  /** Absolute. */
  cwd: string;
  /** The same for two copies of one event, as when both a plugin and a project register the hook. */
  fingerprint: string;
  happening: Happening;
}

/** The events after which an agent has nothing to go on but the hook's answer. */
export function opensWork({ type }: Happening): boolean {
  return type === 'start' || type === 'compacted' || type === 'prompt' || type === 'subagent';
}
