import * as z from 'zod/mini';
import { flag, name, paging, path } from './fields';
import { fieldText } from './proposals';

/** GET /timeline, and GET /history/:path for one file. */
export const historyQuery = z.object({
  path: z.optional(path),
  /** A revision's id or number, to have it as `selected` on whichever page it is. */
  revision: z.optional(name),
  ...paging(50),
});
export type HistoryQuery = z.infer<typeof historyQuery>;

export const revision = z.object({
  /** Random, since numbers collide across branches. */
  id: z.string(),
  ctx_path: z.string(),
  version: z.number(),
  timestamp: z.string(),
  author: z.string(),
  session_id: z.nullable(z.string()),
  reason: z.nullable(z.string()),
  proposal_id: z.nullable(z.string()),
  conflict_id: z.nullable(z.string()),
  /** `field` is the section. */
  changes: z.array(z.object({ field: z.string(), action: z.string(), summary: z.string() })),
});
export type Revision = z.infer<typeof revision>;

/** Newest first. `paths` lists every rule file and every `.ctx` that has a history, whatever the filter. */
export const history = z.object({
  history: z.array(revision),
  total: z.number(),
  paths: z.array(z.string()),
  /** The latest commits of rule files, which are all the history that a fresh clone has. Their `version` is 0. */
  commits: z.array(revision),
  selected: z.optional(revision),
});
export type History = z.infer<typeof history>;

/** A revision's id or number, a commit, `0` for the file before its first revision, or `current`. */
const revisionName = z.pipe(z.union([name, z.number()]), z.transform(String));

/** GET /timeline/content, and GET /history/:path/:version. */
export const revisionQuery = z.object({ path, revision: revisionName });
export type RevisionQuery = z.infer<typeof revisionQuery>;

export const revisionContent = z.object({
  ctx_path: z.string(),
  revision: z.nullable(revision),
  content: z.string(),
  /** From git, it is the file at the first commit that holds the revision. */
  source: z.enum(['ledger', 'git', 'file']),
});
export type RevisionContent = z.infer<typeof revisionContent>;

/** GET /timeline/diff. Without `from`, it shows what `to` itself changed. */
export const compareQuery = z.object({ path, from: z.optional(revisionName), to: z._default(revisionName, 'current') });
export type CompareQuery = z.infer<typeof compareQuery>;

/** A unified diff, without the history entries. */
export const comparison = z.object({ ctx_path: z.string(), diff: z.string() });
export type Comparison = z.infer<typeof comparison>;

/** POST /timeline/revert: proposes going back to a revision. Answers as POST /proposals does. */
export const revertInput = z.object({
  path,
  revision: revisionName,
  /** Goes back to the file as it was just before that revision. */
  before: z.optional(flag),
  reason: z.optional(fieldText),
  session: z.optional(name),
});
export type RevertInput = z.infer<typeof revertInput>;

/** GET /audit. `from` and `to` are ISO times, or days back such as `7d`. */
export const auditQuery = z.object({
  path: z.optional(path),
  from: z.optional(z.string()),
  to: z.optional(z.string()),
  ...paging(50),
});
export type AuditQuery = z.infer<typeof auditQuery>;

export const AUDIT_ALIASES = { ctx_path: 'path' };

const auditEntry = z.object({
  id: z.string(),
  ctx_path: z.string(),
  change_type: z.enum(['create', 'update', 'resolve', 'undo', 'approve', 'reject', 'reopen', 'config']),
  /** A unified diff. Empty for a decision that wrote no file. */
  diff_content: z.string(),
  /** A session's id, or else the author. */
  initiated_by: z.string(),
  /** `user`, or `auto_approve`. */
  approved_by: z.string(),
  reason: z.string(),
  session_id: z.nullable(z.string()),
  proposal_id: z.nullable(z.string()),
  conflict_id: z.nullable(z.string()),
  revision_id: z.nullable(z.string()),
  /** The revision, or the change of a setting, that an undo took back. */
  undoes: z.nullable(z.string()),
  created_at: z.string(),
});
export type AuditEntry = z.infer<typeof auditEntry>;

export const auditLog = z.object({ entries: z.array(auditEntry), total: z.number() });
export type AuditLog = z.infer<typeof auditLog>;
