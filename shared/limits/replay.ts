/** Replay and suggestions. */
export const REPLAY_LIMITS = {
  /** Requests in one replay. */
  requests: 5000,
  /** Receipts of a session, before those replayed, that are read to learn what its agent already had. */
  earlierReceipts: 200,
  /** Facts, and packs, in each list of a replay's report. */
  listed: 50,
  /** Expectations in `.ctxl/expectations.yaml`. */
  expectations: 1000,
  /** Facts in one expectation's `must`, and in its `must_not`. */
  expectedFacts: 200,
  /** Latest receipts that suggestions are drawn from. */
  suggestionReceipts: 1000,
  /** Facts, the most served first, that are compared to find near-duplicates. */
  comparedFacts: 200,
  /** Suggestions at one time. */
  suggestions: 20,
} as const;
