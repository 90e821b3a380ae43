import type { Operation } from '#shared/proposals';

export interface Place {
  /** A folder in the repository. By default, the current one. Other relative paths start from the repository's root. */
  cwd?: string;
}

export interface PackOptions extends Place {
  /** What the agent was asked. */
  request: string;
  /** Most tokens in `text`. By default, the config's. */
  budget?: number;
  /** Files that the agent works on. */
  files?: string[];
  mode?: 'relevance' | 'weighted' | 'locality-only' | 'tags-only' | 'index';
  /** The session to record it in. An unknown one is started. */
  session?: string;
  /** Whose settings apply, and whom the receipt names. */
  agent?: string;
  /** Record nothing. */
  preview?: boolean;
}

export interface UsageOptions extends Place {
  /** A pack's `context_receipt.receipt_id`. */
  receipt: string;
  /** When given, the receipt must belong to it. */
  session?: string;
  /** Ids of facts or sections. */
  cite?: string[];
  /** Ids of work items. */
  touch?: string[];
  edited_files?: string[];
}

export interface RulesOptions extends Place {
  /** A rule file or a folder. By default, all of them. */
  source?: string;
  /** An ISO time, or days back such as `30d`. By default, all that is kept. */
  since?: string;
  agent?: string;
  status?: 'broken' | 'followed' | 'came_up' | 'never_came_up' | 'cannot_tell';
}

export interface Authorship extends Place {
  /** One line for the queue. */
  title?: string;
  /** It goes into the history. */
  reason?: string;
  session?: string;
  /** Used when the session names no agent. */
  author?: string;
}

export interface ProposeOptions extends Authorship {
  ctx_path: string;
  operations: Operation[];
}

export interface RememberOptions extends Authorship {
  text: string;
  /** The `.ctx` or rule file that gets it, or its folder. By default, the nearest to `files`, the session's work or `cwd`. */
  path?: string;
  /** In a rule file. By default, the one that fits best. */
  heading?: string;
  /** The id, key or words of the fact that it corrects. */
  replaces?: string;
  /** Files that it is about. */
  files?: string[];
}

export type FieldValues = Record<string, { present: boolean; value?: unknown }>;

/** Gives the fields asked for, by name. It throws when the item cannot be read. */
export type FieldReader = (source: {
  kind: 'item';
  id: string;
  fields: string[];
}) => FieldValues | Promise<FieldValues>;

export interface EvidenceOptions {
  /** Most bytes in the result, once it is encoded. By default, 4000. */
  byteBudget?: number;
  /** The encoding that is measured. By default, `toon`. */
  format?: 'toon' | 'json';
}
