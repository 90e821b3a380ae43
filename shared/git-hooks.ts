import * as z from 'zod/mini';
import { flag } from './fields';

export const GIT_HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit'] as const;
export const gitHookName = z.enum(GIT_HOOKS, `expected one of ${GIT_HOOKS.join(', ')}`);
export type GitHookName = z.infer<typeof gitHookName>;

export const gitHooksInput = z.object({
  /** Only the hooks that write trailers. */
  context_trailers: z._default(flag, false),
  /** Set existing hooks aside, so that they no longer run. */
  force: z._default(flag, false),
});
export type GitHooksInput = z.infer<typeof gitHooksInput>;

const gitHook = z.object({
  name: gitHookName,
  /** Relative to the repository, or absolute when it is outside. */
  path: z.string(),
  /** `disabled`: it is there, and git will not run it. `outdated`: another version wrote it, or it was edited. */
  status: z.enum(['installed', 'not_installed', 'outdated', 'disabled']),
  /** A hook of the project's own runs with it. */
  chained: z.boolean(),
});
export type GitHook = z.infer<typeof gitHook>;

export const gitHooksReport = z.object({
  hooks: z.array(gitHook),
  merge_driver: z.boolean(),
  /** The ctxkit that the hooks would run. Without one they do nothing. */
  program: z.nullable(z.string()),
  warnings: z.array(z.string()),
});
export type GitHooksReport = z.infer<typeof gitHooksReport>;
