import type { ReactNode } from 'react';
import type { FactRanking, RankingQuery } from '#shared/facts';
import { FactText } from '../../domain/fact-text';
import { AppLink, factPath } from '../../domain/links';
import { UseMeter } from '../../domain/usage-stats';
import { Badge } from '../../ui/badge';
import { Rows } from '../../ui/card';
import { plural } from '../../ui/format';
import { TEXT_LINK } from '../../ui/link-styles';

export const LISTS: Record<RankingQuery['list'], { label: string; order: string; empty: string }> = {
  served: { label: 'Facts', order: 'The most tokens with no evidence first.', empty: 'No fact was served' },
  used: { label: 'Used', order: 'The most used first.', empty: 'No fact showed that it was used' },
  never_used: {
    label: 'Never used',
    order: 'Each names something that would have shown in the work, and that did not. The costliest first.',
    empty: 'Every fact that could show its use was used',
  },
  missed: {
    label: 'Missed',
    order: 'Facts about a file that an agent edited without them. The most often first.',
    empty: 'No miss was recorded. Imported sessions cannot show any.',
  },
};

export function RankedFacts({ facts, list }: { facts: FactRanking['facts']; list: RankingQuery['list'] }): ReactNode {
  return (
    <>
      <p className="text-muted px-4 py-2.5">
        {LISTS[list].order} Each fact is listed once, however often it was served.
      </p>
      <Rows label="Facts">
        {facts.map(({ usage, is_gone, ...fact }) => (
          <li
            key={fact.key}
            className="grid grid-cols-1 gap-x-6 gap-y-1 px-4 py-2.5 md:grid-cols-[minmax(0,1fr)_15rem]"
          >
            <div>
              <FactText fact={fact} />
              {is_gone && <Badge>No longer in its source</Badge>}
            </div>
            <div className="text-muted">
              {usage.missed > 0 && (
                <AppLink to={`${factPath(fact.key)}?show=missed`} className={TEXT_LINK}>
                  Missed in {plural(usage.missed, 'session')}
                </AppLink>
              )}
              <p className="flex items-center gap-3">
                <UseMeter use={usage} />
              </p>
              {usage.unused_tokens > 0 && <p>{plural(usage.unused_tokens, 'token')} with no evidence</p>}
            </div>
          </li>
        ))}
      </Rows>
    </>
  );
}
