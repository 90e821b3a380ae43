import type { Metrics } from '#shared/usage';

const SHARED_SUMS = `total(served_facts) AS served_facts, total(used_facts) AS used_facts,
  total(cited_facts) AS cited_facts, total(touch_facts) AS touch_facts, total(edit_facts) AS edit_facts,
  total(ran_facts) AS ran_facts, total(served_tokens) AS served_tokens, total(used_tokens) AS used_tokens,
  total(total_tokens - served_tokens) AS protocol_tokens, total(misses) AS misses`;

export const UNTOLD_SUMS = 'total(untold_facts) AS untold_facts, total(untold_tokens) AS untold_tokens';

/** Sums over rows of `receipts`, to select with or without a GROUP BY. */
export const METRIC_SUMS = `${SHARED_SUMS}, count(receipts.id) AS receipts, ${UNTOLD_SUMS},
  total(served_facts > 0) AS filled_receipts, total(used_facts > 0) AS converted_receipts`;

/** All but `UNTOLD_SUMS`, over rows of `receipt_tallies`, which has one for each hour and author. */
export const TALLIED_SUMS = `${SHARED_SUMS}, total(receipts) AS receipts,
  total(filled_receipts) AS filled_receipts, total(converted_receipts) AS converted_receipts`;

type Counted = 'receipts' | 'served_facts' | 'used_facts' | 'cited_facts' | 'touch_facts' | 'edit_facts' | 'ran_facts';
type Derived =
  | 'served_tokens'
  | 'used_tokens'
  | 'untold_facts'
  | 'untold_tokens'
  | 'protocol_tokens'
  | 'misses'
  | 'filled_receipts'
  | 'converted_receipts';
export type MetricSums = Record<Counted | Derived, number>;

function share(part: number, whole: number): number | null {
  return whole > 0 ? part / whole : null;
}

export function toMetrics(sums: Partial<MetricSums> = {}): Metrics {
  const sum = (name: keyof MetricSums): number => sums[name] ?? 0;
  const unused = sum('served_tokens') - sum('used_tokens');
  return {
    receipts: sum('receipts'),
    served_facts: sum('served_facts'),
    used_facts: sum('used_facts'),
    cannot_tell_facts: sum('untold_facts'),
    precision: share(sum('used_facts'), sum('served_facts')),
    cited_facts: sum('cited_facts'),
    touch_facts: sum('touch_facts'),
    edit_facts: sum('edit_facts'),
    ran_facts: sum('ran_facts'),
    estimated_served_tokens: sum('served_tokens'),
    unused_context_tokens: unused,
    cannot_tell_tokens: sum('untold_tokens'),
    protocol_tokens: sum('protocol_tokens'),
    conversion: share(sum('converted_receipts'), sum('filled_receipts')),
    waste: share(Math.max(0, unused - sum('untold_tokens')), sum('served_tokens')),
    misses: sum('misses'),
  };
}
