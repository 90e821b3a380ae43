import * as z from 'zod/mini';
import { diffSegment } from './ctx';
import { path } from './fields';
import { repositoryChoice } from './server';

/** Strict, so that a caller who asks for a write is refused rather than ignored. */
export const analyzeInput = z.strictObject({
  ...repositoryChoice.shape,
  sources: z.array(z.string()),
  root: z.optional(path),
});
export type AnalyzeInput = z.infer<typeof analyzeInput>;

const analyzedSource = z.object({
  path: z.string(),
  sha256: z.string(),
  bytes: z.number(),
  /** The file whose text stands for it in the pack. */
  retained_path: z.string(),
  reason: z.enum(['retained', 'exact_duplicate', 'verified_compiler_projection']),
});
export type AnalyzedSource = z.infer<typeof analyzedSource>;

const packedDocument = z.object({
  /** The retained file first, then those that it stands for. */
  source_paths: z.array(z.string()),
  sha256: z.string(),
  /** In bytes, from the start of `context.md`. */
  offset: z.number(),
  bytes: z.number(),
  /** Set when a secret was taken out. The hash and the size are then not those of its file. */
  redacted: z.optional(z.boolean()),
});
export type PackedDocument = z.infer<typeof packedDocument>;

/** Lines count from 1. With a count of 0, the other side's lines would go before that line. */
const difference = z.object({
  line: z.number(),
  line_count: z.number(),
  original_line: z.number(),
  original_line_count: z.number(),
});
export type Difference = z.infer<typeof difference>;

const nearCopy = z.object({
  path: z.string(),
  /** The most similar of AGENTS.md and the files before it. */
  original_path: z.string(),
  /** From 0 to 1: the share of their wording that the two have in common. */
  similarity: z.number(),
  /** False when only front matter or white space differs. */
  drifted: z.boolean(),
  /** Empty when only line ends or a byte order mark differ. */
  differences: z.array(difference),
  differences_total: z.number(),
});
export type NearCopy = z.infer<typeof nearCopy>;

export const MANIFEST_FORMAT = 'praetor-context-pack-v1';

/** The report of an analysis, and a candidate's `manifest.json`. It holds no source text. */
export const manifest = z.object({
  format: z.literal(MANIFEST_FORMAT),
  review_required: z.literal(true),
  notice: z.string(),
  sources: z.array(analyzedSource),
  documents: z.array(packedDocument),
  near_copies: z.array(nearCopy),
  input_bytes: z.number(),
  payload_bytes: z.number(),
  pack_bytes: z.number(),
  /** Negative when separators cost more than duplicates saved. */
  saved_bytes: z.number(),
  pack_sha256: z.string(),
});
export type Manifest = z.infer<typeof manifest>;

export const ruleFilesReport = z.extend(manifest, {
  /** Why a rule file was not compared. */
  warnings: z.array(z.string()),
});
export type RuleFilesReport = z.infer<typeof ruleFilesReport>;

export const differencesQuery = z.object({ path, original_path: path });
export type DifferencesQuery = z.infer<typeof differencesQuery>;

export const wordedDifferences = z.object({
  differences: z.array(z.extend(difference, { segments: z.array(diffSegment) })),
  differences_total: z.number(),
});
export type WordedDifferences = z.infer<typeof wordedDifferences>;
