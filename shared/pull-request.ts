import * as z from 'zod/mini';
import { changeSection } from './ctx';
import { driftReason } from './drift';
import { flag, name, person, textList } from './fields';
import { PULL_REQUEST_LIMITS } from './limits/pull-request';
import { factSummary } from './packs';
import { EVIDENCE_KINDS } from './vocabulary';

export const PULL_REQUEST_FORMATS = ['markdown', 'json'] as const;
export const pullRequestFormat = z.object({ format: z._default(z.enum(PULL_REQUEST_FORMATS), 'markdown') });

export const pullRequestOptions = z.object({
  /** What the branch will be merged into. `BASE..HEAD` means the same. By default the remote's main branch. */
  base: z.optional(name),
  /** Only this person's sessions. */
  person: z.optional(person),
  /** The opening words of each session. */
  include_requests: z._default(flag, false),
  include_decisions: z._default(flag, true),
  include_prompts: z._default(flag, false),
  /** The Markdown gives every list whole. By default it fits on a screen. */
  full: z._default(flag, false),
});

export const pullRequestInput = z.object({
  /** By default, those of the branch that is checked out. */
  sessions: z._default(z.pipe(textList, z.array(name).check(z.maxLength(PULL_REQUEST_LIMITS.pullRequestSessions))), []),
  ...pullRequestOptions.shape,
});
export type PullRequestInput = z.infer<typeof pullRequestInput>;

export const PULL_REQUEST_ALIASES = {
  session: 'sessions',
  session_id: 'sessions',
  session_ids: 'sessions',
  git_range: 'base',
  include_full_prompts: 'include_prompts',
};

const commit = z.object({ id: z.string(), subject: z.string(), sessions: z.array(z.string()) });

const file = z.object({
  path: z.string(),
  old_path: z.nullable(z.string()),
  /** `edited`: known only from a session, where there is no diff. */
  status: z.enum(['added', 'modified', 'deleted', 'renamed', 'edited']),
});

const session = z.object({
  id: z.string(),
  agent: z.nullable(z.string()),
  person: z.nullable(z.string()),
  /** A teammate shared it, without its requests and files. */
  from_teammate: z.boolean(),
  started_at: z.string(),
  found_by: z.enum(['trailer', 'commit', 'branch', 'worktree', 'active', 'named']),
  /** Null unless it was asked for. */
  request: z.nullable(z.string()),
  /** The changed files that it edited. */
  files: z.array(z.string()),
});

const contract = z.object({
  fact: factSummary,
  /** The changed files that it covers. */
  files: z.array(z.string()),
  /** `late`: served, but not before the last edit. `reworded`: served in other words. `unknown`: no session is on record. */
  reach: z.enum(['served', 'reworded', 'late', 'never', 'unknown']),
});

const doubt = z.object({
  fact: factSummary,
  reason: driftReason,
  /** The code contradicts it. Otherwise its file has changed, and it may still hold. */
  broken: z.boolean(),
  details: z.string(),
});

const decision = z.object({
  ctx_path: z.string(),
  title: z.string(),
  status: z.nullable(z.string()),
  rationale: z.nullable(z.string()),
  alternatives: z.array(z.string()),
  /** Set for one that a session proposed, and that no commit of the branch holds. */
  proposal: z.nullable(z.object({ id: z.string(), is_applied: z.boolean() })),
});

const ctxChange = z.object({
  ctx_path: z.string(),
  op: z.enum(['add', 'update', 'remove']),
  section: changeSection,
  key: z.string(),
  fields: z.array(z.string()),
  before: z.nullable(z.string()),
  after: z.nullable(z.string()),
});

/** One of the project's checks, in one folder. */
const command = z.object({
  /** As the project names it. It holds nothing from the agent's command line. */
  command: z.string(),
  folder: z.string(),
  runs: z.number(),
  /** The runs that are known to have failed. */
  failures: z.number(),
  /** Of the last run, unless that ran only a part and the last whole run failed. */
  result: z.enum(['passed', 'failed', 'unknown']),
  exit_code: z.nullable(z.number()),
  /** The shell line that held that run failed, perhaps for another of its commands. */
  line_failed: z.boolean(),
  /** That line would have exited 0 whether or not the check did. */
  status_hidden: z.boolean(),
  /** The files then held changes that are still not committed, so that run says nothing of the branch. */
  on_uncommitted: z.boolean(),
  /** That run had arguments of the agent's own, so it may have covered only a part. */
  has_arguments: z.boolean(),
  /** A file was edited after that run. */
  edited_since: z.boolean(),
  /** The record has a gap after that run. */
  gap_since: z.boolean(),
});

export const pullRequest = z.object({
  branch: z.nullable(z.string()),
  /** Null where there is nothing to compare with. */
  base: z.nullable(z.string()),
  sessions: z.array(session),
  /** Oldest first, without merges. */
  commits: z.array(commit),
  files: z.array(file),
  /** By these sessions, on this branch. */
  broken_rules: z.array(
    z.object({ fact: factSummary, check: z.nullable(z.string()), broken: z.number(), followed: z.number() }),
  ),
  contracts: z.array(contract),
  /** Contracts that were imported from a spec. */
  requirements: z.array(contract),
  doubts: z.array(doubt),
  decisions: z.array(decision),
  ctx_changes: z.array(ctxChange),
  commands: z.array(command),
  /** Where a session's record is known to lack something. */
  gaps: z.array(z.object({ session: z.string(), at: z.string(), cause: z.string() })),
  /** Every fact that was served, those with evidence first. */
  facts: z.array(z.object({ fact: factSummary, evidence: z.array(z.enum(EVIDENCE_KINDS)) })),
  prompts: z.array(z.object({ session: z.string(), at: z.string(), text: z.string() })),
  /** What could not be read, and why. */
  notes: z.array(z.string()),
  markdown: z.string(),
});
export type PullRequest = z.infer<typeof pullRequest>;

/** One row of a list in the report. */
export type PullRequestRow<List extends keyof PullRequest> = PullRequest[List] extends (infer Row)[] ? Row : never;
