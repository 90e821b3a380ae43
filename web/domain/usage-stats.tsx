import type { ReactNode } from 'react';
import type { RankingQuery } from '#shared/facts';
import type { Metrics } from '#shared/usage';
import { count, percent, plural } from '../ui/format';
import { Meter } from '../ui/meter';
import { Figures } from './figures';

export interface Use {
  served: number;
  used: number;
  cannot_tell: number;
}

export function usageIn({ served_facts, used_facts, cannot_tell_facts }: Metrics): Use {
  return { served: served_facts, used: used_facts, cannot_tell: cannot_tell_facts };
}

/** Of what could have shown its use. Null when nothing could. */
export function shareUsed({ served, used, cannot_tell }: Use): number | null {
  return served > cannot_tell ? used / (served - cannot_tell) : null;
}

/** A bar, and the same in words. */
export function UseMeter({ use, className, isShare }: { use: Use; className?: string; isShare?: boolean }): ReactNode {
  const { served, used, cannot_tell } = use;
  const share = shareUsed(use);
  const unknown = served === 0 ? 'not served' : 'cannot tell';
  return (
    <>
      <Meter share={share ?? 0} className={className} />
      <span title={cannot_tell > 0 ? `Leaves out ${count(cannot_tell)} that could leave no trace` : undefined}>
        {share === null
          ? unknown
          : isShare
            ? `${percent(share)} used`
            : `used ${count(used)} of ${count(served - cannot_tell)}`}
      </span>
    </>
  );
}

interface UsageStatsProps {
  metrics: Metrics;
  /** Where the facts behind a figure are listed. */
  pathOf?: (list: RankingQuery['list']) => string;
}

export function UsageStats({ metrics, pathOf }: UsageStatsProps): ReactNode {
  const { receipts, served_facts, cannot_tell_facts, unused_context_tokens, cannot_tell_tokens, misses } = metrics;
  const share = shareUsed(usageIn(metrics));
  if (served_facts + misses === 0) return null;
  const hint = 'Facts about a file that the agent edited without them';
  const missed = { value: count(misses), label: 'missed', hint, to: pathOf?.('missed') };
  return (
    <Figures
      figures={[
        {
          value: count(served_facts),
          label: receipts > 1 ? 'deliveries of facts' : served_facts === 1 ? 'fact served' : 'facts served',
          hint: 'A fact counts each time that an agent gets it',
          to: pathOf?.('served'),
        },
        {
          value: percent(share),
          label:
            cannot_tell_facts > 0 ? `used, of ${count(served_facts - cannot_tell_facts)} that could show it` : 'used',
          hint: 'Followed, cited, or borne out by an edit or a command',
          to: pathOf?.('used'),
        },
        {
          value: count(unused_context_tokens - cannot_tell_tokens),
          label: 'tokens with no evidence',
          hint: `Leaves out ${plural(cannot_tell_tokens, 'token')} of facts that could leave no trace`,
          to: pathOf?.('served'),
        },
        // An imported session cannot show a miss, so none is no news.
        ...(misses > 0 ? [missed] : []),
      ]}
    />
  );
}
