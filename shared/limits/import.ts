/** Importing past sessions. */
export const IMPORT_LIMITS = {
  /** Bytes in one line of a transcript. A longer one is skipped, and leaves a gap. */
  lineBytes: 10 * 2 ** 20,
  /** Bytes in a transcript that is one JSON document, as older versions of Gemini CLI wrote. A larger one is skipped. */
  documentBytes: 24 * 2 ** 20,
  /** Bytes at the start of a transcript that are searched for its session and folder. @unlisted */
  headBytes: 32 * 2 ** 20,
  /** Minutes of silence after which a transcript's last turn counts as over. @unlisted */
  settledMinutes: 10,
  /** Milliseconds for which an import reads before it lets other work in. @unlisted */
  turnMs: 30,
  /** Milliseconds for which it holds the ledger at a time. @unlisted */
  writeMs: 150,
  /** The same for `ctxkit sessions import` while no agent is at work. @unlisted */
  aloneWriteMs: 600,
  /** Bytes of transcripts from which an import reads them in a thread of its own. @unlisted */
  threadBytes: 16 * 2 ** 20,
  /** Seconds between the daemon's looks for new sessions. @unlisted */
  followSeconds: 20,
  /** Seconds that an import waits for another one to end. @unlisted */
  waitSeconds: 120,
} as const;
