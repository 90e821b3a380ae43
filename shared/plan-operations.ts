// No schema library here, so that any bundle can afford these.

export const PLAN_OPERATIONS = [
  'progress',
  'create-roadmap',
  'discuss-phase',
  'plan-phase',
  'execute-plan',
  'execute-phase',
  'complete-milestone',
  'debug',
] as const;
export type PlanOperation = (typeof PLAN_OPERATIONS)[number];

export const DEFAULT_OPERATION: PlanOperation = 'execute-plan';
export const DEFAULT_WINDOW = 200_000;
export const TIER_NAMES = ['Position', 'Planning', 'Execution', 'Brownfield', 'Full'] as const;

/** Rounded down, so that a saving is never overstated and 100 means that nothing was loaded. */
export function percentSaved(loaded: number, everything: number): number {
  return everything === 0 ? 0 : Math.floor((100 * (everything - loaded)) / everything);
}
