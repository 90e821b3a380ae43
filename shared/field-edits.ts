import * as z from 'zod/mini';
import { path } from './fields';
import { fieldText, texts } from './proposals';

const text = z.nullish(fieldText);

/** What the object form of an operation's `value` may hold. */
export const fieldEdits = z.strictObject({
  text,
  path: text,
  why: text,
  name: text,
  content: text,
  scope: z.nullish(z.strictObject({ paths: z._default(texts, []), tags: z._default(texts, []) })),
  id: text,
  title: text,
  status: text,
  date: text,
  rationale: text,
  alternatives: z.nullish(texts),
  supersedes: z.nullish(texts),
  command: text,
  origin: text,
  tags: z.nullish(texts),
  verified_at: text,
  anchor: z.nullish(z.strictObject({ path, text: z.string().check(z.trim(), z.minLength(1), z.maxLength(1000)) })),
  owner: text,
  locked: z.nullish(z.boolean()),
  pinned: z.nullish(z.boolean()),
});
