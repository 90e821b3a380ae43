import type { ReactNode } from 'react';
import type { Overview } from '#shared/overview';
import { useApi } from '../../api/queries';
import { useAddress } from '../../domain/address';
import { AppLink } from '../../domain/links';
import { Loaded, Page, PageHeader } from '../../domain/page';
import { ReceiptRows } from '../../domain/receipt-rows';
import { UsageStats } from '../../domain/usage-stats';
import { Card } from '../../ui/card';
import { plural } from '../../ui/format';
import { TEXT_LINK } from '../../ui/link-styles';
import { Attention } from './attention';
import { FirstSteps } from './first-steps';
import { Leaders } from './leaders';
import { Suggestions } from './suggestions';
import { PERIODS, UseChart } from './use-chart';

const DEFAULT_DAYS = '14';

function describeMemory({ facts, sources, tokens }: Overview['memory']): string {
  return `${plural(facts, 'fact')} in ${plural(sources, 'source')} · ${plural(tokens, 'token')} if all were sent`;
}

export function OverviewPage(): ReactNode {
  const [read, change] = useAddress();
  const days = PERIODS.some(([value]) => value === read('days')) ? read('days') : DEFAULT_DAYS;
  const query = useApi(['overview', days], (api) => api.overview.$get({ query: { days } }), { keepPrevious: true });
  return (
    <Page name="Overview">
      <Loaded query={query}>
        {(overview) =>
          overview.has_activity ? (
            <>
              <PageHeader title="Is memory paying off?" subtitle={describeMemory(overview.memory)}>
                <UsageStats metrics={overview.totals} />
              </PageHeader>
              <Attention overview={overview} />
              <UseChart overview={overview} days={days} onDays={(value) => change({ days: value })} />
              <Suggestions />
              <Leaders overview={overview} />
              <Card
                title="Latest receipts"
                actions={
                  <AppLink to="/receipts" className={TEXT_LINK}>
                    All receipts
                  </AppLink>
                }
              >
                <ReceiptRows receipts={overview.recent} />
              </Card>
            </>
          ) : (
            <>
              <PageHeader title="No agent has been served yet" subtitle={describeMemory(overview.memory)} />
              <Attention overview={overview} />
              <FirstSteps />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
