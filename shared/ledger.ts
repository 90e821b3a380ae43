import * as z from 'zod/mini';

export const EXPORT_FORMAT = 'ctxkit-ledger';

/** The first line of an export. `version` is the ledger's own, and says which tables and columns follow. */
export const exportHeader = z.object({
  format: z.literal(EXPORT_FORMAT),
  version: z.int().check(z.minimum(1)),
  /** Of the repository that it came from, where they are known. */
  first_commits: z.optional(z.array(z.string())),
});

export const exportRow = z.object({
  table: z.string(),
  row: z.record(z.string(), z.union([z.string(), z.number(), z.null()])),
});
export type ExportRow = z.infer<typeof exportRow>;

/** The last line. A file without it was cut short. */
export const exportEnd = z.object({ end: z.literal(true) });

const rowsByTable = z.record(z.string(), z.number());

const exportReport = z.object({ rows: z.number(), tables: rowsByTable, warnings: z.array(z.string()) });
export type ExportReport = z.infer<typeof exportReport>;

const importCounts = z.object({
  added: z.number(),
  /** The file had a later state of the row. */
  updated: z.number(),
  unchanged: z.number(),
  /** Its session or receipt is in neither the file nor the ledger. */
  skipped: z.number(),
});
export type ImportCounts = z.infer<typeof importCounts>;

const importReport = z.extend(importCounts, {
  tables: z.record(z.string(), importCounts),
  warnings: z.array(z.string()),
});
export type ImportReport = z.infer<typeof importReport>;

const gcReport = z.object({
  removed: rowsByTable,
  /** The ledger with its write-ahead log. */
  bytes_before: z.number(),
  bytes_after: z.number(),
  /** What this checkout's config and the clock alone would have removed, but was kept, and why. */
  held_back: z.object({ rows: rowsByTable, is_over_cap: z.boolean(), reasons: z.array(z.string()) }),
  /** Damaged ledgers, which are never removed. */
  set_aside: z.array(z.string()),
});
export type GcReport = z.infer<typeof gcReport>;
