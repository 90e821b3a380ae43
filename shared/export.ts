import * as z from 'zod/mini';
import { flag, wholeNumber } from './fields';
import { LIMITS } from './limits';
import { fileOutcome } from './setup';

export const syncAgentsInput = z.object({
  /** Tokens in one file's generated block. */
  budget: z._default(wholeNumber(1, LIMITS.budgetTokens), 8000),
  dry_run: z._default(flag, false),
});
export type SyncAgentsInput = z.infer<typeof syncAgentsInput>;

const unexportedFact = z.object({
  key: z.string(),
  source: z.string(),
  line: z.number(),
  reason: z.enum(['BUDGET_EXCEEDED', 'HOST_LIMIT']),
});
export type UnexportedFact = z.infer<typeof unexportedFact>;

const syncAgentsResult = z.object({
  dry_run: z.boolean(),
  /** `block` is the generated text, markers included. */
  files: z.array(z.extend(fileOutcome, { facts: z.number(), block: z.string() })),
  omitted: z.array(unexportedFact),
  /** Sources with errors. Their AGENTS.md was left as it was. */
  broken: z.array(z.string()),
  warnings: z.array(z.string()),
});
export type SyncAgentsResult = z.infer<typeof syncAgentsResult>;
