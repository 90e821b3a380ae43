import * as z from 'zod/mini';
import { flag, name, paging, path } from './fields';
import { LIMITS } from './limits';
import { factSummary } from './packs';
import { fieldText } from './proposals';
import { SECTIONS } from './vocabulary';

export const driftReason = z.enum([
  'file_deleted',
  'file_renamed',
  'anchor_changed',
  'symbol_missing',
  'script_missing',
  'package_missing',
  'dead_ref',
  'file_modified',
  'expired',
]);
export type DriftReason = z.infer<typeof driftReason>;

/**
 * `follow` writes the new path, `narrow` drops a deleted path from a contract's scope, `verify` records that the fact holds
 * as the code is now, `reword` gives a rule new words, and `retire` removes the entry or the line. `dismiss` says that the
 * finding is false, and `restore` takes that back.
 */
const driftAction = z.enum(['follow', 'narrow', 'verify', 'reword', 'retire', 'mute', 'dismiss', 'restore']);
export type DriftAction = z.infer<typeof driftAction>;

const driftFinding = z.object({
  /** The same for as long as the finding stands. */
  id: z.string(),
  ctx_path: z.string(),
  line: z.number(),
  section: z.enum([...SECTIONS, 'refs']),
  entry_id: z.string(),
  reason: driftReason,
  /** A reference that leads nowhere. The other findings only put a fact in doubt. */
  broken: z.boolean(),
  /** Whether packs leave the fact out because of it. */
  withheld: z.boolean(),
  /** The file that it concerns, under the name that the fact knows. */
  path: z.nullable(z.string()),
  new_path: z.optional(z.string()),
  /** One sentence. */
  details: z.string(),
  verified_at: z.nullable(z.string()),
  current_commit: z.nullable(z.string()),
  /** Null for a dead ref. */
  fact: z.nullable(factSummary),
  /** The likeliest first. */
  actions: z.array(driftAction),
  /** What to edit by hand, where no action can correct it. */
  advice: z.nullable(z.string()),
  /** Whether GET /drift/:id/change has anything to show. */
  has_change: z.boolean(),
});
export type DriftFinding = z.infer<typeof driftFinding>;

/** GET /drift. `ctx_path` is a source or a folder. A page counts findings, the broken ones first. */
export const driftQuery = z.object({
  ctx_path: z.optional(path),
  reason: z.optional(driftReason),
  /** Lists the dismissed findings in place of the others. */
  dismissed: z.optional(flag),
  /** Accepts the check that the counts came from, which may be behind uncommitted edits to code. */
  recent: z.optional(flag),
  ...paging(LIMITS.pageRows),
});
export type DriftQuery = z.infer<typeof driftQuery>;

/** GET /drift/counts. It may be a few seconds behind edits to code. */
export const driftCounts = z.object({ total: z.number(), broken: z.number() });
export type DriftCounts = z.infer<typeof driftCounts>;

export const driftReport = z.object({
  /** Only the sources with findings on this page. */
  results: z.array(z.object({ ctx_path: z.string(), stale_entries: z.array(driftFinding), total_stale: z.number() })),
  ...driftCounts.shape,
  /** Whatever the `reason` filter. */
  counts: z.record(driftReason, z.number()),
  dismissed: z.number(),
  checked: z.object({ sources: z.number(), facts: z.number() }),
  /** What could not be checked, and why. */
  notes: z.array(z.string()),
});
export type DriftReport = z.infer<typeof driftReport>;

/** GET /drift/:id/change: what happened to the code. */
export const driftChange = z.object({
  /** Unified, against the working tree. Empty for a file that only moved. */
  diff: z.string(),
  truncated: z.boolean(),
  /** The latest few that touched the file, newest first, each with the recorded session that made it. */
  commits: z.array(
    z.object({
      id: z.string(),
      subject: z.string(),
      author: z.string(),
      at: z.string(),
      session: z.nullable(z.string()),
    }),
  ),
  /** Why there is no diff. */
  note: z.nullable(z.string()),
});
export type DriftChange = z.infer<typeof driftChange>;

/** GET /drift/:id/mend: what the actions would write. */
export const driftMend = z.object({
  edits: z.array(z.object({ action: driftAction, diff: z.string() })),
  /** The words that `reword` replaces. */
  text: z.nullable(z.string()),
  /** Why the source cannot be edited. */
  note: z.nullable(z.string()),
});
export type DriftMend = z.infer<typeof driftMend>;

/** POST /drift/resolve: one proposal for each file, applied at once. POST /proposals/:id/undo takes one back. */
export const resolveDriftInput = z.object({
  action: driftAction,
  ids: z.array(name).check(z.minLength(1), z.maxLength(LIMITS.pageRows)),
  /** For `reword`, which takes one finding. */
  text: z.optional(fieldText),
  unlock: z._default(flag, false),
});
export type ResolveDriftInput = z.infer<typeof resolveDriftInput>;

export const resolvedDrift = z.object({
  resolved: z.array(z.string()),
  skipped: z.array(z.object({ id: z.string(), message: z.string() })),
  proposals: z.array(z.object({ id: z.string(), ctx_path: z.string() })),
  /** The facts that `mute` muted, and the hosts that load each all the same. POST /facts/marks takes one back. */
  muted: z.array(z.object({ key: z.string(), loaded_by: z.array(z.string()) })),
});
export type ResolvedDrift = z.infer<typeof resolvedDrift>;
