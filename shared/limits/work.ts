const MIB = 2 ** 20;

export const WORK_LIMITS = {
  /** Bytes in one pm item, or in a file of the tracker's schema. A larger one is named and skipped. */
  workItemBytes: 8 * MIB,
  /** Bytes in one item's history, or in Beads' `issues.jsonl`. A larger one is named and skipped. */
  workLogBytes: 256 * MIB,
  /** Hops from a focus item to its farthest neighbour. A larger `--neighborhood-depth` is lowered to this. */
  neighborhoodDepth: 5,
} as const;
