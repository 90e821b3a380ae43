import { useEffect, useRef, type ReactNode } from 'react';
import { useParams } from 'react-router';
import type { RuleOutcome } from '#shared/rules';
import type { SessionDetail, SessionEvent } from '#shared/sessions';
import { useApi } from '../../api/queries';
import { useAddress } from '../../domain/address';
import { EventOutcome, EventTitle } from '../../domain/event-text';
import { Loaded, Page, PageHeader } from '../../domain/page';
import { UsageStats } from '../../domain/usage-stats';
import { Badge } from '../../ui/badge';
import { Card, Rows } from '../../ui/card';
import { plural } from '../../ui/format';
import { PICKED_ROW } from '../../ui/link-styles';
import { Pager } from '../../ui/pager';
import { Empty } from '../../ui/states';
import { EventPanel } from './event-panel';
import { useSessionOutcomes } from './session-breaks';
import { SessionFacts } from './session-facts';
import { SharedSession } from './shared-session';
import { Swimlanes } from './swimlanes';

const PAGE_SIZE = 200;

interface EventListProps {
  events: SessionEvent[];
  breaks: RuleOutcome[];
  selected: number;
  onSelect: (event: SessionEvent | undefined) => void;
}

/** The page of events that holds the selected one. */
function EventList({ events, breaks, selected, onSelect }: EventListProps): ReactNode {
  const offset = selected - (selected % PAGE_SIZE);
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // Not scrollIntoView, which would move the page too.
    const [list, row] = [scroller.current, scroller.current?.querySelectorAll('li')[selected % PAGE_SIZE]];
    if (!list || !row) return;
    list.scrollTop = Math.min(
      row.offsetTop,
      Math.max(list.scrollTop, row.offsetTop + row.offsetHeight - list.clientHeight),
    );
    // A break's mark arrives later, and makes its row taller.
  }, [selected, breaks.length]);
  return (
    <Card className="lg:sticky lg:top-15">
      <div ref={scroller} className="relative max-h-72 overflow-y-auto lg:max-h-[max(18rem,100vh-24rem)]">
        <Rows label="Events">
          {events.slice(offset, offset + PAGE_SIZE).map((event, index) => (
            <li key={event.id}>
              <button
                data-row
                type="button"
                aria-current={offset + index === selected}
                onClick={() => onSelect(event)}
                className={PICKED_ROW}
              >
                <EventTitle event={event} />
                <EventOutcome event={event} />
                {breaks
                  .filter(({ event_id }) => event_id === event.id)
                  .map(({ key, source, line }) => (
                    <span key={key} className="text-bad block font-medium wrap-anywhere">
                      Broke {source}:{line}
                    </span>
                  ))}
              </button>
            </li>
          ))}
        </Rows>
      </div>
      <Pager offset={offset} size={PAGE_SIZE} total={events.length} onChange={(next) => onSelect(events[next])} />
    </Card>
  );
}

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
  const select = (next: SessionEvent | undefined): void => change({ event: next?.id ?? '', fact: '' }, true);
  const latestPrompt = events.findLast(
    ({ kind, receipt_id }, index) => index <= selected && kind === 'prompt' && receipt_id,
  );
  const isBreak = ({ id }: SessionEvent): boolean => breaks.some(({ event_id }) => event_id === id);
  const nextBreak = events.slice(selected + 1).find(isBreak) ?? events.find(isBreak);
  const subtitle = (
    <>
      {session.status === 'active' && <Badge tone="good">Active</Badge>}
      {session.imported_at && <Badge>Imported</Badge>} <SessionFacts session={session} />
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
        <UsageStats metrics={session.metrics} />
      </PageHeader>
      {event ? (
        <>
          <Swimlanes events={events} breaks={breaks} selected={selected} onSelect={select} />
          <div className="grid items-start gap-3.5 lg:grid-cols-[18.75rem_minmax(0,1fr)]">
            <EventList events={events} breaks={breaks} selected={selected} onSelect={select} />
            <EventPanel
              event={event}
              outcomes={[...excused, ...breaks].filter(({ event_id }) => event_id === event.id)}
              latestReceipt={latestPrompt?.receipt_id ?? null}
            />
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
  const query = useApi(['session', id], (api) => api.sessions[':id'].$get({ param: { id: encodeURIComponent(id) } }));
  return (
    <Page name={query.data?.title ?? id} parent={{ label: 'Sessions', to: '/sessions' }}>
      <Loaded query={query}>
        {(session) => (session.from_teammate ? <SharedSession session={session} /> : <Workbench session={session} />)}
      </Loaded>
    </Page>
  );
}
