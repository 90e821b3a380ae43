import type { ReactNode } from 'react';
import type { FactDetail } from '#shared/facts';
import { VIA_HOST } from '#shared/vocabulary';
import { useAddress } from '../../domain/address';
import { EvidenceBadges } from '../../domain/evidence';
import { FACT_CELL, FACT_GRID } from '../../domain/fact-rows';
import { AppLink, playgroundPath, receiptPath, sessionPath } from '../../domain/links';
import { MissCells } from '../../domain/misses';
import { LATEST_ROW, latestBy, NoMatch } from '../../domain/no-match';
import { Pages, type Slice } from '../../domain/paging';
import { isNarrowed, usePeriod } from '../../domain/period';
import { namesOf } from '../../domain/receipt-rows';
import { reasonsInWords } from '../../domain/wording';
import { Card, Rows } from '../../ui/card';
import { classes } from '../../ui/classes';
import { TEXT_LINK } from '../../ui/link-styles';
import { Prose } from '../../ui/prose';
import { Empty } from '../../ui/states';
import { Tabs } from '../../ui/tabs';
import { Time } from '../../ui/time';

const ROW = classes(FACT_GRID, 'hover:bg-hover');

function NotServed({ detail: { fact, current } }: { detail: FactDetail }): ReactNode {
  const period = usePeriod();
  const request = current?.files[0] ? `Change ${current.files[0]}` : fact.content.split(/\s+/, 8).join(' ');
  const param = { key: encodeURIComponent(fact.key) };
  return isNarrowed(period) ? (
    <NoMatch
      isLocal
      title="No delivery matches"
      query={{ ...period, ...param }}
      latest={latestBy(
        (api) => api.facts[':key'].$get({ param, query: { ...period, ...LATEST_ROW } }),
        ({ deliveries }) => deliveries[0]?.served_at,
      )}
    />
  ) : (
    <Empty title="It has never been served">
      <AppLink to={playgroundPath({ request, why: fact.key })} className={TEXT_LINK}>
        See which requests would get it
      </AppLink>
    </Empty>
  );
}

function DeliveryRows({ detail: { deliveries, leaves_trace } }: { detail: FactDetail }): ReactNode {
  return (
    <Rows label="Deliveries">
      {deliveries.map((delivery) => (
        <li key={`${delivery.receipt_id} ${delivery.fact_id}`}>
          <AppLink data-row to={`${receiptPath(delivery.receipt_id)}?fact=${delivery.fact_id}`} className={ROW}>
            <span className={FACT_CELL}>
              <EvidenceBadges use={{ ...delivery, leaves_trace }} />
            </span>
            <span className={delivery.via === VIA_HOST ? 'col-span-2' : FACT_CELL}>
              <span className="line-clamp-2 wrap-anywhere">{namesOf(delivery).name}</span>
              <span className="text-muted line-clamp-1 wrap-anywhere">
                {delivery.author} · <Time at={delivery.served_at} />
                {namesOf(delivery).note}
              </span>
            </span>
            {delivery.via !== VIA_HOST && (
              <span className="text-muted">
                <Prose text={reasonsInWords(delivery)[0] ?? ''} />
              </span>
            )}
          </AppLink>
        </li>
      ))}
    </Rows>
  );
}

function MissRows({ misses }: Pick<FactDetail, 'misses'>): ReactNode {
  return (
    <Rows label="Misses">
      {misses.map((miss) => (
        <li key={`${miss.session} ${miss.at}`}>
          <AppLink data-row to={sessionPath(miss.session, miss.event_id ?? undefined)} className={ROW}>
            <MissCells miss={miss}>
              <span className="line-clamp-2 wrap-anywhere">{miss.session_title ?? miss.session}</span>
              <span className="text-muted">
                <Time at={miss.at} />
              </span>
            </MissCells>
          </AppLink>
        </li>
      ))}
    </Rows>
  );
}

/** The rows behind each of a fact's figures, newest first. */
export function Deliveries({ detail, page }: { detail: FactDetail; page: Slice }): ReactNode {
  const [read, change] = useAddress();
  const { served, used, cannot_tell, missed } = detail.usage;
  const rows = <DeliveryRows detail={detail} />;
  const lists = [
    { id: 'served', label: 'Served', count: served, rows },
    { id: 'used', label: 'Used', count: used, rows },
    { id: 'unused', label: 'No evidence', count: served - used - cannot_tell, rows },
    { id: 'missed', label: 'Missed', count: missed, rows: <MissRows misses={detail.misses} /> },
  ];
  const tabs = lists
    .filter(({ id, count }) => count > 0 || id === 'served' || id === read('show'))
    .map(({ rows: listed, ...tab }) => ({
      ...tab,
      content: (
        <>
          {tab.count > 0 ? listed : served === 0 ? <NotServed detail={detail} /> : <Empty title="There are none" />}
          <Pages page={page} total={tab.count} />
        </>
      ),
    }));
  return (
    <Card title="Deliveries" className="@container">
      <Tabs label="Deliveries" tabs={tabs} selected={read('show')} onSelect={(show) => change({ show, offset: 0 })} />
    </Card>
  );
}
