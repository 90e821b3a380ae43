import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RankingQuery } from '#shared/facts';
import type { ReceiptFilter } from '#shared/receipts';
import { FACT_RANKINGS } from '#shared/vocabulary';
import { useApi } from '../../api/queries';
import { useAddress, useTypedText } from '../../domain/address';
import { ConnectAgent } from '../../domain/connect-agent';
import { SearchFilter, SelectFilter } from '../../domain/filters';
import { pathWith } from '../../domain/links';
import { LATEST_ROW, latestBy, NoMatch } from '../../domain/no-match';
import { Loaded, Page, PageHeader } from '../../domain/page';
import { Pages, usePage } from '../../domain/paging';
import { PeriodFilters, usePeriod } from '../../domain/period';
import { ReceiptRows } from '../../domain/receipt-rows';
import { useOnThisMachine } from '../../domain/team';
import { UsageStats } from '../../domain/usage-stats';
import { Button } from '../../ui/button';
import { Card } from '../../ui/card';
import type { Choice } from '../../ui/fields';
import { plural } from '../../ui/format';
import { Empty } from '../../ui/states';
import { Tabs } from '../../ui/tabs';
import { LISTS, RankedFacts } from './fact-ranking';

const SHOWS = ['used', 'unused', 'missed'] as const;
const SHOW_CHOICES: Choice[] = [
  ['', 'Any outcome'],
  ['used', 'Something used'],
  ['unused', 'No evidence'],
  ['missed', 'With misses'],
];

const SENDERS = ['host', 'ctxkit'] as const;
const SENDER_CHOICES: Choice[] = [
  ['', 'Loaded or sent'],
  ['host', 'Loaded by the host'],
  ['ctxkit', 'Sent by ctxkit'],
];

const OWN_FILTERS = ['session', 'text', 'show', 'sender'];

function NoReceipts({ filter }: { filter: ReceiptFilter }): ReactNode {
  const { sender, ...others } = filter;
  if (sender === 'host' || Object.values(others).some(Boolean)) {
    return (
      <NoMatch
        isLocal
        title="No receipt matches"
        query={filter}
        latest={latestBy(
          (api) => api.receipts.$get({ query: { ...filter, ...LATEST_ROW } }),
          ({ receipts }) => receipts[0]?.served_at,
        )}
        clears={OWN_FILTERS}
      />
    );
  }
  return (
    <Empty title={sender ? 'ctxkit has sent nothing yet' : 'No receipts yet'}>
      Connect an agent, and each pack that it gets leaves a receipt.
      <ConnectAgent />
    </Empty>
  );
}

export function ReceiptsPage(): ReactNode {
  const [read, change] = useAddress();
  const search = useTypedText('text');
  const [period, session] = [usePeriod(), read('session') || undefined];
  // One session is shown whole, as on its own page.
  const filter: ReceiptFilter = {
    ...(session ? { session } : period),
    text: search.settled.trim() || undefined,
    show: SHOWS.find((value) => value === read('show')),
    sender: SENDERS.find((value) => value === read('sender')),
  };
  const page = usePage();
  const where = useOnThisMachine();
  const list = FACT_RANKINGS.find((name) => name === read('facts'));
  const ofReceipts = { ...filter, ...(list ? { limit: 1 } : page) };
  const ofFacts = { ...filter, ...(list ? { list, ...page } : { limit: 1 }) };
  const receipts = useApi(['receipts', ofReceipts], (api) => api.receipts.$get({ query: ofReceipts }), {
    keepPrevious: true,
  });
  const ranking = useApi(['ranking', ofFacts], (api) => api.usage.facts.$get({ query: ofFacts }), {
    keepPrevious: true,
  });
  const isBare =
    receipts.data?.total === 0 && !receipts.isPlaceholderData && !search.text && !Object.values(filter).some(Boolean);
  const pathOf = (facts: string): string =>
    pathWith('/receipts', { ...Object.fromEntries(OWN_FILTERS.map((name) => [name, read(name)])), facts });
  const factsIn = (name: RankingQuery['list']): ReactNode => (
    <Loaded query={ranking}>
      {({ facts, counts }) => (
        <>
          {counts[name] > 0 ? <RankedFacts facts={facts} list={name} /> : <Empty title={LISTS[name].empty} />}
          <Pages page={page} total={counts[name]} />
        </>
      )}
    </Loaded>
  );

  return (
    <Page name="Receipts" filters={!session && <PeriodFilters />}>
      <PageHeader
        title="Which facts were served, and which used?"
        subtitle={
          receipts.data &&
          !isBare &&
          `${plural(receipts.data.total, 'receipt')}${where}, one for each time that an agent was given facts`
        }
      >
        {receipts.data && <UsageStats metrics={receipts.data.totals} pathOf={pathOf} />}
      </PageHeader>
      <div hidden={isBare} className="flex flex-wrap gap-2">
        <SearchFilter label="Filter by request" typed={search} />
        <SelectFilter label="Sender" name="sender" choices={SENDER_CHOICES} />
        <SelectFilter label="Outcome" name="show" choices={SHOW_CHOICES} />
        {session && (
          <Button
            title="Stop filtering by this session"
            onClick={() => change({ session: '', offset: 0 })}
            className="max-w-full"
          >
            <span className="max-w-96 truncate">Only “{receipts.data?.receipts[0]?.session_title ?? session}”</span>
            <X />
          </Button>
        )}
      </div>
      <Loaded query={receipts}>
        {({ receipts: rows, total }) => (
          <Card>
            {total === 0 ? (
              <NoReceipts filter={filter} />
            ) : (
              <Tabs
                label="List"
                selected={list ?? ''}
                onSelect={(id) => change({ facts: id === 'receipts' ? '' : id, offset: 0 })}
                tabs={[
                  {
                    id: 'receipts',
                    label: 'Receipts',
                    count: total,
                    content: (
                      <>
                        <ReceiptRows receipts={rows} />
                        <Pages page={page} total={total} />
                      </>
                    ),
                  },
                  ...FACT_RANKINGS.map((id) => ({
                    id,
                    label: LISTS[id].label,
                    count: ranking.data?.counts[id],
                    content: factsIn(id),
                  })),
                ]}
              />
            )}
          </Card>
        )}
      </Loaded>
    </Page>
  );
}
