import * as z from 'zod/mini';
import { name, path } from './fields';
import { SNAPSHOT_LIMITS } from './limits/snapshot';
import { contextReceipt } from './packs';

export const SNAPSHOT_FORMATS = ['markdown', 'json', 'json-compact'] as const;

/** What chooses the sections of the root AGENTS.md. */
const snapshotSignals = z.object({
  focus: z.optional(z.string().check(z.maxLength(SNAPSHOT_LIMITS.focusCharacters))),
  path: z.optional(path),
});
export type SnapshotSignals = z.infer<typeof snapshotSignals>;

export const snapshotQuery = z.extend(snapshotSignals, { format: z._default(z.enum(SNAPSHOT_FORMATS), 'markdown') });

export const snapshotInput = z.extend(snapshotQuery, { session: z.optional(name) });
export type SnapshotInput = z.infer<typeof snapshotInput>;

export const SELECTION_REASONS = ['head', 'focus_match', 'path_match', 'parent_context'] as const;
export type SelectionReason = (typeof SELECTION_REASONS)[number];

const sectionEntry = z.object({
  heading: z.string(),
  /** 0 for the text before any heading. */
  heading_level: z.number(),
  reasons: z.array(z.enum(SELECTION_REASONS)),
});
export type SectionEntry = z.infer<typeof sectionEntry>;

const agentsSelection = z.object({
  source: z.string(),
  selected_sections: z.array(sectionEntry),
  indexed_only_sections: z.array(sectionEntry),
  chars_selected: z.number(),
  chars_omitted: z.number(),
  /** A limit kept out text that was wanted, or that was never looked at. */
  truncated: z.boolean(),
  parse_fallback: z.boolean(),
  source_scan_truncated: z.boolean(),
  index_truncated: z.boolean(),
});
export type AgentsSelection = z.infer<typeof agentsSelection>;

const snapshotSource = z.object({
  ordinal: z.number(),
  kind: z.enum(['agents', 'readme', 'entry_file']),
  scope: z.literal('repository'),
  path: z.string(),
  content_sha256: z.string(),
  /** Left out of schema 4. */
  content: z.optional(z.string()),
  selection: z.optional(agentsSelection),
});
export type SnapshotSource = z.infer<typeof snapshotSource>;

export const ABSENCES = [
  'not_present',
  'skipped_symlink',
  'skipped_not_regular',
  'skipped_encoding',
  'skipped_unreadable',
  'skipped_never_read',
] as const;
export type Absence = (typeof ABSENCES)[number];

const snapshotStatus = z.object({
  code: z.enum([
    ...ABSENCES,
    'truncated',
    'unreadable',
    'directory_listing_incomplete',
    'section_omitted',
    'nested_agents_list_truncated',
    'nested_agents_scan_truncated',
  ]),
  subject_kind: z.enum(['source', 'changes', 'commands', 'tree', 'tree_entry', 'section', 'nested_context']),
  subject: z.string(),
});
export type SnapshotStatus = z.infer<typeof snapshotStatus>;

const nestedContext = z.object({
  files: z.array(z.string()),
  list_truncated: z.boolean(),
  scan_truncated: z.boolean(),
});
export type NestedContext = z.infer<typeof nestedContext>;

/** context-loader's document. A schema version names one exact set of keys, so none may be added. */
const snapshotDocument = z.object({
  schema_version: z.literal([3, 4]),
  tool: z.object({ name: z.string(), version: z.string() }),
  repository: z.object({ requested_path: z.string(), canonical_root: z.string() }),
  sources: z.array(snapshotSource),
  context: z.string(),
  context_sha256: z.string(),
  statuses: z.array(snapshotStatus),
  nested_context: nestedContext,
  warnings: z.array(z.string()),
});
export type SnapshotDocument = z.infer<typeof snapshotDocument>;

const outlineEntry = z.extend(sectionEntry, {
  line: z.number(),
  last_line: z.number(),
  bytes: z.number(),
  /** `cut` is loaded in part, and `no_room` matched but did not fit. */
  outcome: z.enum(['loaded', 'cut', 'no_room', 'indexed']),
});
export type OutlineEntry = z.infer<typeof outlineEntry>;

export const snapshotResult = z.object({
  /** What the command prints in the format asked for. */
  text: z.string(),
  document: snapshotDocument,
  /** The seven sections of the Markdown. */
  parts: z.array(z.object({ title: z.string(), bytes: z.number() })),
  /** Every section of AGENTS.md, in its order. */
  outline: z.array(outlineEntry),
  context_receipt: z.nullable(contextReceipt),
  context_receipt_error: z.optional(z.string()),
});
export type SnapshotResult = z.infer<typeof snapshotResult>;
