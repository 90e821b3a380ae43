import * as z from 'zod/mini';
import { check } from './checks';
import { changeSection, entryFields } from './ctx';
import { TEAM_LIMITS } from './limits/team';
import { sharedKey, sharedName, sharedTime } from './team-snapshot';

// All that a member shares about proposals. A field that is not here can be neither pushed nor read.

const text = z.string();
const texts = z.array(text);
const fields = z.nullable(z.strictObject(entryFields.shape));

const ruleMark = z.strictObject({
  kind: z.enum(['fact', 'part', 'section', 'file']),
  key: text,
  content: text,
  context: text,
  heading: z.nullable(text),
  previous: z.nullable(text),
  next: z.nullable(text),
  twins: z.int(),
  others: texts,
});

const rulePlace = z.strictObject({
  path: sharedKey,
  isNew: z.optional(z.literal(true)),
  paths: z.optional(texts),
  after: z.optional(ruleMark),
  under: z.optional(ruleMark),
  heading: z.optional(text),
});

const sharedChange = z.strictObject({
  section: changeSection,
  key: text,
  before: fields,
  after: fields,
  rule: z.optional(
    z.strictObject({
      mark: z.optional(ruleMark),
      place: z.optional(rulePlace),
      to: z.optional(z.array(rulePlace)),
      copies: z.optional(z.array(sharedKey)),
      inCopies: z.optional(z.boolean()),
    }),
  ),
  movedTo: z.optional(z.strictObject({ path: sharedKey, key: text })),
});
export type SharedChange = z.infer<typeof sharedChange>;

const proposalId = z.string().check(z.regex(/^(prop|chk)_[\da-f]{16}$/));

const common = {
  id: proposalId,
  author: sharedName,
  session: z.nullable(sharedName),
  created_at: sharedTime,
};

/** A proposal that waits, as its author made it. It has no title and no reason, since those may quote a prompt. */
export const offer = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('changes'),
    ...common,
    branch: z.nullable(sharedName),
    opened_at: sharedTime,
    path: sharedKey,
    changes: z.array(sharedChange).check(z.minLength(1)),
  }),
  z.strictObject({ kind: z.literal('check'), ...common, key: sharedKey, definition: check }),
]);
export type Offer = z.infer<typeof offer>;

export const LAST_ROUND = 1e6;

/** What one person made of one change of a proposal. A proposed check is one change. */
export const decision = z.strictObject({
  proposal: proposalId,
  /** A hash of the change as it was proposed. */
  change: z.string().check(z.regex(/^[\da-f]{16}$/)),
  /** One more than that of the decision that its maker knew of. Two of one round were made unaware of each other. */
  round: z.int().check(z.gte(1), z.lte(LAST_ROUND)),
  state: z.enum(['pending', 'applied', 'dropped']),
  at: sharedTime,
  /** Other words than the author's. */
  wrote: z.nullable(z.strictObject({ key: text, after: fields })),
  /** It was dropped for something else that was written. */
  is_for_rival: z.boolean(),
  /** What its maker told the author. */
  note: z.nullable(text.check(z.maxLength(500))),
});
export type Decision = z.infer<typeof decision>;

export const reviewFile = z.strictObject({
  offers: z.array(offer).check(z.maxLength(TEAM_LIMITS.proposals)),
  decisions: z.array(decision).check(z.maxLength(TEAM_LIMITS.decisions)),
});
export type ReviewFile = z.infer<typeof reviewFile>;
