import * as z from 'zod/mini';
import { changeSection, diffSegment, entryFields, fieldName } from './ctx';
import { flag, name, paging, path, wholeNumber } from './fields';
import { LIMITS } from './limits';
import { neighbour } from './neighbours';

const proposalStatus = z.enum(['proposed', 'approved', 'conflicted', 'applied', 'rejected', 'expired']);

export const operationKind = z.enum(['add', 'update', 'remove']);
export type OperationKind = z.infer<typeof operationKind>;

export const fieldText = z.string().check(z.maxLength(LIMITS.fieldCharacters));
export const texts = z.array(fieldText).check(z.maxLength(200));

/** The fields to set. Null clears one. Text alone sets the section's main field, such as a contract's `content`. */
const entryValue = z.union([fieldText, z.record(z.string(), z.unknown())], 'expected text, or an object of fields');
export type EntryValue = z.infer<typeof entryValue>;

/** Only a rule file's entries can be moved. */
export const operationVerb = z.enum([...operationKind.options, 'move']);

const MOST_DESTINATIONS = 10;

const destination = z.strictObject({
  /** A rule file, which may be new. By default the proposal's own. */
  path: z.optional(path),
  heading: z.optional(fieldText),
  after: z.optional(fieldText),
  /** The globs that a new file applies to. They become its front matter. */
  paths: z.optional(texts),
});
export type Destination = z.infer<typeof destination>;

export const operation = z.strictObject({
  op: operationVerb,
  /** Needed for a `.ctx`. */
  section: z.optional(changeSection),
  /** The entry's path, name or id (a fact's `entry_id`), its `f-` id, or a gotcha's exact text. For a rule, also its key or words. */
  key: z.optional(fieldText),
  /** In a rule file: the section to add to or, in place of `key`, to change. */
  heading: z.optional(fieldText),
  /** In a rule file: the rule that an addition follows. */
  after: z.optional(fieldText),
  /** Where a move goes. With several, each gets it. For a removal from a `.ctx`: the `path` of the one that has the entry now. */
  to: z.optional(z.union([destination, z.array(destination).check(z.minLength(1), z.maxLength(MOST_DESTINATIONS))])),
  /** Also change the other hosts' rule files that have the same line. */
  copies: z.optional(z.boolean()),
  /** The `f-` id of the wording that the author saw. By default the last one served to the session, else the file's. */
  base: z.optional(name),
  value: z.optional(entryValue),
});
export type Operation = z.infer<typeof operation>;

const authorship = {
  title: z.optional(fieldText),
  reason: z.optional(fieldText),
  session: z.optional(name),
  /** Used when the session names no agent. */
  author: z.optional(name),
};

/** POST /proposals. Give `operations`, or `diff_content` as the whole new file or a unified diff. */
export const proposeInput = z.object({
  ctx_path: path,
  operations: z.optional(z.array(operation).check(z.minLength(1), z.maxLength(LIMITS.proposalOperations))),
  diff_content: z.optional(z.string().check(z.maxLength(LIMITS.sourceBytes))),
  /** ctxl's account of where a change came from. It stands in for `reason`. */
  provenance: z.optional(z.unknown()),
  /** Keep what repeats another file, or a proposal that waits or was rejected. It is then never approved automatically. */
  may_repeat: z.optional(z.boolean()),
  ...authorship,
});
export type ProposeInput = z.infer<typeof proposeInput>;

/** POST /proposals/draft: what proposing would change. Nothing is stored. */
export const draftInput = z.pick(proposeInput, { ctx_path: true, operations: true, diff_content: true });
export type DraftInput = z.infer<typeof draftInput>;

export const drafted = z.object({
  ctx_path: z.string(),
  diff: z.string(),
  files: z.array(z.object({ path: z.string(), is_new: z.boolean() })),
  /** Other hosts' rule files that have the same lines. */
  copies: z.array(z.string()),
});
export type Drafted = z.infer<typeof drafted>;

export const PROPOSE_ALIASES = { session_id: 'session', ops: 'operations', agent: 'author' };

export const proposed = z.object({
  /** For a duplicate, the proposal that it repeats, if any. */
  id: z.nullable(z.string()),
  /** `duplicate` and `unchanged` mean that nothing joined the queue. */
  status: z.enum([...proposalStatus.options, 'duplicate', 'unchanged']),
  ctx_path: z.string(),
  created_at: z.string(),
  diff: z.string(),
  conflicts: z.array(z.string()),
  /** Why an operation was left out, or why an automatic approval did not go through. */
  notes: z.array(z.string()),
});
export type Proposed = z.infer<typeof proposed>;

/** GET /proposals. `pending` is proposed, approved and conflicted together. */
export const proposalsQuery = z.object({
  status: z.optional(z.enum([...proposalStatus.options, 'pending', 'all'])),
  ctx_path: z.optional(path),
  session: z.optional(name),
  ...paging(50),
});
export type ProposalsQuery = z.infer<typeof proposalsQuery>;

const proposalSummary = z.object({
  id: z.string(),
  title: z.string(),
  ctx_path: z.string(),
  status: proposalStatus,
  counts: z.record(operationKind, z.number()),
  author: z.string(),
  session_id: z.nullable(z.string()),
  created_at: z.string(),
  resolved_at: z.nullable(z.string()),
  resolved_by: z.nullable(z.string()),
});
export type ProposalSummary = z.infer<typeof proposalSummary>;

export const proposalList = z.object({
  proposals: z.array(proposalSummary),
  total: z.number(),
  /** Whatever the `status` filter. */
  counts: z.record(z.enum([...proposalStatus.options, 'pending']), z.number()),
});
export type ProposalList = z.infer<typeof proposalList>;

/** GET /review/counts: what waits for a person. */
export const reviewCounts = z.object({
  proposals: z.number(),
  /** Proposals that expired before anyone decided. Those that ctxkit withdrew are not counted. */
  expired: z.number(),
  conflicts: z.number(),
});
export type ReviewCounts = z.infer<typeof reviewCounts>;

export const origin = z.object({
  session_id: z.nullable(z.string()),
  session_title: z.nullable(z.string()),
  agent: z.nullable(z.string()),
  branch: z.nullable(z.string()),
  /** The checkout's folder. Empty for a teammate's, which goes to this checkout. */
  worktree: z.string(),
  /** The change then goes to the checkout that has its branch, or else to the main one. */
  worktree_gone: z.boolean(),
  /** A sentence naming both branches, when writing it now would put it on another than `branch`. */
  branch_note: z.nullable(z.string()),
  /** Files that the session edited. */
  edited_files: z.array(z.string()),
});
export type Origin = z.infer<typeof origin>;

const fieldChange = z.object({
  field: fieldName,
  /** As text: a list has one item on each line. */
  before: z.nullable(z.string()),
  after: z.nullable(z.string()),
  segments: z.array(diffSegment),
  /** Whether the field is text, so that an edit can send `{ [field]: text }`. */
  editable: z.boolean(),
});
export type FieldChange = z.infer<typeof fieldChange>;

const operationDetail = z.object({
  index: z.number(),
  op: operationVerb,
  section: changeSection,
  key: z.string(),
  /** The path or name to show. Null for a gotcha or a summary. */
  label: z.nullable(z.string()),
  /** Null for a tag or a ref. A pending addition has no fact yet. */
  fact_key: z.nullable(z.string()),
  state: z.enum(['pending', 'applied', 'dropped']),
  before: z.nullable(entryFields),
  after: z.nullable(entryFields),
  /** The fields that differ, the main one first. */
  changes: z.array(fieldChange),
  /** What its author proposed, where a reviewer or a merge made `changes` of that. */
  proposed: z.nullable(z.array(fieldChange)),
  locked: z.boolean(),
  usage: z.object({ served: z.number(), used: z.number() }),
  conflict_id: z.nullable(z.string()),
  /** In a rule file: the heading that it stands under, or is added to. */
  heading: z.nullable(z.string()),
  /** Empty unless it is a move. */
  to: z.array(z.object({ path: z.string(), heading: z.nullable(z.string()), paths: z.array(z.string()) })),
  /** Other hosts' rule files that have the same line, and whether they are changed too. */
  copies: z.array(z.string()),
  in_copies: z.boolean(),
});
export type OperationDetail = z.infer<typeof operationDetail>;

export const check = z.object({
  name: z.enum(['secrets', 'locked', 'duplicate', 'consistent', 'applies']),
  ok: z.boolean(),
  /** A sentence to show, whether it passed or not. */
  message: z.string(),
});
export type Check = z.infer<typeof check>;

export const proposalPreview = z.object({
  /** For each operation, what it contradicts and then what is most like it. Empty once the proposal is applied. */
  neighbours: z.array(neighbour),
  /** A unified diff of every file, without the history entry. Empty when nothing would change. */
  diff: z.string(),
  /** Empty once the proposal is applied. */
  checks: z.array(check),
  /** The number of the revision that applying would write, or did write. */
  revision: z.nullable(z.number()),
});
export type ProposalPreview = z.infer<typeof proposalPreview>;

/** GET /proposals/:id */
export const proposalDetail = z.object({
  ...proposalSummary.shape,
  ...proposalPreview.shape,
  reason: z.nullable(z.string()),
  /** Why it was rejected. */
  note: z.nullable(z.string()),
  origin,
  /** Changes when the operations do, the entries that they touch, or the branch that they would be written to. */
  version: z.string(),
  operations: z.array(operationDetail),
  conflicts: z.array(z.string()),
  /** It was applied, but the write has left the file, as after a checkout, a stash or a reset. It can be applied again. */
  discarded: z.boolean(),
  can_undo: z.boolean(),
  revision_id: z.nullable(z.string()),
});
export type ProposalDetail = z.infer<typeof proposalDetail>;

/** The operations to include, each with any edits to its value. Left out, it means all as they are. */
const selection = z.optional(
  z
    .array(
      z.object({
        index: wholeNumber(0, LIMITS.proposalOperations),
        value: z.optional(entryValue),
        copies: z.optional(z.boolean()),
      }),
    )
    .check(z.maxLength(LIMITS.proposalOperations)),
);
export type Selection = z.infer<typeof selection>;

/** POST /proposals/:id/preview */
export const previewInput = z.object({ operations: selection });
export type PreviewInput = z.infer<typeof previewInput>;

/** POST /proposals/:id/review: approves and applies. 409 `STALE_VERSION` when `version` is no longer current. */
export const reviewInput = z.object({
  version: name,
  operations: selection,
  unlock: z._default(flag, false),
  /** For every operation that does not say otherwise. */
  copies: z.optional(flag),
});
export type ReviewInput = z.infer<typeof reviewInput>;

/** PATCH /proposals/:id: approves, rejects with a `reason`, or reopens with `proposed`. Answers with the detail. */
export const decisionInput = z.object({
  status: z.enum(['approved', 'rejected', 'proposed']),
  version: z.optional(name),
  reason: z.optional(fieldText),
  /** Replaces the operations, as `diff_content` would make them. */
  edited_diff: z.optional(z.string().check(z.maxLength(LIMITS.sourceBytes))),
});
export type DecisionInput = z.infer<typeof decisionInput>;

/** POST /proposals/:id/apply, for an approved proposal, and POST /proposals/:id/undo, for an applied one. */
export const applyInput = z.object({ unlock: z._default(flag, false) });
export type ApplyInput = z.infer<typeof applyInput>;

/** The answer to review, apply and undo. After an undo the proposal is `proposed` again. */
export const applied = z.object({
  id: z.string(),
  status: proposalStatus,
  ctx_path: z.string(),
  /** With any, nothing was written. */
  conflicts: z.array(z.string()),
  /** Null when nothing was written. */
  revision: z.nullable(z.number()),
  audit_id: z.nullable(z.string()),
  /** The checkout that the proposal belongs to, when that is not the caller's. */
  worktree: z.optional(z.string()),
  /** A sentence naming both branches, when the file is on another than the proposal was made on. */
  branch_note: z.optional(z.string()),
});
export type Applied = z.infer<typeof applied>;
