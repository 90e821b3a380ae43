import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { readTextOrNull } from '#platform/files';
import { parseObject, withoutComments } from '#platform/json-text';
import type { ToolCall } from './events';
import type { Payload } from './payload';

/** Which of the rule files over its files a tool call makes the host load. */
export type Loads = 'all' | 'all_but_agents_md' | 'none';

/** Where a live session runs. All paths are absolute. */
export interface SessionPlace {
  /** From the repository's root down to the folder in which it began. */
  folders: string[];
  transcript: string | undefined;
}

/** A point in a live session: an agent's start, or its start after compaction, or else one of its calls. */
export interface Moment {
  transcript: string;
  subagent: string | null;
  call: string | undefined;
  at: string;
}

/** Which rule files a host loads by itself. Where that is in doubt it says no, and the hook sends their facts. */
export interface RuleLoading {
  /**
   * The files that it reads in one folder. `existsAtStart` looks in each folder from the root to where the agent began,
   * and `isAtStart` says that this is one of those.
   */
  filesIn: (
    exists: (name: string) => boolean,
    existsAtStart: (name: string) => boolean,
    isAtStart: boolean,
  ) => string[];
  /** Whether it reads a folder's rule files once a file there is touched, and not only at the start. */
  loadsOnTouch: boolean;
  /** By default each of its file tools loads them, and no shell command does. */
  loadsAt?: (call: ToolCall) => Loads;
  /** A file that a call has brought does not come again after a compaction. */
  loadsOnce?: true;
  /** An agent that began with none of the files that were there may have them all switched off. */
  mayStayBare?: true;
  /** Whether a subagent of this type starts with none of them. */
  startsBare?: (type: string) => boolean;
  importDepth: number;
  /** By default it follows those of every file. */
  followsImportsOf?: (path: string) => boolean;
  /** The formats of its rule files that apply by glob. */
  scopedFormats?: string[];
  /** Where it reads those globs otherwise than ctxkit does. A file with one that is `fromStart` waits for no call. */
  globs?: { ignoresCase: boolean; neverMatches: RegExp; fromStart?: RegExp };
  /** It skips a file whose `excludeAgent` names the coding agent. */
  heedsExcludeAgent?: true;
  /** It cuts its rule files off after this many bytes in all. */
  mostBytes: number;
  /** Whether its user has switched off the rule file at this repository path. */
  isExcluded?: (path: string) => boolean;
  /** What its settings change of the above. */
  configured?: (place: SessionPlace) => Partial<RuleLoading>;
  /** The paths of the rule files that the agent had by then, or a text that holds them. Null while its transcript does not tell. */
  reported?: (moment: Moment) => string[] | { within: string } | null;
}

export function loadsAt(rules: RuleLoading | undefined, call: ToolCall): Loads {
  return rules?.loadsAt?.(call) ?? (call.use.command === undefined ? 'all' : 'none');
}

/**
 * The folder of a host's own settings. A variable may have moved it, which a long-lived process does not see. So it is
 * found from the transcript, which lies in `transcripts` within it, `depth` folders further down.
 */
export function userFolder({ transcript }: SessionPlace, usual: string, transcripts: string, depth: number): string {
  const holder = transcript && join(transcript, ...Array<string>(depth + 1).fill('..'));
  return holder && holder === join(dirname(holder), transcripts) ? dirname(holder) : join(homedir(), usual);
}

/** Null for a file that is missing or broken, which its host does not obey either. */
export function settingsIn(path: string): Payload | null {
  const text = readTextOrNull(path);
  return text === null ? null : parseObject(withoutComments(text));
}
