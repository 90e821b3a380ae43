import * as z from 'zod/mini';
import { factSummary } from './packs';
import { operation, proposed } from './proposals';

const action = z.union([
  z.object({ type: z.literal('propose'), ctx_path: z.string(), operations: z.array(operation) }),
  /** For a fact in a rule file, which ctxkit does not write. */
  z.object({ type: z.literal('mute'), key: z.string() }),
  z.object({ type: z.literal('set_budget'), agent: z.nullable(z.string()), budget: z.number() }),
]);
export type SuggestedAction = z.infer<typeof action>;

export const suggestion = z.object({
  /** Changes when the fact or the action does, so that nobody accepts what they have not seen. */
  id: z.string(),
  kind: z.enum(['retire', 'narrow', 'scope', 'tag', 'merge', 'lower_budget']),
  title: z.string(),
  /** The counts, as a sentence. */
  reason: z.string(),
  /** The fact to change. For a merge, the one that stays follows it. */
  facts: z.array(factSummary),
  /** `sessions` is the size of the sample. The others count sessions too, but for `packs`. */
  counts: z.object({
    sessions: z.number(),
    used: z.optional(z.number()),
    harmful: z.optional(z.number()),
    missed: z.optional(z.number()),
    packs: z.optional(z.number()),
  }),
  action,
  /** Set while the proposal that was made from it waits for review. */
  proposal_id: z.nullable(z.string()),
});
export type Suggestion = z.infer<typeof suggestion>;

/** GET /suggestions */
export const suggestionList = z.object({
  suggestions: z.array(suggestion),
  /** What they were drawn from, and how many sessions one needs. */
  receipts: z.number(),
  sessions: z.number(),
  fewest_sessions: z.number(),
});
export type SuggestionList = z.infer<typeof suggestionList>;

/** POST /suggestions/:id/accept gives a proposal, or else the change that was written to the config. */
export const acceptedSuggestion = z.object({
  id: z.string(),
  proposal: z.nullable(proposed),
  config: z.nullable(z.object({ path: z.string(), summary: z.string() })),
});
export type AcceptedSuggestion = z.infer<typeof acceptedSuggestion>;

export const dismissedSuggestion = z.object({ id: z.string() });
