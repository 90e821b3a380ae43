/** Sharing with a team. */
export const TEAM_LIMITS = {
  /** Members that are read from one remote. */
  members: 1000,
  /** Bytes in one member's snapshot. A larger one is named and skipped. */
  snapshotBytes: 32 * 2 ** 20,
  /** Files in it. */
  files: 500,
  /** Bytes in one of them. */
  fileBytes: 8 * 2 ** 20,
  /** Sessions in one of them. */
  fileSessions: 100,
  /** Proposals that one member shares, and decisions. */
  proposals: 500,
  /** Seconds for which git may say nothing before a sync gives up. At a terminal, where it may be asking, it has `gitSeconds`. */
  silentSeconds: 20,
  /** Seconds for one fetch or push. */
  gitSeconds: 300,
  /** Seconds between syncs while the dashboard is open. */
  everySeconds: 60,
} as const;
