// No schema library here, so that hooks and the dashboard can afford these names.

/** What a status means, whatever a tracker calls it. Listed in the order in which work is taken up. */
export const PHASES = ['in_progress', 'open', 'blocked', 'draft', 'closed'] as const;
export type Phase = (typeof PHASES)[number];

/** What the other item is to this one. Only the first two order work. */
export const ROLES = ['prerequisite', 'dependent', 'parent', 'child', 'related'] as const;
export type Role = (typeof ROLES)[number];

/** In the order in which `work since` ranks them. */
export const CHANGE_KINDS = [
  'blocked',
  'blocking',
  'own_claim',
  'handoff',
  'unblocked',
  'claim',
  'reopened',
  'reprioritized',
  'new',
  'comment',
  'closed',
  'deleted',
  'rewritten',
  'updated',
] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

export const PACK_SECTIONS = ['summary', 'focus', 'neighborhood', 'neighbors', 'links', 'deps'] as const;
export const HANDOFF_SECTIONS = ['focus', 'blockers', 'next-actions', 'recent', 'links', 'deps', 'refresh'] as const;
export type WorkSection = (typeof PACK_SECTIONS)[number] | (typeof HANDOFF_SECTIONS)[number];

/** How much of an item a pack holds: one line; also its description and links; or also its criteria and body. */
export const PROJECTIONS = ['identity', 'summary', 'full'] as const;
export type Projection = (typeof PROJECTIONS)[number];
