import * as z from 'zod/mini';
import { name, path, wholeNumber } from './fields';
import { REPLAY_LIMITS } from './limits/replay';
import { factSummary, packInput } from './packs';
import { previewInput } from './proposals';
import { OMISSION_REASONS } from './vocabulary';

/** A proposal to try, perhaps only some of its operations, with a reviewer's edits. */
const trial = { proposal: z.optional(name), ...previewInput.shape };

/** POST /replay */
export const replayInput = z.object({
  ...trial,
  /** By default 200, or 40 in a memory of more than 25,000 facts. */
  limit: z.optional(wholeNumber(1, REPLAY_LIMITS.requests)),
  /** Answer after about this long, with `remaining` set. The same call again goes on from there. */
  within_ms: z.optional(wholeNumber(1, 60_000)),
});
export type ReplayInput = z.infer<typeof replayInput>;

/** Why a pack lacks a fact. `REMOVED`: memory has no such fact. `UNRELATED`: the request does not lead to it. */
export const absence = z.enum([...OMISSION_REASONS, 'REMOVED', 'UNRELATED']);
export type Absence = z.infer<typeof absence>;

const movedFact = z.extend(factSummary, { packs: z.number() });
export type MovedFact = z.infer<typeof movedFact>;

const lostFact = z.extend(movedFact, {
  /** Of those packs, the ones whose agent had used it. */
  used_in: z.number(),
  reason: absence,
});
export type LostFact = z.infer<typeof lostFact>;

const expectationResult = z.object({
  name: z.string(),
  line: z.number(),
  passed: z.boolean(),
  /** A sentence for each fact that was missing or unwanted. */
  failures: z.array(z.string()),
});
export type ExpectationResult = z.infer<typeof expectationResult>;

export const replayReport = z.object({
  /** With one, memory as it is now is compared with memory after it. With none, receipts are compared with now. */
  proposal: z.nullable(z.string()),
  requests: z.number(),
  remaining: z.number(),
  packs: z.object({ changed: z.number(), gaining: z.number(), losing: z.number(), reworded: z.number() }),
  /** Of the facts alone, over all of the requests. */
  tokens: z.object({ before: z.number(), after: z.number(), per_changed_pack: z.number() }),
  gained: z.array(movedFact),
  /** Those that were used come first. */
  lost: z.array(lostFact),
  reworded: z.array(movedFact),
  facts: z.object({ gained: z.number(), lost: z.number(), reworded: z.number(), used_pushed_out: z.number() }),
  /** Newest first, with the keys of the facts. */
  changed_packs: z.array(
    z.object({
      receipt_id: z.string(),
      request: z.string(),
      gained: z.array(z.string()),
      lost: z.array(z.string()),
      reworded: z.array(z.string()),
      token_change: z.number(),
    }),
  ),
  /** Expectations that hold now, and would not after the proposal. */
  broken_expectations: z.array(expectationResult),
  warnings: z.array(z.string()),
});
export type ReplayReport = z.infer<typeof replayReport>;

/** POST /expectations/check */
export const checkInput = z.object(trial);
export type CheckInput = z.infer<typeof checkInput>;

export const checkReport = z.object({
  path: z.string(),
  proposal: z.nullable(z.string()),
  passed: z.number(),
  failed: z.number(),
  results: z.array(expectationResult),
  warnings: z.array(z.string()),
});
export type CheckReport = z.infer<typeof checkReport>;

const { request, cwd, files, budget, mode, agent } = packInput.shape;

/** The part of an expectation that says what is asked. */
export const expectedRequest = z.object({ request, cwd, files, budget, mode, agent });
export type ExpectedRequest = z.infer<typeof expectedRequest>;

const keys = z._default(z.array(path).check(z.maxLength(REPLAY_LIMITS.expectedFacts)), []);

/** POST /expectations: `must` and `must_not` hold the keys of facts. */
export const saveExpectationInput = z.extend(expectedRequest, { name: z.optional(name), must: keys, must_not: keys });
export type SaveExpectationInput = z.infer<typeof saveExpectationInput>;

export const savedExpectation = z.object({ path: z.string(), diff: z.string(), result: expectationResult });
export type SavedExpectation = z.infer<typeof savedExpectation>;
