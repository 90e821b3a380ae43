import * as z from 'zod/mini';
import { flag, path } from './fields';

/** POST /facts/marks: edits `pins` and `mutes` in the repository's config. Setting one clears the other. */
export const markInput = z.object({ key: path, pinned: z.optional(flag), muted: z.optional(flag) });
export type MarkInput = z.infer<typeof markInput>;

export const marks = z.object({
  key: z.string(),
  pinned: z.boolean(),
  muted: z.boolean(),
  /** For a muted fact: the hosts that load its line themselves, and so still show it to their agents. */
  loaded_by: z.optional(z.array(z.string())),
});
export type Marks = z.infer<typeof marks>;
