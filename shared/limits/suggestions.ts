/** Suggestions. */
export const SUGGESTION_LIMITS = {
  /** Latest receipts that suggestions about packs are drawn from. @unlisted */
  receipts: 1000,
  /** Latest sessions that the other suggestions are drawn from. @unlisted */
  sessions: 300,
  /** Facts, the most served first, that are compared to find near-duplicates. @unlisted */
  comparedFacts: 200,
  /** Folders and files that a moved section is loaded for. @unlisted */
  places: 6,
  /** Commits of a rule file that are searched for the text that its copy was taken from. @unlisted */
  commits: 100,
  /** Suggestions at one time. */
  listed: 20,
} as const;
