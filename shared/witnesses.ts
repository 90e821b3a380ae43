import * as z from 'zod/mini';
import { CHECK_LIMITS } from './limits/work-checks';
import { coordinate } from './packets';

export const WITNESS_PROTOCOL = 'pm-context-witness/v1';
export const MEMORY_WITNESS_PROTOCOL = 'ctxkit-memory-witness/v1';

const pointer = z
  .string()
  .check(z.maxLength(256), z.regex(/^(\/([^~/]|~[01])*)+$/, 'expected a JSON Pointer, such as /metadata/status'));

export const claim = z.strictObject({
  id: coordinate,
  kind: z.enum(['state', 'policy']),
  subject: coordinate,
  field: coordinate,
  scope: coordinate,
  value: z.string().check(z.minLength(1), z.maxLength(256)),
  citation: z.strictObject({ item: coordinate, field: pointer }),
  supersedes: z.optional(z.array(coordinate).check(z.maxLength(CHECK_LIMITS.claims))),
});
export type Claim = z.infer<typeof claim>;

export const witnessPacket = z.strictObject({ claims: z.array(claim).check(z.maxLength(CHECK_LIMITS.claims)) });
export type WitnessPacket = z.infer<typeof witnessPacket>;

const rule = z.enum(['CONFLICTING_STATE', 'EXCLUSIVE_POLICY', 'SUPERSEDED_CLAIM']);
export type WitnessRule = z.infer<typeof rule>;

const verdict = {
  code: z.enum(['CONTRADICTION', 'NO_DECLARED_CONFLICT']),
  checked_claims: z.number(),
  conflicting_pairs: z.number(),
  basis: z.string(),
};

export const witnessReport = z.object({
  protocol: z.literal(WITNESS_PROTOCOL),
  ...verdict,
  witness: z.nullable(z.object({ rule, claims: z.array(claim) })),
  remedy: z.string(),
});
export type WitnessReport = z.infer<typeof witnessReport>;

const memoryFinding = z.object({
  rule,
  /** A command's name, or the id of the superseded decision. */
  subject: z.string(),
  scope: z.string(),
  /** A superseded decision comes before the one that supersedes it. */
  claims: z.array(z.object({ source: z.string(), line: z.number(), value: z.string(), key: z.string() })),
});
export type MemoryFinding = z.infer<typeof memoryFinding>;

export const memoryWitnessReport = z.object({
  protocol: z.literal(MEMORY_WITNESS_PROTOCOL),
  ...verdict,
  /** Facts that declare no claim, and so were not judged. */
  unchecked_facts: z.number(),
  /** Sources with errors. Their claims may be missing. */
  broken_sources: z.number(),
  findings: z.array(memoryFinding),
  omitted_findings: z.number(),
  remedy: z.string(),
});
export type MemoryWitnessReport = z.infer<typeof memoryWitnessReport>;
