import * as z from 'zod/mini';
import { diffSegment, entryFields } from './ctx';
import { flag, name, paging, path } from './fields';
import { opposition } from './neighbours';
import { fieldText, origin } from './proposals';

/** GET /conflicts */
export const conflictsQuery = z.object({
  status: z._default(z.enum(['active', 'resolved', 'all']), 'active'),
  ctx_path: z.optional(path),
  ...paging(50),
});
export type ConflictsQuery = z.infer<typeof conflictsQuery>;

/** How much of what a side wanted was written. */
const share = z.enum(['all', 'part', 'none']);
export type Share = z.infer<typeof share>;

const conflictSide = z.object({
  /** A proposal's id, `file:` and a worktree's id for what a file already holds, a fact's key, or git's `ours` or `theirs`. */
  id: z.string(),
  proposal_id: z.nullable(z.string()),
  author: z.string(),
  title: z.string(),
  reason: z.nullable(z.string()),
  ...origin.shape,
  /** The whole entry as this side has it. Null for a removal, and for a side of a git merge. */
  value: z.nullable(entryFields),
  removed: z.boolean(),
  /** Null until it is resolved, and where that was not recorded. */
  taken: z.nullable(share),
  /** For an `opposite` conflict. `remains` is what is left of a fact if the last side is taken, and null if nothing is. */
  rule: z.nullable(
    z.object({ source: z.string(), fact_key: z.nullable(z.string()), opposition, remains: z.nullable(z.string()) }),
  ),
});
export type ConflictSide = z.infer<typeof conflictSide>;

export const STRATEGIES = ['three-way-merge', 'accept', 'reject', 'keep-both', 'manual', 'last-write-wins'] as const;
export type Strategy = (typeof STRATEGIES)[number];

export const resolution = z.object({
  strategy: z.enum(STRATEGIES),
  result: z.string(),
  resolved_by: z.string(),
  resolved_at: z.string(),
});
export type Resolution = z.infer<typeof resolution>;

const conflictSummary = z.object({
  id: z.string(),
  /** An `undone` one was resolved, and is listed with those. */
  status: z.enum(['active', 'resolved', 'undone']),
  /**
   * `entry` is one entry that proposals disagree on. `git` is a whole file that a merge left unmerged. In an `opposite`
   * one, the last side is a proposal that contradicts each of the others.
   */
  kind: z.enum(['entry', 'git', 'opposite']),
  title: z.string(),
  ctx_path: z.string(),
  /** For `git`, the first clash; null when everything in the file merges by itself. */
  section: z.nullable(z.string()),
  key: z.nullable(z.string()),
  field: z.nullable(z.string()),
  /** The entry that the sides started from. Null when they each added it, and for `git`. */
  base: z.nullable(entryFields),
  sides: z.array(conflictSide),
  detected_at: z.string(),
  resolution: z.nullable(resolution),
  /** The revision that resolving it wrote. */
  revision_id: z.nullable(z.string()),
});
export type ConflictSummary = z.infer<typeof conflictSummary>;

export const conflictList = z.object({ conflicts: z.array(conflictSummary), total: z.number() });
export type ConflictList = z.infer<typeof conflictList>;

const mergeSegment = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('same'), text: z.string() }),
  /** An edit that nobody contests. `text` is empty for a deletion. */
  z.object({ kind: z.literal('merged'), text: z.string(), was: z.string(), sides: z.array(z.string()) }),
  /** One option for each side. Null text removes the field, or the entry if that side is `removed`. */
  z.object({
    kind: z.literal('overlap'),
    /** Its place in `picks`, counted across all fields. */
    index: z.number(),
    was: z.string(),
    options: z.array(z.object({ side: z.string(), text: z.nullable(z.string()) })),
  }),
]);
export type MergeSegment = z.infer<typeof mergeSegment>;

const conflictField = z.object({
  /** A field's name. For `git`, its whole place, such as `contracts / billing-retries / content`. */
  field: z.string(),
  base: z.nullable(z.string()),
  /** Whether its result can be typed. */
  editable: z.boolean(),
  /** In the order of the conflict's sides. `segments` compare with the base. */
  sides: z.array(z.object({ side: z.string(), text: z.nullable(z.string()), segments: z.array(diffSegment) })),
  merge: z.array(mergeSegment),
});
export type ConflictField = z.infer<typeof conflictField>;

/** GET /conflicts/:id */
export const conflictDetail = z.extend(conflictSummary, {
  /** Changes when a side does. */
  version: z.string(),
  /** For one that is over: the conflict that is open about the same thing, as after an undo. */
  reopened_as: z.nullable(z.string()),
  /** Each field that a side changed, the contested one first. Usually there is one; a `git` conflict may have none. */
  fields: z.array(conflictField),
  overlaps: z.number(),
  /** Edits that merged by themselves. */
  merged: z.number(),
  /** For `git`: a unified diff of what merging by entry brings into this checkout. Otherwise empty. */
  diff: z.string(),
  locked: z.boolean(),
  /** Other hosts' rule files that have the same line, and whether resolving changes them unless told otherwise. */
  copies: z.array(z.string()),
  in_copies: z.boolean(),
  fact_key: z.nullable(z.string()),
  /** The start of a file that the entry names, as it is now. */
  excerpt: z.nullable(z.object({ path: z.string(), first_line: z.number(), lines: z.array(z.string()) })),
});
export type ConflictDetail = z.infer<typeof conflictDetail>;

/**
 * POST /conflicts/:id/resolve, which answers with the detail. `strategy` can be left out: `text` means `manual`,
 * `picks` means `three-way-merge`, and `accept` means `accept`. `reject` keeps the base, or what the file now holds.
 */
export const resolveInput = z.object({
  strategy: z.optional(z.enum(STRATEGIES)),
  /** A side's id, session, author, number or branch. With `three-way-merge`, that side wins each overlap that has no pick. */
  accept: z.optional(name),
  /** A side's id for each overlap. */
  picks: z.optional(z.array(name).check(z.maxLength(10_000))),
  /** The new text of the first field. */
  text: z.optional(fieldText),
  /** New texts by field, for several. A blank one clears its field. */
  texts: z.optional(z.record(z.string(), fieldText)),
  /** 409 `STALE_VERSION` when it is no longer current. */
  version: z.optional(name),
  unlock: z._default(flag, false),
  /** Whether to change the same line in other hosts' rule files too. */
  copies: z.optional(flag),
});
export type ResolveInput = z.infer<typeof resolveInput>;

export const RESOLVE_ALIASES = { accepted_session: 'accept', manual_content: 'text' };
