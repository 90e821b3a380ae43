import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Activity, Reply, ToolUse } from './events';
import type { Payload } from './payload';
import type { RuleLoading } from './rule-loading';
import type { TranscriptFormat } from './transcripts/reader';

/** One translation for each of a host's event names. Null for an event that ctxkit has no use for. */
export type EventReaders = Record<string, ((payload: Payload) => Activity | null) | null>;

/** What each of a host's own tools does with its input. */
export type Tools = Record<string, (input: unknown) => ToolUse>;

/** Context beside a call's result, from the event before the call or after it; a `refusal`; and a `demand`. */
export type Heeded = 'context_before_call' | 'context_after_call' | 'refusal' | 'demand';

/** Where a host keeps each thing: repository paths for a project, absolute ones for the user. */
export interface Places {
  hooks: string;
  mcp: string;
  skills: string;
}

/** The MCP tool that takes a hook's event. It is not listed, so no model sees it. */
export const HOOK_TOOL = 'ctxkit.hook';

/** For a host that can send an event to the MCP server that it has running. */
export interface WarmHooks {
  /** For each event that is sent, the fields that are read of it. The host cannot send an event whole. */
  fields: Record<string, string[]>;
  /** The field whose value all events for one server share. */
  key: string;
  /** Makes of a call's arguments and its `_meta` what a process would have been sent. */
  payloadOf: (args: Payload, meta: Payload) => Payload;
  /**
   * Such a hook shows an error wherever the server is missing, so it never goes in a file that teammates share.
   * A host with no personal settings for a project gets it only in the user's own.
   */
  personal?: {
    file: string;
    /** Why that file, with these settings, should not have such hooks after all. */
    objection: (settings: Payload) => string | null;
  };
}

export interface Installation {
  /** A file in `server/plugin/hosts`, for a host whose hooks are a whole file of ours and no entries in its settings. */
  template?: string;
  /** Each event to hook, with its timeout in the host's own unit. */
  hooks: Record<string, number>;
  /** For an event that is wanted only of some tools: a pattern of their names. */
  matchers?: Record<string, string>;
  /** Further fields of a hook's entry in the settings. */
  hookFields?: object;
  /** The field of an entry that takes a command for Windows. Without one, a single line must do for every shell. */
  windowsField?: string;
  warm?: WarmHooks;
  allowsComments: boolean;
  /** It looks for a project's hooks only in the folder in which it was started. */
  needsRoot?: true;
  project: Places;
  global: () => Places;
  /** The host asks its user before it runs what a file names, and that answer is not ours to give. */
  nextSteps: { project: string[]; global: string[] };
}

/** The environment variables that a host sets for hooks, MCP servers and its agent's shell. */
export interface Variables {
  session?: string;
  /** The folder in which the session began. */
  project?: string;
  /** Set in its agent's shell, for a host that does not name the session. */
  presence?: string;
}

/** As a transcript tells of it. */
export interface Compaction {
  id: string;
  at: string;
}

/** All that ctxkit knows about one agent host. */
export interface Host {
  /** As in `ctxkit install NAME`. */
  name: string;
  title: string;
  events: EventReaders;
  /** Gives its input the fields that other hosts have. With `is_unique`, no other event has the same input. */
  standardize?: (payload: Payload) => Payload;
  /** For a host whose hooks others run too: whose event this is. Null for a host that ctxkit leaves alone. */
  senderOf?: (payload: Payload) => Host | null;
  /** What a hook prints for one of those events. */
  answer: (event: string, reply: Reply) => string;
  /** The replies that it acts on. No other is given, or recorded as given. */
  heeds: Heeded[];
  tools: Tools;
  /** Those that hand work to a subagent or a skill, whose own calls the record may lack. */
  delegatingTools: string[];
  /** Its subagents' calls come under their parent's name, between the two events of the call that started them. */
  hidesSubagents?: true;
  /** For a host that has no event for a compaction: the latest among these lines of its transcript. */
  compactionIn?: (lines: string[]) => Compaction | null;
  /** A command that outlasts its call may never be heard of again. */
  mayLoseResults?: true;
  /** What a hook says at a session's start does not last, so it waits for the first prompt. */
  losesStartContext?: true;
  rules: RuleLoading;
  /** Loaded on demand, since no hook needs it. */
  transcripts: () => Promise<TranscriptFormat>;
  install: Installation;
  variables: Variables;
  /** Its sandbox keeps shell commands from writing to the ledger. */
  isSandboxed: boolean;
}

/** A hook gives up by itself within 2 s. This only ends one that the machine has stalled. */
export const HOOK_SECONDS = 10;
/** Codex warns at each start about a longer wait for the end of a session. */
export const CLOSING_SECONDS = 3;

export function withTimeout(timeout: number, events: string[]): Record<string, number> {
  return Object.fromEntries(events.map((event) => [event, timeout]));
}

/** The folder that a variable names, or else one under the user's home. */
export function folderFrom(variable: string, ...fallback: string[]): string {
  return resolve(process.env[variable] || join(homedir(), ...fallback));
}

/** Claude Code's shape of answer, which other hosts read too. It never allows a call, which would skip the user's prompt. */
export function standardAnswer(hookEventName: string, { context, notice, refusal, demand }: Reply): string {
  const printed = (fields: object): string => `${JSON.stringify({ ...fields, systemMessage: notice || undefined })}\n`;
  if (refusal)
    return printed({
      hookSpecificOutput: { hookEventName, permissionDecision: 'deny', permissionDecisionReason: refusal },
    });
  if (demand) return printed({ decision: 'block', reason: demand });
  if (context) return printed({ hookSpecificOutput: { hookEventName, additionalContext: context } });
  return notice ? printed({}) : '';
}
