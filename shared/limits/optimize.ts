const MIB = 2 ** 20;

/** Optimize and compile. */
export const OPTIMIZE_LIMITS = {
  /** Files named for one analysis. More are refused. */
  sources: 64,
  /** Rule files that `optimize --all` and the dashboard compare. The deepest are left out. */
  ruleFiles: 256,
  /** Bytes in one analysed file. */
  fileBytes: MIB,
  /** Bytes in all analysed files. */
  totalBytes: 8 * MIB,
  /** Bytes in the path of an analysed file. */
  pathBytes: 4096,
  /** Parts in that path. */
  pathParts: 128,
  /** Seconds for one analysis, writing included. */
  seconds: 30,
  /** Differences listed for one near-copy. The rest are counted. */
  differences: 100,
  /** Lines in a compiled file, unless `--max-lines` allows more. @unlisted */
  compiledLines: 300,
};
