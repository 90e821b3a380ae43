import * as z from 'zod/mini';
import { flag, name } from './fields';
import { EVIDENCE_KINDS } from './vocabulary';

/** A remote's name, or an address. */
const remoteName = z
  .string()
  .check(z.regex(/^[^-\s][^\n\0]{0,1999}$/, 'expected the name or the address of a git remote'));

export const joinQuery = z.object({ remote: z.optional(remoteName) });

/** What a person agrees to by joining. */
export const joinTerms = z.object({
  remote: z.string(),
  /** Without its credentials. */
  url: z.string(),
  person: z.string(),
  sessions: z.number(),
  readers: z.string(),
  shared: z.array(z.string()),
  never_shared: z.array(z.string()),
  when: z.string(),
});
export type JoinTerms = z.infer<typeof joinTerms>;

/** `url` is the one that the terms named, so that nobody joins without having asked for them. */
export const joinInput = z.object({ remote: z.optional(name), url: z.string() });

export const syncInput = z.object({ read_only: z._default(flag, false) });

export const teamStatus = z.object({
  /** `reading` has fetched without joining. `leaving` shares no more, and has yet to remove its ref. */
  state: z.enum(['alone', 'reading', 'joined', 'leaving']),
  remote: z.nullable(z.string()),
  ref: z.nullable(z.string()),
  person: z.nullable(z.string()),
  /** When the teammates' data was last fetched. */
  synced_at: z.nullable(z.string()),
  /** Why the last sync did not finish. */
  error: z.nullable(z.string()),
  /** Everyone with a session, by name. */
  people: z.array(z.string()),
  /** The other clones, by name. One with a `problem` was skipped, and shows what it had shared before. */
  members: z.array(
    z.object({
      id: z.string(),
      person: z.nullable(z.string()),
      shared_at: z.nullable(z.string()),
      problem: z.nullable(z.string()),
    }),
  ),
  /** Waiting proposals that did not travel: yours that are not shared, and teammates' that cannot be queued here. */
  held_back: z.array(z.object({ id: z.string(), reason: z.string() })),
});
export type TeamStatus = z.infer<typeof teamStatus>;

export const syncResult = z.extend(teamStatus, {
  pushed: z.boolean(),
  /** The members whose data had changed. */
  fetched: z.number(),
});
export type SyncResult = z.infer<typeof syncResult>;

/** The facts that a teammate's session was given. `text` and `line` are null for one that this checkout does not have. */
export const sharedFacts = z.object({
  facts: z.array(
    z.object({
      key: z.string(),
      source: z.string(),
      line: z.nullable(z.number()),
      text: z.nullable(z.string()),
      tokens: z.number(),
      via: z.enum(['host', 'ctxkit']),
      evidence: z.array(z.enum(EVIDENCE_KINDS)),
    }),
  ),
});
export type SharedFacts = z.infer<typeof sharedFacts>;
