/** Checks on rules. */
export const CHECK_LIMITS = {
  /** Conditions in one check. More are an error. */
  conditions: 12,
  /** Commands, patterns or texts under one key of a check. More are an error. */
  items: 40,
  /** Characters in each of them. More are an error. */
  itemCharacters: 300,
  /** Checks proposed in one call. More are an error. */
  proposed: 100,
  /** Characters in a rule whose check is read from its wording. A longer one needs a written check. */
  ruleCharacters: 4000,
  /** Sentences in such a rule. */
  ruleSentences: 60,
  /** Characters in one of its sentences. A longer one gives no check. */
  sentenceCharacters: 400,
} as const;
