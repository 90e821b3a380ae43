import * as z from 'zod/mini';
import { flag, path } from './fields';

export const migrateInput = z.object({ path: z._default(path, '.'), dry_run: z._default(flag, false) });
export type MigrateInput = z.infer<typeof migrateInput>;

const migratedFile = z.object({
  path: z.string(),
  status: z.enum(['migrated', 'current', 'failed']),
  changes: z.array(z.string()),
  /** Without the history entry. */
  diff: z.string(),
  error: z.nullable(z.string()),
});
export type MigratedFile = z.infer<typeof migratedFile>;

export const migration = z.object({
  dry_run: z.boolean(),
  files: z.array(migratedFile),
  /** Where a `.ctxl` index file and its settings went. Null when there was none. */
  index: z.nullable(z.object({ kept_as: z.string(), config: z.nullable(z.string()) })),
  notes: z.array(z.string()),
});
export type Migration = z.infer<typeof migration>;
