import type { ReactNode } from 'react';
import type { Metrics } from '#shared/usage';
import { count, percent, plural } from '../ui/format';
import { Stats } from '../ui/stats';

/** Misses are not shared, so a teammate's session shows none. */
export function UsageStats({ metrics, isShared = false }: { metrics: Metrics; isShared?: boolean }): ReactNode {
  return (
    <Stats
      stats={[
        { value: count(metrics.served_facts), label: metrics.served_facts === 1 ? 'fact served' : 'facts served' },
        {
          value: percent(metrics.precision),
          label: 'reported used',
          hint: 'Cited, or borne out by an edit or a command',
        },
        {
          value: count(metrics.unused_context_tokens - metrics.cannot_tell_tokens),
          label: 'tokens with no evidence',
          hint: `Leaves out ${plural(metrics.cannot_tell_tokens, 'token')} of facts that could leave no trace`,
        },
        {
          value: count(metrics.misses),
          label: 'missed',
          hint: 'Facts about an edited file that the agent was never given',
        },
      ].filter(({ label }) => !isShared || label !== 'missed')}
    />
  );
}
