import type { CallOutcome, EventOrigin } from '#shared/sessions';
import type { GapCause, ToolKind } from '#shared/vocabulary';

// What any host can report, in ctxkit's own terms. Each host translates its events to these.

/** The text that an edit puts into one file, and takes out of it. Lines that it keeps may stand in both. */
export interface Written {
  path: string;
  added: string;
  /** Null when a file was written whole, and what it held is unknown. */
  removed: string | null;
  created?: true;
}

/** What a tool call sets out to do, whatever its host calls the tool. */
export interface ToolUse {
  kind: ToolKind;
  /** The files that it reads, edits or is pointed at, as it wrote them. */
  paths: string[];
  command?: string;
  /** Where the command runs, if that is not the agent's working folder. */
  folder?: string;
  written?: Written[];
}

export interface ToolCall {
  /** The host's id for the call, where it gives one. */
  id: string | null;
  tool: string;
  input: unknown;
  use: ToolUse;
}

export interface ToolResult {
  outcome: CallOutcome;
  exitCode: number | null;
  /** What a call that failed printed. */
  output: string;
  durationMs: number | null;
  /** The person stopped it, which leaves open how far it came. */
  isStopped?: true;
}

/** The call starts a subagent of this type, with this task. */
export interface Delegation {
  type: string;
  task: string;
}

/** The call ended with a subagent's final message. */
export interface SubagentReport {
  subagent: string;
  message: string;
}

/** With `isUnheard`, here and below, no answer to this event reaches the model. */
export type ToolActivity =
  | { type: 'before_tool'; call: ToolCall; delegates?: Delegation }
  | {
      type: 'after_tool';
      call: ToolCall;
      result: ToolResult;
      /** The rule files that came with the result, where the host shows them in it. Absolute. */
      loaded?: string[];
      report?: SubagentReport;
      isUnheard?: true;
    };

export type SessionActivity =
  | { type: 'start'; source: string }
  | { type: 'prompt'; text: string }
  | { type: 'rules_loaded'; path: string }
  | { type: 'compacting'; trigger: string }
  | { type: 'compacted'; isUnheard?: true }
  | { type: 'subagent'; name: string; task?: string }
  | { type: 'subagent_end'; message: string }
  /** `isContinued` when a hook has already sent the agent back to work in this turn. */
  | { type: 'task_done' | 'turn_end'; message: string; isContinued?: boolean }
  | { type: 'end'; reason: string }
  | { type: 'gap'; cause: GapCause };

export type Activity = SessionActivity | ToolActivity;

/** A rule file as an agent got it. */
export interface RuleText {
  path: string;
  /** Null where the host does not write it down by itself. */
  text: string | null;
  /** It stands for all the rule files from the project's root down to this one, whose texts are run together. */
  isJoined?: boolean;
  /** A longer text that the agent got, with whatever it had of this file somewhere in it. */
  within?: string;
}

export interface EventSource {
  /** The same whenever and however this event is reported, where the host gives something to make it from. */
  id: string;
  origin: EventOrigin;
  /** When it happened, which may be long before it is recorded. */
  at: string;
  /** The host's name, or the one that a caller of the API gave. */
  agent: string | null;
  session: string;
  subagent: string | null;
  /** The same for two copies of one hook's input, as when both a plugin and a project register the hook. */
  fingerprint: string | null;
  /** For a live event: the file in which its host keeps the session. */
  transcript?: string;
}

export type AgentEvent = Activity &
  EventSource & {
    /** Absolute. */
    cwd: string;
    /** A transcript's word for the branch at the time. */
    branch?: string | null;
    /** The rule files that the host loaded with this event, where its transcript tells. */
    rules?: RuleText[];
  };

/** What a hook has to say. */
export interface Reply {
  /** For the model. */
  context?: string;
  /** For the person at the keyboard. */
  notice?: string;
  /** Before a call: it is not to run, and the model is told this instead. */
  refusal?: string;
  /** At the end of a turn: the agent is to go on, and is told this. */
  demand?: string;
}

/** Each refusal and demand starts with it, so that it is known again when a host passes it off as a prompt or an error. */
export const BLOCK_MARK = 'Blocked by ctxkit:';

/** The events after which an agent has nothing to go on but the hook's answer. */
export function opensWork({ type }: Pick<Activity, 'type'>): boolean {
  return type === 'start' || type === 'compacted' || type === 'prompt' || type === 'subagent';
}
