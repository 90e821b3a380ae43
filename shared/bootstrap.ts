import * as z from 'zod/mini';
import { flag, path, textList, wholeNumber } from './fields';

/** GET /bootstrap/preview */
export const bootstrapQuery = z.object({
  /** The folder to describe, from the repository's root. */
  path: z._default(path, '.'),
  /** How many levels below `path` may get a file. */
  depth: z._default(wholeNumber(0, 64), 5),
  /** A folder that is no package needs this many source files to get a file. */
  min_files: z._default(wholeNumber(1, 10_000), 3),
  /** Draft from the rule files, such as AGENTS.md, instead of the code. The drafts always become proposals. */
  from_rules: z._default(flag, false),
  /** When false, an existing `.ctx` gets the entries that it lacks. Those that it has are never changed. */
  skip_existing: z._default(flag, true),
});

/** POST /bootstrap */
export const bootstrapInput = z.object({
  ...bootstrapQuery.shape,
  /** Only these files of the preview. Left out, it means all. */
  paths: z.optional(textList),
  dry_run: z._default(flag, false),
  /** Create proposals instead of files. */
  propose: z._default(flag, false),
});
export type BootstrapInput = z.infer<typeof bootstrapInput>;

export const BOOTSTRAP_ALIASES = { target_path: 'path' };

const bootstrapFile = z.object({
  /** Such as `packages/api/.ctx`. */
  path: z.string(),
  /** The new entries as YAML, without the history entry that the writer adds. */
  content: z.string(),
  facts: z.number(),
  /** Every file of a preview is `planned`. `unchanged`: the same entries are already there, or already proposed. */
  status: z.enum(['planned', 'created', 'proposed', 'unchanged']),
  proposal_id: z.nullable(z.string()),
});
export type BootstrapFile = z.infer<typeof bootstrapFile>;

/** The answer to GET /bootstrap/preview and POST /bootstrap. */
export const bootstrapResult = z.object({
  dry_run: z.boolean(),
  /** Empty when there is nothing to say. */
  files: z.array(bootstrapFile),
  /** `.ctx` files that already exist, and were left alone. */
  skipped: z.array(z.string()),
  /** Sentences about what could not be read or was left out. */
  notes: z.array(z.string()),
});
export type BootstrapResult = z.infer<typeof bootstrapResult>;
