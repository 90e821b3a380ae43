import * as z from 'zod/mini';
import { check, checkEntry, onBreak } from './checks';
import { flag, name, path, wholeNumber } from './fields';
import { periodQuery, trendQuery } from './period';
import { RULE_STATUSES, SECTIONS } from './vocabulary';

const ruleStatus = z.enum(RULE_STATUSES);
export type RuleStatus = z.infer<typeof ruleStatus>;

const byStatus = z.record(ruleStatus, z.number());
export type ByStatus = z.infer<typeof byStatus>;

const key = z.string().check(z.minLength(1), z.maxLength(5000));

const ruleCheck = z.object({
  /** `text` was read from the wording, and `confirmed` is such a check that a person has agreed to. */
  origin: z.enum(['text', 'confirmed', 'written']),
  description: z.string(),
  definition: check,
  on_break: z.nullable(onBreak),
});

const rule = z.object({
  key: z.string(),
  source: z.string(),
  line: z.number(),
  end_line: z.number(),
  section: z.enum(SECTIONS),
  /** The headings and lead-ins above it, joined by " › ". */
  context: z.string(),
  text: z.string(),
  tokens: z.number(),
  status: ruleStatus,
  check: z.nullable(ruleCheck),
  is_check_off: z.boolean(),
  /** The checks file has an entry for it, which a reset would remove. */
  is_check_set: z.boolean(),
  /** The actions at which its check held, and at which it failed. */
  followed: z.number(),
  broken: z.number(),
  last_broken_at: z.nullable(z.string()),
  /** The calls and ends of a turn that it stopped. They are neither followed nor broken. */
  blocked: z.number(),
  /** The reminders that reached an agent, and those after which it put things right. Null where that leaves no trace. */
  reminded: z.number(),
  repaired: z.nullable(z.number()),
  /** The sessions whose work reached it. */
  came_up: z.number(),
  /** Whether any session had its file. If none did, nothing can be told of it. */
  was_served: z.boolean(),
});
export type Rule = z.infer<typeof rule>;

export const rulesQuery = z.extend(periodQuery, { source: z.optional(path), status: z.optional(ruleStatus) });
export type RulesQuery = z.infer<typeof rulesQuery>;

/** `rules` stand in the order of their files. `counts` are from before the filter by status. */
export const rulesReport = z.object({ sessions: z.number(), counts: byStatus, rules: z.array(rule) });
export type RulesReport = z.infer<typeof rulesReport>;

/** Those with the most broken rules come first, then those that came up most, then the nearest to the root. */
export const ruleSources = z.object({
  sources: z.array(
    z.object({
      path: z.string(),
      rules: z.number(),
      tokens: z.number(),
      broken_rules: z.number(),
      checked_rules: z.number(),
    }),
  ),
});
export type RuleSources = z.infer<typeof ruleSources>;

/** Every week from the first with an outcome to the last. `start` is its Monday. */
const weeks = z.array(z.object({ start: z.string(), followed: z.number(), broken: z.number() }));
export type Weeks = z.infer<typeof weeks>;

export const ruleQuery = z.extend(trendQuery, { key });
export type RuleQuery = z.infer<typeof ruleQuery>;

export const ruleDetail = z.object({
  rule,
  weeks,
  broken_sessions: z.number(),
  /** Each former wording, and when an agent last had it. */
  rewordings: z.array(z.object({ at: z.string(), before: z.string() })),
});
export type RuleDetail = z.infer<typeof ruleDetail>;

/**
 * `excused` is a break that a person marked "not a break". It counts as neither followed nor broken, and nor does a
 * `blocked` attempt, which is listed only when it is asked for.
 */
const outcomeKind = z.enum(['followed', 'broken', 'excused', 'blocked']);
export type OutcomeKind = z.infer<typeof outcomeKind>;

export const outcomesQuery = z.extend(periodQuery, {
  key: z.optional(key),
  session: z.optional(name),
  outcome: z.optional(outcomeKind),
  limit: z._default(wholeNumber(1, 1e6), 50),
  offset: z._default(wholeNumber(0, 1e9), 0),
});
export type OutcomesQuery = z.infer<typeof outcomesQuery>;

export const ruleOutcome = z.extend(z.pick(rule, { key: true, source: true, line: true, end_line: true, text: true }), {
  outcome: outcomeKind,
  session: z.string(),
  /** Null when it has none, or has expired. */
  session_title: z.nullable(z.string()),
  is_session_kept: z.boolean(),
  agent: z.nullable(z.string()),
  person: z.nullable(z.string()),
  /** A teammate shared it. It then has no title and no action, and its reason is its check in words. */
  from_teammate: z.boolean(),
  event_id: z.string(),
  /** Null at the end of a turn. */
  tool_call_id: z.nullable(z.string()),
  /** The command or the files, for a break at a tool call. */
  action: z.nullable(z.string()),
  at: z.string(),
  reason: z.string(),
});
export type RuleOutcome = z.infer<typeof ruleOutcome>;

/** Newest first. */
export const outcomeList = z.object({ total: z.number(), outcomes: z.array(ruleOutcome) });
export type OutcomeList = z.infer<typeof outcomeList>;

export const excuseInput = z.object({ key, event_id: name, excused: z._default(flag, true) });
export type ExcuseInput = z.infer<typeof excuseInput>;

/** With `check: null` the entry is removed, and what the text says applies again. */
export const setCheckInput = z.object({ key, check: z.nullable(checkEntry) });
export type SetCheckInput = z.infer<typeof setCheckInput>;

export const onBreakInput = z.object({ key, on_break: onBreak });
export type OnBreakInput = z.infer<typeof onBreakInput>;

const load = z.object({
  /** A file that a host loaded by itself. Null for all that ctxkit sent. */
  source: z.nullable(z.string()),
  agents: z.array(z.string()),
  sessions: z.number(),
  /** In an average one of those sessions. `followed` includes cited. */
  tokens: byStatus,
});
export type Load = z.infer<typeof load>;

export const rulesSummary = z.object({
  sessions: z.number(),
  imported_sessions: z.number(),
  first_at: z.nullable(z.string()),
  last_at: z.nullable(z.string()),
  agents: z.array(z.string()),
  followed: z.number(),
  broken: z.number(),
  checked_rules: z.number(),
  broken_rules: z.number(),
  broken_most: z.array(rule),
  weeks,
  /** `loads` has the costliest file first. These three are from the main agents of the latest `measured_sessions`. */
  host_tokens: z.number(),
  ctxkit_tokens: z.number(),
  loads: z.array(load),
  measured_sessions: z.number(),
});
export type RulesSummary = z.infer<typeof rulesSummary>;
