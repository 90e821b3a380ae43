import * as z from 'zod/mini';
import { onBreak } from './checks';
import { path } from './fields';
import { factSummary } from './packs';
import { fieldText, operation, proposed } from './proposals';

const action = z.union([
  z.object({ type: z.literal('propose'), ctx_path: z.string(), operations: z.array(operation) }),
  /** Proposes a new text for the whole file. */
  z.object({ type: z.literal('rewrite'), ctx_path: z.string() }),
  /** Proposes a rule, whose words a person gives. */
  z.object({ type: z.literal('write'), ctx_path: z.string() }),
  z.object({ type: z.literal('set_on_break'), key: z.string(), on_break: onBreak }),
  /** For a fact that has to stay in its file. */
  z.object({ type: z.literal('mute'), key: z.string() }),
  z.object({ type: z.literal('set_budget'), agent: z.nullable(z.string()), budget: z.number() }),
]);
export type SuggestedAction = z.infer<typeof action>;

const quote = z.object({ text: z.string(), session_id: z.string(), event_id: z.string(), at: z.string() });
export type Quote = z.infer<typeof quote>;

export const suggestion = z.object({
  /** Changes when the fact or the action does, so that nobody accepts what they have not seen. */
  id: z.string(),
  kind: z.enum([
    'retire',
    'narrow',
    'scope',
    'tag',
    'merge',
    'lower_budget',
    'move',
    'write_rule',
    'enforce',
    'sync_copy',
  ]),
  title: z.string(),
  /** The counts, as a sentence. */
  reason: z.string(),
  /** The fact to change. For a merge, the one that stays follows it. */
  facts: z.array(factSummary),
  /** `sessions` is the size of the sample. The others count sessions too, unless they say otherwise. */
  counts: z.object({
    sessions: z.number(),
    used: z.optional(z.number()),
    harmful: z.optional(z.number()),
    missed: z.optional(z.number()),
    /** Packs. */
    packs: z.optional(z.number()),
    /** A move saves these tokens in each of the `spared` sessions. */
    tokens: z.optional(z.number()),
    spared: z.optional(z.number()),
    came_up: z.optional(z.number()),
    in_time: z.optional(z.number()),
    /** These two count actions. */
    broken: z.optional(z.number()),
    followed: z.optional(z.number()),
    /** Lines of a copy that would change. */
    lines: z.optional(z.number()),
  }),
  /** The heading of a section to move, or the copy to bring in line. */
  place: z.nullable(z.object({ source: z.string(), line: z.nullable(z.number()) })),
  /** The folders and files for which a host would load a moved section. */
  loaded_with: z.array(z.string()),
  /** What people said, once for each session. */
  quotes: z.array(quote),
  action,
  /** Set while the proposal that was made from it waits for review. */
  proposal_id: z.nullable(z.string()),
});
export type Suggestion = z.infer<typeof suggestion>;

/** GET /suggestions */
export const suggestionList = z.object({
  suggestions: z.array(suggestion),
  /** Those that still hold, and were dismissed or had their proposal decided. */
  dismissed: z.array(suggestion),
  /** What they were drawn from, and how many sessions one needs. */
  receipts: z.number(),
  sessions: z.number(),
  fewest_sessions: z.number(),
});
export type SuggestionList = z.infer<typeof suggestionList>;

/** GET /suggestions/:id. `diff` is empty for a rule that is yet to be written. */
export const suggestionDetail = z.extend(suggestion, { diff: z.string() });
export type SuggestionDetail = z.infer<typeof suggestionDetail>;

/** For a `write_rule`: the rule, and the file for it if not the suggested one. */
export const acceptInput = z.object({ text: z.optional(fieldText), path: z.optional(path) });
export type AcceptInput = z.infer<typeof acceptInput>;

/** POST /suggestions/:id/accept gives a proposal, or else the change that was written to the config. */
export const acceptedSuggestion = z.object({
  id: z.string(),
  proposal: z.nullable(proposed),
  config: z.nullable(z.object({ path: z.string(), summary: z.string() })),
});
export type AcceptedSuggestion = z.infer<typeof acceptedSuggestion>;

export const dismissedSuggestion = z.object({ id: z.string() });
