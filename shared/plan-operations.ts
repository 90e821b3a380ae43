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
