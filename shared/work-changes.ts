import * as z from 'zod/mini';
import { diagnostic } from './diagnostics';
import { name, paging } from './fields';
import { trackerChoice } from './work';
import { CHANGE_KINDS } from './work-vocabulary';

export const SINCE_PROTOCOL = 'pm-context-since/v1';

/** Each field has a refusal code of its own, so the feature checks their values. */
export const sinceInput = z.object({
  from: z.optional(z.string()),
  cursor: z.optional(z.string()),
  token_budget: z._default(z.union([z.number(), z.string()]), 4000),
  author: z.optional(name),
  ...trackerChoice,
});
export type SinceInput = z.infer<typeof sinceInput>;

const workChange = z.object({
  key: z.string(),
  id: z.string(),
  op: z.string(),
  ts: z.nullable(z.string()),
  author: z.nullable(z.string()),
  kinds: z.array(z.enum(CHANGE_KINDS)),
  title: z.string(),
  priority: z.nullable(z.number()),
  fields: z.array(z.string()),
  text: z.string(),
  excerpt_omitted_chars: z.number(),
  /** The block, unblock or claim has been undone since. */
  superseded: z.optional(z.literal(true)),
  /** On an own claim that cannot go on. */
  blocked: z.optional(z.literal(true)),
});
export type WorkChange = z.infer<typeof workChange>;

export const sincePage = z.object({
  protocol: z.literal(SINCE_PROTOCOL),
  cursor: z.string(),
  changes: z.array(workChange),
  omission_receipt: z.object({
    deferred_rows: z.number(),
    deferred_own_claims: z.number(),
    excerpt_omitted_chars: z.number(),
    /** Damaged items and history lines: how many, and where the first is. */
    skipped: z.optional(z.object({ count: z.number(), first: z.string() })),
    remedy: z.string(),
  }),
  budget: z.object({ ceiling: z.number(), token_upper_bound: z.number(), unit: z.literal('utf8-bytes') }),
});
export type SincePage = z.infer<typeof sincePage>;

export const changesQuery = z.object({
  since: z.optional(z.string()),
  id: z.optional(z.string()),
  order: z._default(z.enum(['rank', 'time']), 'rank'),
  ...paging(20),
  ...trackerChoice,
});
export type ChangesQuery = z.infer<typeof changesQuery>;

export const changeList = z.object({ changes: z.array(workChange), total: z.number(), problems: z.array(diagnostic) });
export type ChangeList = z.infer<typeof changeList>;
