import * as z from 'zod/mini';
import { flag, name } from './fields';

export const importInput = z.object({
  host: z.optional(name),
  /** Only sessions that went on at or after this time. */
  since: z.optional(z.string().check(z.maxLength(100))),
  dry_run: z.optional(flag),
});
export type ImportInput = z.infer<typeof importInput>;

/** The counts are of what was new. */
const importResult = z.object({
  sessions: z.number(),
  tool_calls: z.number(),
  /** Transcripts that were left out, whole or in part. */
  skipped: z.array(z.object({ path: z.string(), reason: z.string() })),
});
export type ImportResult = z.infer<typeof importResult>;

const importProgress = z.extend(importResult, {
  /** Sessions that have been read, of the `total` that this import found. */
  done: z.number(),
  total: z.number(),
});
export type ImportProgress = z.infer<typeof importProgress>;

export const importStatus = z.extend(importProgress, {
  /** Of the latest import that this daemon was asked for. */
  state: z.enum(['idle', 'running', 'finished', 'stopped', 'failed']),
  error: z.nullable(z.string()),
});
export type ImportStatus = z.infer<typeof importStatus>;

export const waitingSessions = z.object({
  /** Sessions whose transcripts are new, or have grown since they were imported. */
  sessions: z.number(),
  hosts: z.array(z.object({ name: z.string(), title: z.string(), sessions: z.number() })),
  /** An import has finished here, so the daemon imports later sessions by itself. */
  following: z.boolean(),
});
export type WaitingSessions = z.infer<typeof waitingSessions>;
