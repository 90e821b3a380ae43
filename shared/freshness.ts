import * as z from 'zod/mini';
import { path } from './fields';
import { CHECK_LIMITS } from './limits/work-checks';
import { coordinate, packetRequest } from './packets';
import { trackerChoice } from './work';

export const FRESHNESS_PROTOCOL = 'pm-context-freshness/v1';
export const RECEIPT_FRESHNESS_PROTOCOL = 'ctxkit-receipt-freshness/v1';

/** Without them, the source is the whole item or all of the settings. */
const fields = z.optional(z.array(coordinate).check(z.minLength(1)));

const freshnessSource = z.discriminatedUnion(
  'kind',
  [
    z.strictObject({ kind: z.literal('item'), id: coordinate, fields }),
    z.strictObject({ kind: z.literal('settings'), fields }),
    z.strictObject({ kind: z.literal('evidence'), path }),
  ],
  'expected a source whose kind is item, settings or evidence',
);
export type FreshnessSource = z.infer<typeof freshnessSource>;

const section = z.strictObject({
  id: coordinate,
  content: z.string(),
  sources: z._default(z.array(freshnessSource), []),
  depends_on: z._default(z.array(coordinate), []),
});
export type FreshnessSection = z.infer<typeof section>;

export const freshnessPacket = z.strictObject({
  sections: z.array(section).check(z.minLength(1), z.maxLength(CHECK_LIMITS.freshnessSections)),
});

const digest = z.string().check(z.regex(/^[0-9a-f]{64}$/, 'expected a SHA-256 digest'));

export const freshnessManifest = z.strictObject({
  protocol: z.literal(FRESHNESS_PROTOCOL),
  packet_digest: digest,
  sources: z.array(z.strictObject({ source: freshnessSource, digest })),
});
export type FreshnessManifest = z.infer<typeof freshnessManifest>;

export const recordRequest = z.extend(packetRequest, trackerChoice);
export const resumeRequest = z.extend(recordRequest, { manifest: z.optional(z.unknown()) });

const verdict = { code: z.enum(['FRESH', 'STALE', 'SOURCE_UNAVAILABLE']), reusable: z.boolean() };

export const freshnessResult = z.object({
  protocol: z.literal(FRESHNESS_PROTOCOL),
  packet_digest: z.string(),
  ...verdict,
  checked_sources: z.number(),
  unchanged_sections: z.number(),
  invalidated_sections: z.number(),
  unavailable_sources: z.number(),
  invalidated: z.array(z.object({ section: z.string(), causes: z.array(z.string()) })),
  omitted_sections: z.number(),
  remedy: z.string(),
});
export type FreshnessResult = z.infer<typeof freshnessResult>;

/** `stale`: the file that it describes is gone. `unavailable`: its source cannot be read, so nothing is known. */
const lapseReason = z.enum(['changed', 'removed', 'superseded', 'stale', 'unavailable']);
export type LapseReason = z.infer<typeof lapseReason>;

export const receiptFreshness = z.object({
  protocol: z.literal(RECEIPT_FRESHNESS_PROTOCOL),
  receipt_id: z.string(),
  ...verdict,
  checked_facts: z.number(),
  unchanged_facts: z.number(),
  invalidated_facts: z.number(),
  invalidated: z.array(
    z.object({
      /** As the pack printed it. */
      fact: z.string(),
      source: z.string(),
      reason: lapseReason,
      new_text: z.nullable(z.string()),
    }),
  ),
  omitted_facts: z.number(),
  remedy: z.string(),
});
export type ReceiptFreshness = z.infer<typeof receiptFreshness>;
