import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import type { SessionDetail, SessionEvent } from '#shared/sessions';
import { useApi } from '../../api/queries';
import { useAddress } from '../../domain/address';
import { pathWith } from '../../domain/links';
import { Loaded, Page, PageHeader } from '../../domain/page';
import { UsageStats } from '../../domain/usage-stats';
import { Badge } from '../../ui/badge';
import { Card } from '../../ui/card';
import { dateAndTime, plural } from '../../ui/format';
import { Empty } from '../../ui/states';
import { EventList } from './event-list';
import { EventPanel } from './event-panel';
import { useSessionOutcomes } from './session-breaks';
import { SessionFacts } from './session-facts';
import { SharedSession } from './shared-session';
import { Swimlanes } from './swimlanes';

function Workbench({ session }: { session: SessionDetail }): ReactNode {
  const [read, change] = useAddress();
  const { events } = session;
  const [breaks, excused] = [useSessionOutcomes(session.id, 'broken'), useSessionOutcomes(session.id, 'excused')];
  const asked = events.findIndex(({ id }) => id === read('event'));
  const selected =
    asked === -1
      ? Math.max(
          0,
          events.findIndex(({ kind }) => kind === 'prompt'),
        )
      : asked;
  const event = events[selected];
  const select = (next: SessionEvent | undefined): void => change({ event: next?.id ?? '', fact: '', tab: '' }, true);
  const isBreak = ({ id }: SessionEvent): boolean => breaks.some(({ event_id }) => event_id === id);
  const nextBreak = events.slice(selected + 1).find(isBreak) ?? events.find(isBreak);
  const subtitle = (
    <>
      {session.status === 'active' && <Badge tone="good">Active</Badge>}
      {session.imported_at && <Badge>Imported</Badge>} {dateAndTime(session.started_at)} ·{' '}
      <SessionFacts session={session} />
      {breaks.length > 0 && (
        <>
          {' '}
          ·{' '}
          <button
            type="button"
            title="Go to the next one"
            onClick={() => select(nextBreak)}
            className="text-bad underline underline-offset-2"
          >
            {plural(breaks.length, 'break')}
          </button>
        </>
      )}
    </>
  );
  return (
    <>
      <PageHeader title={session.title ?? 'No prompt yet'} subtitle={subtitle}>
        <UsageStats
          metrics={session.metrics}
          pathOf={(facts) => pathWith('/receipts', { session: session.id, facts })}
        />
      </PageHeader>
      {event ? (
        <>
          <Swimlanes events={events} breaks={breaks} selected={selected} onSelect={select} />
          <div className="grid items-start gap-3.5 lg:grid-cols-[minmax(0,1fr)_minmax(0,2fr)] xl:grid-cols-[26rem_minmax(0,1fr)]">
            <EventList events={events} breaks={breaks} current={event} onSelect={select} />
            <EventPanel session={session.id} id={event.id} outcomes={[...excused, ...breaks]} />
          </div>
        </>
      ) : (
        <Card>
          <Empty title="Nothing has happened yet">Prompts and tool calls appear here as the agent works.</Empty>
        </Card>
      )}
    </>
  );
}

export function SessionPage(): ReactNode {
  const { id = '' } = useParams();
  const query = useApi(['session', id], (api) =>
    api.sessions[':id'].$get({ param: { id: encodeURIComponent(id) }, query: { payloads: false } }),
  );
  return (
    <Page name={query.data?.title ?? id} parent={{ label: 'Sessions', to: '/sessions' }}>
      <Loaded query={query}>
        {(session) => (session.from_teammate ? <SharedSession session={session} /> : <Workbench session={session} />)}
      </Loaded>
    </Page>
  );
}
