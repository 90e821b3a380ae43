import * as z from 'zod/mini';
import { diagnostic } from './diagnostics';
import { flag, name, path } from './fields';

/** Where an imported entry came from. Its `origin` field holds this as `path#id`. */
export interface SpecOrigin {
  /** The spec or constitution, from the repository's root. */
  path: string;
  /** A requirement's own id, such as `FR-001`. Ids restart in each spec. */
  id: string;
}

export function formatOrigin({ path, id }: SpecOrigin): string {
  return `${path}#${id}`;
}

/** A contract with an origin is a requirement. A decision with one is a principle or a clarification. */
export function parseOrigin(origin: string | undefined): SpecOrigin | null {
  const [, path, id] = /^(.+)#([^#]+)$/.exec(origin ?? '') ?? [];
  return path && id ? { path, id } : null;
}

export const passageKind = z.enum(['principle', 'requirement', 'clarification']);
export type PassageKind = z.infer<typeof passageKind>;

export const documentKind = z.enum(['constitution', 'spec']);
export type DocumentKind = z.infer<typeof documentKind>;

const syncMode = z.enum(['pull', 'push', 'bidirectional']);
export type SyncMode = z.infer<typeof syncMode>;

/** POST /speckit/import. `path` is one document or a folder of them; by default, the whole project. */
export const speckitImportInput = z.object({
  path: z.optional(path),
  dry_run: z._default(flag, false),
  unlock: z._default(flag, false),
});
export type SpeckitImportInput = z.infer<typeof speckitImportInput>;

/** POST /speckit/sync. `mode` defaults to the setting `speckit.sync_mode`. */
export const speckitSyncInput = z.extend(speckitImportInput, {
  mode: z.optional(syncMode),
  /** From a dry run. 409 `STALE_VERSION` when the sync would now do something else. */
  version: z.optional(name),
});
export type SpeckitSyncInput = z.infer<typeof speckitSyncInput>;

/** POST /speckit/validate */
export const speckitValidateInput = z.object({ path: z.optional(path) });
export type SpeckitValidateInput = z.infer<typeof speckitValidateInput>;

/** `dropped` is an entry that was removed from the `.ctx`, and `outdated` one whose scope, name or origin has moved on. */
const passageState = z.enum([
  'in_sync',
  'not_imported',
  'spec_changed',
  'spec_removed',
  'ctx_changed',
  'conflict',
  'dropped',
  'outdated',
]);
export type PassageState = z.infer<typeof passageState>;

const place = { id: z.string(), kind: passageKind, line: z.number() };

const documentSummary = z.object({
  path: z.string(),
  kind: documentKind,
  ctx_path: z.string(),
  /** The passages that it holds. */
  counts: z.record(passageKind, z.number()),
});
export type DocumentSummary = z.infer<typeof documentSummary>;

const passageOutcome = z.object({
  ...place,
  /** `waiting` needs a sync in the other direction, `locked` needs `unlock`, and `refused` needs an edit by hand. */
  action: z.enum(['added', 'updated', 'removed', 'pushed', 'conflict', 'waiting', 'locked', 'refused']),
  /** What to do next, when nothing was written. */
  note: z.nullable(z.string()),
  conflict_id: z.nullable(z.string()),
});
export type PassageOutcome = z.infer<typeof passageOutcome>;

export const speckitSync = z.object({
  /** False when a conflict, a locked or refused change, or an unreadable document is left. */
  ok: z.boolean(),
  dry_run: z.boolean(),
  mode: syncMode,
  /** Stands for the changes below. */
  version: z.string(),
  documents: z.array(
    z.extend(documentSummary, {
      changes: z.array(passageOutcome),
      /** One for each file that changes: the `.ctx`, then the document. */
      diffs: z.array(z.object({ path: z.string(), diff: z.string() })),
    }),
  ),
  problems: z.array(diagnostic),
});
export type SpeckitSync = z.infer<typeof speckitSync>;

const documentStatus = z.extend(documentSummary, {
  differences: z.array(z.object({ ...place, state: passageState, conflict_id: z.nullable(z.string()) })),
});
export type DocumentStatus = z.infer<typeof documentStatus>;

export const speckitValidation = z.object({
  valid: z.boolean(),
  documents: z.array(documentStatus),
  errors: z.array(diagnostic),
  warnings: z.array(diagnostic),
});
export type SpeckitValidation = z.infer<typeof speckitValidation>;

/** GET /speckit/status. Documents are compared only when `speckit.enabled` is set. */
export const speckitStatus = z.object({
  enabled: z.boolean(),
  /** Whether the repository has a constitution or a spec. */
  found: z.boolean(),
  mode: syncMode,
  documents: z.array(documentStatus),
  problems: z.array(diagnostic),
});
export type SpeckitStatus = z.infer<typeof speckitStatus>;

/** POST /speckit/export. Files are written only when `output` names a folder. */
export const speckitExportInput = z.object({
  ctx_path: z._default(path, '.ctx'),
  format: z._default(z.enum(['speckit', 'yaml', 'json']), 'speckit'),
  output: z.optional(path),
  force: z._default(flag, false),
  dry_run: z._default(flag, false),
});
export type SpeckitExportInput = z.infer<typeof speckitExportInput>;

/** The YAML form, which `import` reads too. */
const specData = z.object({
  principles: z.array(z.object({ title: z.string(), text: z.string() })),
  requirements: z.array(
    z.object({
      id: z.string(),
      title: z.optional(z.string()),
      text: z.string(),
      paths: z.optional(z.array(z.string())),
    }),
  ),
  clarifications: z.array(z.object({ question: z.string(), answer: z.string() })),
});
export type SpecData = z.infer<typeof specData>;

export const speckitExport = z.extend(specData, {
  ctx_path: z.string(),
  files: z.array(z.object({ path: z.string(), content: z.string(), written: z.boolean() })),
});
export type SpeckitExport = z.infer<typeof speckitExport>;
