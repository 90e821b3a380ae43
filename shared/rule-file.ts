import * as z from 'zod/mini';
import { entryFields } from './ctx';
import { path } from './fields';
import { LIMITS } from './limits';
import { operation } from './proposals';
import { CTX_SECTIONS } from './vocabulary';

const fileSection = z.object({
  title: z.string(),
  /** With the titles above it, joined by " › ", as an operation names it. */
  heading: z.string(),
  depth: z.number(),
  line: z.number(),
  /** It includes its subsections. */
  end_line: z.number(),
});
export type FileSection = z.infer<typeof fileSection>;

export const ruleFileQuery = z.object({ source: path });

/** GET /rules/file */
export const ruleFile = z.object({
  source: z.string(),
  /** `other` is a file that ctxkit reads and does not write, such as a planning document. */
  kind: z.enum(['ctx', 'markdown', 'other']),
  sections: z.array(fileSection),
  /** Of a `.ctx`. */
  entries: z.array(
    z.object({
      id: z.string(),
      key: z.string(),
      entry_id: z.string(),
      section: z.enum(CTX_SECTIONS),
      fields: entryFields,
    }),
  ),
  /** Other hosts' files that say much the same. `diff` leads from this file to that one. */
  copies: z.array(z.object({ path: z.string(), differing_lines: z.number(), diff: z.string() })),
});
export type RuleFileOutline = z.infer<typeof ruleFile>;

/** POST /rules/move-entries. `to` is a `.ctx` or its folder. */
export const entryMoveInput = z.object({
  keys: z.array(z.string().check(z.maxLength(5000))).check(z.minLength(1), z.maxLength(LIMITS.proposalOperations)),
  to: path,
});
export type EntryMoveInput = z.infer<typeof entryMoveInput>;

/** What to propose, in this order. */
export const entryMove = z.object({
  proposals: z.array(z.object({ ctx_path: z.string(), operations: z.array(operation) })),
});
export type EntryMove = z.infer<typeof entryMove>;
