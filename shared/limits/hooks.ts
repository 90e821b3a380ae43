/** Agent hooks. */
export const HOOK_LIMITS = {
  /** Bytes of a hook's input. A larger one gets no answer. */
  inputBytes: 10 * 2 ** 20,
  /** Bytes of facts in one answer. With its footer and JSON it stays within the 10,000 at which hosts cut it. @unlisted */
  answerBytes: 9830,
  /** Rules cited in one refusal, or in the reminders of one answer. Further reminders follow with the next. @unlisted */
  citedRules: 3,
  /** Milliseconds from a hook's start in which it indexes, or waits for the indexer. @unlisted */
  indexMs: 1200,
  /** Further milliseconds for a refresh that is already under way. @unlisted */
  refreshGraceMs: 300,
  /** Events that wait while the ledger cannot be written. Further ones leave a gap. */
  backlogEvents: 5000,
  /** Waiting events that one hook records. @unlisted */
  backlogBatch: 200,
  /** Omitted facts listed in the receipt of a hook's answer. @unlisted */
  omittedKept: 8,
  /** Bytes in the hooks' log. */
  logBytes: 64 * 1024,
  /** Files, proposals or facts named on one line after compaction. @unlisted */
  spineNames: 12,
  /** Characters in one such line. @unlisted */
  spineLineCharacters: 400,
  /** Characters of a shell command that are searched for files and facts. */
  commandCharacters: 20_000,
  /** Bytes at the end of a live session's transcript in which a hook looks for loaded rule files and exit codes. @unlisted */
  transcriptBytes: 2 * 2 ** 20,
  /** Files noted from one patch. @unlisted */
  patchedFiles: 1000,
  /** Bytes in an environment variable that `ctxkit run` sets. A larger value is left empty. */
  variableBytes: 128_000,
} as const;
