import { useEffect, useRef, type ReactNode } from 'react';
import type { RuleOutcome } from '#shared/rules';
import type { SessionEvent } from '#shared/sessions';
import { useAddress } from '../../domain/address';
import { EventOutcome, EventTitle, isToolCall } from '../../domain/event-text';
import { Card, Rows } from '../../ui/card';
import { Select, type Choice } from '../../ui/fields';
import { count } from '../../ui/format';
import { PICKED_ROW } from '../../ui/link-styles';
import { Pager } from '../../ui/pager';

const PAGE_SIZE = 200;

function kindsOf(breaks: RuleOutcome[]): { id: string; label: string; has: (event: SessionEvent) => boolean }[] {
  const broken = new Set(breaks.map(({ event_id }) => event_id));
  return [
    { id: 'talk', label: 'Prompts and answers', has: ({ kind }) => kind === 'prompt' || kind === 'turn_end' },
    { id: 'tools', label: 'Tool calls', has: isToolCall },
    { id: 'failed', label: 'Failed', has: ({ failed }) => failed },
    { id: 'served', label: 'Facts served', has: ({ served_facts }) => served_facts > 0 },
    { id: 'evidence', label: 'Evidence', has: ({ evidence_facts }) => evidence_facts > 0 },
    { id: 'missed', label: 'Misses', has: ({ misses }) => misses > 0 },
    { id: 'broken', label: 'Broke a rule', has: ({ id }) => broken.has(id) },
  ];
}

interface EventListProps {
  events: SessionEvent[];
  breaks: RuleOutcome[];
  current: SessionEvent;
  onSelect: (event: SessionEvent | undefined) => void;
}

/** The page of events that holds the selected one. */
export function EventList({ events: all, breaks, current, onSelect }: EventListProps): ReactNode {
  const [read, change] = useAddress();
  const kinds = kindsOf(breaks);
  const only = kinds.find(({ id }) => id === read('only'));
  // One that was picked on the chart is listed, whatever its kind.
  const events = only ? all.filter((event) => only.has(event) || event === current) : all;
  const selected = events.indexOf(current);
  const choices = kinds.flatMap(({ id, label, has }): Choice[] => {
    const amount = all.filter(has).length;
    return amount > 0 || id === only?.id ? [[id, `${label} (${count(amount)})`]] : [];
  });
  const narrow = (id: string): void => {
    const has = kinds.find((kind) => kind.id === id)?.has;
    change({ only: id, event: (!has || has(current) ? current : all.find(has))?.id ?? '' }, true);
  };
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
  }, [selected, only?.id, breaks.length]);
  return (
    <Card className="lg:sticky lg:top-15">
      <div className="border-b p-2">
        <Select
          aria-label="Show"
          className="w-full"
          value={only?.id ?? ''}
          choices={[['', `All events (${count(all.length)})`], ...choices]}
          onChange={({ target }) => narrow(target.value)}
        />
      </div>
      <div ref={scroller} className="relative max-h-72 overflow-y-auto lg:max-h-[max(18rem,100vh-27rem)]">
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
