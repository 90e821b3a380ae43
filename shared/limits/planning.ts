const MIB = 2 ** 20;

/** Planning. */
export const PLANNING_LIMITS = {
  /** Files and folders in a planning tree. A larger tree is refused. */
  planningEntries: 10_000,
  /** Bytes in all the documents of a planning tree. A larger tree is refused. */
  planningBytes: 32 * MIB,
  /** Paths and patterns in one list of `context-manifest.json`. */
  manifestPaths: 200,
  /** Tokens in the extract of one summary. @unlisted */
  extractTokens: 500,
  /** Tokens in a context window. @unlisted */
  windowTokens: 10_000_000,
  /** Characters in the task given to `ctxkit plan`. */
  taskCharacters: 20_000,
} as const;
