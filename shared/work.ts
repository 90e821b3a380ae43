import * as z from 'zod/mini';
import { path } from './fields';
import { PHASES, ROLES } from './work-vocabulary';

const TRACKER_KINDS = ['pm', 'beads'] as const;
export type TrackerKind = (typeof TRACKER_KINDS)[number];

export type { Phase, Role } from './work-vocabulary';

/** The tracker's folder, where it is neither `.agents/pm` nor `.beads`, or to choose between the two. */
export const trackerChoice = { tracker: z.optional(path) };

export const trackerPlace = z.object({ kind: z.enum(TRACKER_KINDS), root: z.string() });

export const relation = z.object({
  id: z.string(),
  /** As the tracker wrote it. */
  kind: z.string(),
  role: z.enum(ROLES),
});
export type Relation = z.infer<typeof relation>;

export const workItem = z.object({
  id: z.string(),
  title: z.string(),
  type: z.string(),
  status: z.string(),
  phase: z.enum(PHASES),
  /** 0 is the most urgent. */
  priority: z.nullable(z.number()),
  tags: z.array(z.string()),
  assignee: z.nullable(z.string()),
  deadline: z.nullable(z.string()),
  blocked_reason: z.nullable(z.string()),
  /** In UTC, so that they compare as text. */
  created_at: z.nullable(z.string()),
  updated_at: z.nullable(z.string()),
  source: z.string(),
  line: z.number(),
  /** Those that this item declares. */
  relations: z.array(relation),
  /** Repository paths. A URL, or a path outside the repository, stays as it was written. */
  files: z.array(z.string()),
  docs: z.array(z.string()),
});
export type WorkItem = z.infer<typeof workItem>;

const workComment = z.object({
  kind: z.enum(['comment', 'note', 'learning']),
  author: z.nullable(z.string()),
  created_at: z.nullable(z.string()),
  text: z.string(),
});
export type WorkComment = z.infer<typeof workComment>;

/** An item's longer texts, which are read only for the items that are shown. */
export const workText = z.object({
  description: z.string(),
  body: z.string(),
  acceptance_criteria: z.array(z.string()),
  /** Shell text, which ctxkit never runs. */
  tests: z.array(z.object({ command: z.string(), note: z.nullable(z.string()) })),
  /** Oldest first. */
  comments: z.array(workComment),
  close_reason: z.nullable(z.string()),
});
export type WorkText = z.infer<typeof workText>;
