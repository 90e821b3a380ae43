import * as z from 'zod/mini';
import { flag, name, textList, wholeNumber } from './fields';
import { WORK_LIMITS } from './limits/work';
import { contextReceipt } from './packs';
import { trackerChoice, trackerPlace, workItem } from './work';
import { PROJECTIONS, ROLES } from './work-vocabulary';

const WORK_FORMATS = ['markdown', 'json', 'agent', 'compact'] as const;

const word = z.string().check(z.trim(), z.minLength(1, 'expected some text'), z.maxLength(500));
const off = z._default(flag, false);

export const workPackInput = z.object({
  ids: z._default(textList, []),
  status: z.optional(word),
  type: z.optional(word),
  tag: z.optional(word),
  /** A git base, or true for the default branch. */
  changed: z.optional(z.union([z.boolean(), word])),
  files: z._default(textList, []),
  limit: z.optional(wholeNumber(1, WORK_LIMITS.focusItems)),
  max_items: z.optional(wholeNumber(1, 1e6)),
  token_budget: z.optional(wholeNumber(1, WORK_LIMITS.mostWorkBytes)),
  neighborhood_depth: z._default(wholeNumber(0, 1e9), 1),
  without_neighborhood: off,
  include_body: off,
  include_closed: off,
  include_deps: off,
  recent: z._default(wholeNumber(0, WORK_LIMITS.focusItems), 5),
  format: z.optional(z.enum(WORK_FORMATS)),
  sections: z._default(textList, []),
  compress: off,
  explain: off,
  preview: off,
  session: z.optional(name),
  author: z.optional(name),
  ...trackerChoice,
});
export type WorkPackInput = z.infer<typeof workPackInput>;

export const WORK_PACK_ALIASES = {
  id: 'ids',
  state: 'status',
  kind: 'type',
  section: 'sections',
  session_id: 'session',
};

const packedItem = z.extend(z.omit(workItem, { relations: true, files: true, docs: true, line: true }), {
  projection: z.optional(z.enum(PROJECTIONS)),
  matched_files: z.optional(z.array(z.string())),
  description: z.optional(z.string()),
  acceptance_criteria: z.optional(z.array(z.string())),
  body: z.optional(z.string()),
  last_comment: z.optional(z.string()),
  /** Hops from the nearest focus item. */
  distance: z.optional(z.number()),
});
export type PackedItem = z.infer<typeof packedItem>;

const counts = z.record(z.string(), z.number());

const common = {
  tracker: trackerPlace,
  omitted: z.object({ focus: z.number(), neighbors: z.number() }),
  unlinked_changed_files: z.optional(z.array(z.string())),
  warnings: z.array(z.string()),
};

const served = {
  ...common,
  links: z.array(z.object({ item_id: z.string(), kind: z.enum(['file', 'doc']), value: z.string() })),
  deps: z.optional(
    z.array(z.object({ item_id: z.string(), depends_on: z.array(z.string()), depended_by: z.array(z.string()) })),
  ),
  context_receipt: z.optional(contextReceipt),
  context_receipt_error: z.optional(z.string()),
};

export const workPack = z.object({
  summary: z.object({
    total_items: z.number(),
    selected_items: z.number(),
    neighbor_items: z.number(),
    by_status: counts,
    by_type: counts,
  }),
  items: z.array(packedItem),
  neighbors: z.array(packedItem),
  /** `kind` is the tracker's own word, and `role` says what `to` is to `from`. */
  relationships: z.array(z.object({ from: z.string(), to: z.string(), kind: z.string(), role: z.enum(ROLES) })),
  ...served,
});
export type WorkPack = z.infer<typeof workPack>;

export const workHandoff = z.object({
  focus: z.array(packedItem),
  blockers: z.array(
    z.object({
      item_id: z.string(),
      /** Null when only the item's status or its `reason` says that it is blocked. */
      blocked_by: z.nullable(z.string()),
      kind: z.nullable(z.string()),
      title: z.nullable(z.string()),
      status: z.nullable(z.string()),
      reason: z.nullable(z.string()),
    }),
  ),
  next_actions: z.array(z.object({ id: z.string(), title: z.string(), reason: z.string() })),
  recent: z.array(z.pick(workItem, { id: true, title: true, status: true, updated_at: true })),
  suggested_command: z.string(),
  ...served,
});
export type WorkHandoff = z.infer<typeof workHandoff>;

export const workExplanation = z.object({
  ranking: z.array(
    z.object({
      rank: z.number(),
      id: z.string(),
      title: z.string(),
      role: z.enum(['focus', 'neighbor']),
      /** Falls from 1 with the rank. It compares items within this pack only. */
      score: z.number(),
      projection: z.enum(PROJECTIONS),
      reasons: z.array(z.string()),
      matched_files: z.optional(z.array(z.string())),
    }),
  ),
  ...common,
});
export type WorkExplanation = z.infer<typeof workExplanation>;

export const workTextResult = z.object({
  text: z.string(),
  context_receipt: z.nullable(contextReceipt),
  warnings: z.array(z.string()),
});
export type WorkTextResult = z.infer<typeof workTextResult>;

export type WorkDocument = WorkPack | WorkHandoff | WorkExplanation;
