/** Replay. */
export const REPLAY_LIMITS = {
  /** Requests in one replay. */
  requests: 5000,
  /** Receipts of a session, before those replayed, that are read to learn what its agent already had. @unlisted */
  earlierReceipts: 200,
  /** Facts, and packs, in each list of a replay's report. */
  listed: 50,
  /** Expectations in `.ctxl/expectations.yaml`. */
  expectations: 1000,
  /** Facts in one expectation's `must`, and in its `must_not`. */
  expectedFacts: 200,
} as const;
