import * as z from 'zod/mini';
import { SECTIONS } from './vocabulary';

/** How two rules contradict: one forbids what the other orders, they differ in a number, or a check forbids a command. */
export const opposition = z.enum(['reverse', 'number', 'command']);
export type Opposition = z.infer<typeof opposition>;

/** A fact, or another pending proposal's change, that is near to what an operation says. */
export const neighbour = z.object({
  /** The operation's index. */
  operation: z.number(),
  fact_key: z.nullable(z.string()),
  proposal_id: z.nullable(z.string()),
  source: z.string(),
  line: z.nullable(z.number()),
  /** Null for a proposal's change. */
  section: z.nullable(z.enum(SECTIONS)),
  content: z.string(),
  opposition: z.nullable(opposition),
});
export type Neighbour = z.infer<typeof neighbour>;
