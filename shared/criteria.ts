import * as z from 'zod/mini';
import { CHECK_LIMITS } from './limits/work-checks';
import { coordinate, packetRequest } from './packets';
import { trackerChoice } from './work';

export const EVIDENCE_PROTOCOL = 'pm-context-evidence/v1';

/** A top-level field of an item, or `body`. */
const binding = z.strictObject({ item: coordinate, field: coordinate });
export type Binding = z.infer<typeof binding>;

const criterion = z.strictObject({
  id: coordinate,
  text: z.string().check(z.regex(/\S/, 'expected some text')),
  evidence: z.array(binding),
});
export type Criterion = z.infer<typeof criterion>;

export const evidencePacket = z.strictObject({
  criteria: z.array(criterion).check(z.minLength(1), z.maxLength(CHECK_LIMITS.criteria)),
});
export type EvidencePacket = z.infer<typeof evidencePacket>;

export const evidenceRequest = z.extend(packetRequest, { id: z.optional(z.string()), ...trackerChoice });
export const criteriaQuery = z.object({ id: z.string(), ...trackerChoice });

export const evidencePack = z.object({
  protocol: z.literal(EVIDENCE_PROTOCOL),
  basis: z.string(),
  ranking: z.string(),
  source_fields_read: z.number(),
  content_reviewed: z.literal(false),
  omitted_evidence: z.string(),
  criteria: z.array(
    z.object({
      id: z.string(),
      text: z.string(),
      state: z.enum(['linked', 'budget_omitted', 'unlinked']),
      required: z.number(),
      packed: z.number(),
    }),
  ),
  evidence: z.array(z.object({ criterion: z.string(), item: z.string(), field: z.string(), value_json: z.string() })),
  byte_budget: z.number(),
  byte_upper_bound: z.number(),
  remedy: z.string(),
});
export type EvidencePack = z.infer<typeof evidencePack>;

export const itemCriteria = z.object({
  item_id: z.string(),
  criteria: z.array(
    z.object({
      id: z.string(),
      text: z.string(),
      /** `matches` are the parts of the field that tie it to the criterion. */
      evidence: z.array(z.object({ item: z.string(), field: z.string(), matches: z.array(z.string()) })),
    }),
  ),
});
export type ItemCriteria = z.infer<typeof itemCriteria>;
