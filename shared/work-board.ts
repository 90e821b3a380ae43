import * as z from 'zod/mini';
import { diagnostic } from './diagnostics';
import { paging, wholeNumber } from './fields';
import { WORK_LIMITS } from './limits/work';
import { trackerChoice, trackerPlace, workItem, workText } from './work';
import { ROLES } from './work-vocabulary';

/** `blocked` goes by prerequisites as well as by status, and `ready` is open work that nothing holds up. */
const WORK_VIEWS = ['active', 'in_progress', 'ready', 'blocked', 'closed'] as const;
export type WorkView = (typeof WORK_VIEWS)[number];

export const itemsQuery = z.object({
  view: z._default(z.enum(WORK_VIEWS), 'active'),
  q: z._default(z.string().check(z.maxLength(1000)), ''),
  ...paging(50),
  ...trackerChoice,
});
export type ItemsQuery = z.infer<typeof itemsQuery>;

const listedItem = z.extend(z.omit(workItem, { relations: true }), {
  /** Its prerequisites that are not closed. */
  waits_for: z.array(z.string()),
});
export type ListedItem = z.infer<typeof listedItem>;

export const itemList = z.object({
  tracker: z.nullable(trackerPlace),
  items: z.array(listedItem),
  total: z.number(),
  counts: z.record(z.enum(WORK_VIEWS), z.number()),
  problems: z.array(diagnostic),
});
export type ItemList = z.infer<typeof itemList>;

export const itemQuery = z.object({
  id: z.string(),
  depth: z._default(wholeNumber(0, WORK_LIMITS.neighborhoodDepth), 1),
  ...trackerChoice,
});
export type ItemQuery = z.infer<typeof itemQuery>;

export const itemDetail = z.object({
  item: listedItem,
  text: workText,
  /** `role` is what the neighbour is to `via`, the item through which it was reached. */
  neighbors: z.array(z.extend(listedItem, { distance: z.number(), via: z.string(), role: z.enum(ROLES) })),
  omitted_neighbors: z.number(),
  relationships: z.array(z.object({ from: z.string(), to: z.string(), kind: z.string(), role: z.enum(ROLES) })),
  cycle: z.nullable(z.array(z.string())),
});
export type ItemDetail = z.infer<typeof itemDetail>;
