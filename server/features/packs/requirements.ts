import { covers } from '#memory/fact';
import { SPECKIT_LIMITS } from '#shared/limits/speckit';
import type { Omission } from './exclusions';
import type { Query } from './ranking/query';
import { byPriority, coversFolder, type Ranked } from './ranking/ranked';

// A spec's requirements all have their feature's scope, so a file that five features touch is under dozens of them.

function competes({ fact, matched, reasons, isUnscored }: Ranked): boolean {
  const namesFeature = matched.tags?.some((tag) => fact.scopeTags.includes(tag));
  return fact.isRequirement === true && !namesFeature && !reasons.includes('PINNED') && !isUnscored;
}

function byWords(a: Ranked, b: Ranked): number {
  return (b.signals.text ?? 0) - (a.signals.text ?? 0) || byPriority(a, b);
}

/**
 * Requirements are required only when the request names their feature. Others need a stated file or the request's
 * words, and share a part of the budget. Those already sent count too, so that a session is not drip-fed the rest.
 */
export function shareRequirements(
  all: Ranked[],
  { cwd, files }: Query,
  budget: number,
): { eligible: Ranked[]; omitted: Omission[] } {
  const kept = new Map<Ranked, Ranked>();
  const omitted: Omission[] = [];
  let room = budget * SPECKIT_LIMITS.requirementsShare;
  for (const offered of all.filter(competes).sort(byWords)) {
    const { fact } = offered;
    const reasons = offered.reasons.filter((reason) => reason !== 'CONTRACT_REQUIRED');
    const ranked: Ranked = { ...offered, reasons, required: null, governs: false, isBelowFloor: false };
    const isInScope = files.some((path) => covers(fact, path)) || (cwd !== '' && coversFolder(fact, cwd));
    const cost = fact.tokens + fact.framing.label;
    if (!isInScope && !reasons.includes('TEXT_MATCH')) {
      omitted.push({ ranked, reason: 'LOW_SCORE' });
    } else if (cost > room) {
      omitted.push({ ranked, reason: 'BUDGET_EXCEEDED' });
    } else {
      room -= cost;
      kept.set(offered, ranked);
    }
  }
  if (kept.size === 0) return { eligible: all.filter((ranked) => !competes(ranked)), omitted };
  const eligible = all.flatMap((ranked) => (competes(ranked) ? (kept.get(ranked) ?? []) : ranked));
  return { eligible: eligible.sort(byPriority), omitted };
}
