import * as z from 'zod/mini';
import { flag, name, wholeNumber } from './fields';
import { PLANNING_LIMITS } from './limits/planning';
import { contextReceipt } from './packs';
import { DEFAULT_WINDOW, PLAN_OPERATIONS } from './plan-operations';

/** GSD's own spelling, such as `/gsd:plan-phase`, is taken too. */
const operation = z.pipe(
  z.pipe(
    z.string(),
    z.transform((written) => written.replace(/^\/?gsd[:-]/, '')),
  ),
  z.enum(PLAN_OPERATIONS),
);

const numberOrName = z.pipe(z.union([name, z.number()], 'expected a number or a name'), z.transform(String));

export const planInput = z.object({
  operation: z.optional(operation),
  tier: z.optional(wholeNumber(0, 4)),
  phase: z.optional(numberOrName),
  plan: z.optional(numberOrName),
  task: z._default(z.string().check(z.maxLength(PLANNING_LIMITS.taskCharacters)), ''),
  window: z._default(wholeNumber(1, PLANNING_LIMITS.windowTokens), DEFAULT_WINDOW),
  session: z.optional(name),
  agent: z.optional(name),
  preview: z._default(flag, false),
});
export type PlanInput = z.infer<typeof planInput>;

export const PLAN_INPUT_ALIASES = { session_id: 'session', agent_id: 'agent' };

const planDocument = z.object({ path: z.string(), tokens: z.number(), reason: z.string() });

const loadedDocument = z.extend(planDocument, {
  /** `section` is one part of the file, and `extract` chosen lines of a summary. */
  form: z.enum(['whole', 'section', 'extract']),
  whole_tokens: z.number(),
});
export type LoadedDocument = z.infer<typeof loadedDocument>;

/** `order` is a guess: nothing names a prerequisite, so the phase before is taken. */
export const DEPENDENCY_SOURCES = ['requires', 'affects', 'plan', 'roadmap', 'order'] as const;
export type DependencySource = (typeof DEPENDENCY_SOURCES)[number];

const phaseNode = z.object({
  number: z.string(),
  title: z.string(),
  folder: z.nullable(z.string()),
  plans: z.array(z.string()),
  /** Steps from the current phase, which is 0. Null for a phase that does not feed it. */
  distance: z.nullable(z.number()),
  needs: z.array(z.object({ phase: z.string(), source: z.enum(DEPENDENCY_SOURCES) })),
});
export type PhaseNode = z.infer<typeof phaseNode>;

export const planResult = z.object({
  text: z.string(),
  tier: z.number(),
  operation: z.nullable(z.enum(PLAN_OPERATIONS)),
  phase: z.nullable(z.string()),
  plan: z.nullable(z.string()),
  subsystems: z.array(z.string()),
  loaded: z.array(loadedDocument),
  skipped: z.array(planDocument),
  /** The loaded documents, each with its heading. The next two are counted the same way. */
  loaded_tokens: z.number(),
  /** Every document in the tree. */
  eager_tokens: z.number(),
  /** What tier 4 would load with no limit. */
  full_tier_tokens: z.number(),
  /** All of `text`. */
  total_tokens: z.number(),
  limits: z.object({ window: z.number(), target: z.number(), soft: z.number(), hard: z.number() }),
  /** Where the current phase's direct and distant prerequisites were read from. */
  dependency_sources: z.array(z.enum(DEPENDENCY_SOURCES)),
  phases: z.array(phaseNode),
  warnings: z.array(z.string()),
  context_receipt: z.nullable(contextReceipt),
  context_receipt_error: z.optional(z.string()),
});
export type PlanResult = z.infer<typeof planResult>;
