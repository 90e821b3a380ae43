import * as z from 'zod/mini';
import { wholeNumber } from './fields';
import { CHECK_LIMITS } from './limits/work-checks';

const DEFAULT_BYTE_BUDGET = 4000;

const packetFormat = z.enum(['toon', 'json'], 'expected toon or json');
export type PacketFormat = z.infer<typeof packetFormat>;

export const byteBudget = wholeNumber(CHECK_LIMITS.leastBudgetBytes, CHECK_LIMITS.packetBytes);

/** The format belongs with the budget, since it decides what fits. */
export const ceiling = z.object({
  format: z._default(packetFormat, 'toon'),
  byteBudget: z._default(byteBudget, DEFAULT_BYTE_BUDGET),
});
export type Ceiling = z.infer<typeof ceiling>;

/** An id or a name in a packet. It is compared exactly. */
export const coordinate = z
  .string()
  .check(z.regex(/^[^\p{Cc}\p{Cs}]{1,128}$/u, 'expected 1 to 128 characters on one line'));

export const budgetQuery = z.object({ byte_budget: z.optional(byteBudget) });

/** A request holds its packet unchecked, so that a bad one is refused with the packet's own code. */
export const packetRequest = z.extend(budgetQuery, { packet: z.optional(z.unknown()) });
