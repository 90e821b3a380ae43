/** Drift. */
export const DRIFT_LIMITS = {
  /** Bytes of a file that is searched for an anchor, a symbol or a script. */
  codeBytes: 4 * 2 ** 20,
  /** Files whose history is searched for symbols and scripts in one check. */
  pastFiles: 400,
  /** Commits searched for the one that a `verified_at` date stands for. @unlisted */
  datedCommits: 20_000,
  /** Deleted files, and untracked files, that are compared to find a rename that is not staged. */
  unstagedFiles: 200,
  /** Bytes of an untracked file in that comparison. @unlisted */
  unstagedFileBytes: 256 * 1024,
  /** Proposals opened at the end of one turn. */
  proposalsInTurn: 10,
  /** `.ctx` files looked at at the end of one turn. @unlisted */
  filesInTurn: 200,
} as const;
