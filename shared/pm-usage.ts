import * as z from 'zod/mini';

export const pmSurface = z.enum(['context', 'next'], 'expected context or next');

const instant = z.string().check(z.refine((text) => !Number.isNaN(Date.parse(text))));
const stamp = {
  at: z.pipe(
    instant,
    z.transform((text: string) => new Date(text).toISOString()),
  ),
  author: z.string(),
};

/** A line of pm's `runtime/context-usage.jsonl`. A delivery is known, and changes no figure. */
export const pmEvent = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('serve'),
    ...stamp,
    surface: pmSurface,
    rows: z.array(z.object({ id: z.string(), rank: z.number(), included: z.boolean() })),
  }),
  z.object({ kind: z.literal('touch'), ...stamp, item_id: z.string(), intent: z.string() }),
  z.object({ kind: z.literal('delivery') }),
]);
export type PmEvent = z.infer<typeof pmEvent>;

const time = z.nullable(z.string());

export const pmUsage = z.object({
  ledger_present: z.boolean(),
  event_count: z.number(),
  malformed_line_count: z.number(),
  serve_event_count: z.number(),
  touch_event_count: z.number(),
  authors: z.array(z.string()),
  surfaces: z.array(z.string()),
  from: time,
  to: time,
  items: z.array(
    z.object({
      id: z.string(),
      serves: z.number(),
      /** Also counts the times that it lost to the budget. */
      ranked: z.number(),
      conversions: z.number(),
      touches: z.number(),
      best_rank: z.nullable(z.number()),
      last_served_at: time,
      last_touched_at: time,
      intents: z.array(z.string()),
    }),
  ),
  waste: z.array(z.string()),
  misses: z.array(z.string()),
  /** The share of serves that the same author followed with a touch. */
  conversion_rate: z.nullable(z.number()),
});
export type PmUsage = z.infer<typeof pmUsage>;
