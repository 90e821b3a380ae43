import * as z from 'zod/mini';
import { path, textList } from './fields';
import { LIMITS } from './limits';
import { fieldText, proposeInput } from './proposals';

/** What an agent has learnt, in plain sentences. */
export const learnedInput = z.extend(z.pick(proposeInput, { title: true, reason: true, session: true }), {
  learned_facts: z.pipe(
    textList,
    z
      .array(fieldText.check(z.regex(/\S/, 'expected some text')))
      .check(z.minLength(1), z.maxLength(LIMITS.proposalOperations)),
  ),
  evidence_paths: z._default(textList.check(z.maxLength(LIMITS.requestFiles)), []),
  ctx_path: z.optional(path),
  /** The id, key or words of the fact that they correct. */
  replaces: z.optional(fieldText),
  cwd: z.optional(path),
  scope: z._default(z.enum(['cwd', 'repo']), 'cwd'),
});
export type LearnedInput = z.infer<typeof learnedInput>;

/** A call that brings no facts of its own, and asks what drift and the session suggest. */
export const learnedPlace = z.omit(learnedInput, { learned_facts: true });
export type LearnedPlace = z.infer<typeof learnedPlace>;

/** POST /remember: proposes one fact, for `path` or else the `.ctx` or rule file nearest to `files` or the session's work. */
export const rememberInput = z.object({
  text: fieldText,
  path: z.optional(path),
  /** In a rule file. By default, the one that fits best. */
  heading: z.optional(fieldText),
  /** The id, key or words of the fact that it corrects. */
  replaces: z.optional(fieldText),
  files: z._default(textList.check(z.maxLength(LIMITS.requestFiles)), []),
  ...z.pick(proposeInput, { title: true, reason: true, session: true, author: true }).shape,
});
export type RememberInput = z.infer<typeof rememberInput>;
