import type { AgentEvent } from '../events';
import type { Payload } from '../payload';
import type { Conversation } from './conversation';

/** What changes whenever a transcript does. */
export interface Stamp {
  signature: string;
  changedMs: number;
}

/** What the start of a transcript says about it. */
export interface Head {
  session: string;
  /** Set for a file that holds only a subagent's work. */
  subagent: string | null;
  /** The folder in which it began. */
  cwd: string | null;
  startedAt: string;
  /** It goes on from another session, whose rows it may repeat. */
  isFork: boolean;
  /** For a session in a database, whose file says nothing about it. */
  stamp?: Stamp;
}

/** One file of a session. */
export interface Part extends Head {
  path: string;
}

export interface Candidate {
  path: string;
  /** It lies where the host keeps this project's sessions and no other's. */
  isExpected: boolean;
  stamp?: Stamp;
}

export type TranscriptEvent = AgentEvent & {
  /** The same in every file that repeats this event, as a fork does. */
  key: string;
};

/** What the files of one session share while they are read together. */
export interface Reading {
  /** The host writes down the rule files that it loads, so one that is not there was not loaded. */
  tellsRules: boolean;
  /** Its last turn may still be under way, so more can be said later even if no file grows. */
  isOpen: boolean;
  /** Lines that could not be read, by file. */
  badLines: Map<string, { first: number; count: number }>;
}

/** `broken`: no JSON object, or too long. `unfinished`: the same for the last line, which the host may be writing. */
export type Row = Payload | 'blank' | 'broken' | 'unfinished';

/** Is given the rows of one file in order, and tells its conversation what they mean. */
export type RowReader = (row: Payload) => void;

/** How a host keeps its past sessions. `roots` are the folders of the project's checkouts. */
export interface TranscriptFormat {
  /** The files that may hold the project's sessions. None is read. */
  find: (roots: string[]) => Candidate[];
  /** Every folder that it has sessions for. A host whose `find` gives those of all projects needs none. */
  folders?: () => string[];
  /** The files of a session's subagents, where the host keeps them beside its own. */
  beside: (part: Part) => string[];
  /** Null for a file that is not this host's, or holds no conversation. */
  head: (path: string, roots: string[]) => Head | null;
  /** Cuts out of a line, before it is parsed, a large part that is of no use. */
  shorten?: (line: Buffer) => Buffer;
  /** For a host that keeps its sessions in a database. `stored.ts` says how their paths look. */
  database?: {
    candidatesIn: (file: string, roots: string[]) => Candidate[];
    rowsOf: (path: string) => Iterable<Row>;
  };
  rowReader: (conversation: Conversation) => RowReader;
}
