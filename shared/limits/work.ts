const MIB = 2 ** 20;

/** Work items. */
export const WORK_LIMITS = {
  /** Bytes in one pm item, or in a file of the tracker's schema. A larger one is named and skipped. */
  workItemBytes: 8 * MIB,
  /** Bytes in one item's history, or in Beads' `issues.jsonl`. A larger one is named and skipped. */
  workLogBytes: 256 * MIB,
  /** Hops from a focus item to its farthest neighbor. A larger `--neighborhood-depth` is lowered to this. @unlisted */
  neighborhoodDepth: 5,
  /** Focus items in a work pack or a handoff. */
  focusItems: 500,
  /** Neighbors in a work pack. The farthest are left out, and counted. */
  neighborItems: 200,
  /** Characters of an item's body, description or criteria in a work pack. */
  itemTextCharacters: 20_000,
  /** Bytes of text for each item of `--max-items`, beyond which items lose detail. @unlisted */
  bytesForAnItem: 880,
  /** Links of one item in a handoff. @unlisted */
  handoffLinks: 12,
  /** Open items in an ordinary pack because the request names them. @unlisted */
  namedItems: 8,
  /** Open items in an ordinary pack because they link its files. @unlisted */
  linkedItems: 3,
  /** The least `--token-budget`, in bytes. @unlisted */
  leastWorkBytes: 512,
  /** The largest `--token-budget`, in bytes. @unlisted */
  mostWorkBytes: 16 * MIB,
  /** Code points of a comment or message in a row of `work since`. @unlisted */
  excerptCharacters: 384,
  /** Code points of the changes that such a row spells out. @unlisted */
  transitionCharacters: 256,
  /** Code points of its item's title. @unlisted */
  titleCharacters: 128,
  /** Snapshots kept for the cursors of `work since`. The least recently used expire. */
  snapshots: 1000,
  /** Bytes in all of those snapshots together. */
  snapshotBytes: 32 * MIB,
} as const;
