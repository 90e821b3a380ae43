/** Sharing with a team. */
export const TEAM_LIMITS = {
  /** Members that are read from one remote. */
  members: 1000,
  /** Bytes in one member's snapshot. A larger one is named and skipped. */
  snapshotBytes: 32 * 2 ** 20,
  /** Files in it. @unlisted */
  files: 500,
  /** Bytes in one of them. @unlisted */
  fileBytes: 8 * 2 ** 20,
  /** Sessions in one of them. @unlisted */
  fileSessions: 100,
  /** Waiting proposals that one member shares. */
  proposals: 50,
  /** Bytes in one of them. A larger one stays on its machine. */
  proposalBytes: 64 * 2 ** 10,
  /** Decisions that one member shares, the latest first. */
  decisions: 500,
  /** Days for which one is shared. */
  decisionDays: 90,
  /** Characters of a reviewer's own wording that go with it. @unlisted */
  wordingCharacters: 2000,
  /** Seconds for which git may say nothing before a sync gives up. At a terminal, where it may be asking, it has `gitSeconds`. @unlisted */
  silentSeconds: 20,
  /** Seconds for one fetch or push. */
  gitSeconds: 300,
  /** Seconds between syncs while the dashboard is open. @unlisted */
  everySeconds: 60,
} as const;
