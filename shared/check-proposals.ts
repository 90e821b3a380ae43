import * as z from 'zod/mini';
import { check, onBreak } from './checks';
import { name, paging, path, wholeNumber } from './fields';
import { CHECK_LIMITS } from './limits/checks';
import { ruleOutcome } from './rules';

const key = z.string().check(z.minLength(1), z.maxLength(5000));

/** It has no `on_break`: whether a check blocks is for a person to say. */
const proposedCheck = z.object({ key, check, reason: z.optional(z.string().check(z.maxLength(1000))) });

export const proposeChecksInput = z.object({
  checks: z.array(proposedCheck).check(z.minLength(1), z.maxLength(CHECK_LIMITS.proposed)),
  session: z.optional(name),
  author: z.optional(name),
});
export type ProposeChecksInput = z.infer<typeof proposeChecksInput>;

/** `replaced` is one whose author has proposed another check for the same rule. Nobody reviewed an `expired` one in time. */
const status = z.enum(['pending', 'applied', 'rejected', 'replaced', 'expired']);
export type CheckProposalStatus = z.infer<typeof status>;

export const checkProposal = z.object({
  id: z.string(),
  status,
  author: z.string(),
  session_id: z.nullable(z.string()),
  reason: z.nullable(z.string()),
  created_at: z.string(),
  changed_at: z.string(),
  /** The rule's words when the check was proposed. */
  proposed_for: z.string(),
  /** The rule as it is now. Null when it is gone. */
  rule: z.nullable(
    z.object({ key: z.string(), source: z.string(), line: z.number(), context: z.string(), text: z.string() }),
  ),
  definition: check,
  description: z.string(),
  /** While it is pending: the check whose place it would take, and what a break would then do. */
  replaces: z.nullable(z.string()),
  on_break: onBreak,
  /** While it is pending: what it would have made of the sessions that had the rule. `breaks` are the latest few. */
  past: z.nullable(
    z.object({
      followed: z.number(),
      broken: z.number(),
      broken_sessions: z.number(),
      breaks: z.array(ruleOutcome),
      /** It is about something that the ledger does not keep, so only imported sessions tell all. */
      needs_transcripts: z.boolean(),
    }),
  ),
});
export type CheckProposal = z.infer<typeof checkProposal>;

export const checkProposalsQuery = z.object({
  status: z._default(status, 'pending'),
  id: z.optional(name),
  /** The most that are listed for each. The default is 5. */
  breaks: z.optional(wholeNumber(0, 1e6)),
  ...paging(20),
});
export type CheckProposalsQuery = z.infer<typeof checkProposalsQuery>;

export const proposedChecks = z.object({ proposals: z.array(checkProposal) });
export type ProposedChecks = z.infer<typeof proposedChecks>;

export const checkProposalList = z.extend(proposedChecks, { total: z.number(), counts: z.record(status, z.number()) });
export type CheckProposalList = z.infer<typeof checkProposalList>;

/** `undo` makes any other pending again. */
export const checkDecisionInput = z.object({ decision: z.enum(['apply', 'reject', 'undo']) });
export type CheckDecision = z.infer<typeof checkDecisionInput>['decision'];

export const uncheckedQuery = z.object({ source: z.optional(path), ...paging(40) });
export type UncheckedQuery = z.infer<typeof uncheckedQuery>;

/** The likeliest to take a check come first. `guide` tells an agent how to write one. */
export const uncheckedRules = z.object({
  guide: z.string(),
  total: z.number(),
  rules: z.array(z.object({ key: z.string(), folder: z.string(), context: z.string(), text: z.string() })),
});
export type UncheckedRules = z.infer<typeof uncheckedRules>;
