import type { UseQueryResult } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { PeriodQuery } from '#shared/period';
import type { RulesSummary } from '#shared/rules';
import { useApi } from '../api/queries';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Field, Input, Select, type Choice } from '../ui/fields';
import { Notice } from '../ui/states';
import { useAddress } from './address';
import { addDays, boundsOf, dayOf, daysFrom, lengthOf, nameOfDays, timeZone, toDates, type Days } from './dates';
import { SelectFilter } from './filters';
import { PersonFilter } from './team';

/** Changes the address to cover all time, every agent and everyone. */
export const NO_PERIOD = { days: '', dates: '', agent: '', person: '', offset: 0 };

export function useDays(): Days | null {
  const [read] = useAddress();
  return daysFrom(read('days'), read('dates'));
}

/** The period, the agent and the person in the address, as the API takes them. */
export function usePeriod(): PeriodQuery {
  const [read] = useAddress();
  return { ...boundsOf(useDays()), agent: read('agent') || undefined, person: read('person') || undefined };
}

export function isNarrowed({ since, agent, person }: PeriodQuery): boolean {
  return (since ?? agent ?? person) !== undefined;
}

export function useSummary(period: PeriodQuery): UseQueryResult<RulesSummary> {
  const query = { ...period, time_zone: timeZone() };
  return useApi(['rules-summary', query], (api) => api.rules.summary.$get({ query }), { keepPrevious: true });
}

function DatesDialog({ days, onClose }: { days: Days | null; onClose: () => void }): ReactNode {
  const [, change] = useAddress();
  const [first, setFirst] = useState(days?.first ?? '');
  const [last, setLast] = useState(days?.last ?? '');
  const field = (label: string, value: string, set: (value: string) => void): ReactNode => (
    <Field label={label}>
      {(id) => (
        <Input
          id={id}
          type="date"
          min="1970-01-01"
          max="9999-12-30"
          required={label === 'From'}
          value={value}
          onChange={({ target }) => set(target.value)}
        />
      )}
    </Field>
  );
  return (
    <Dialog label="Choose dates" onClose={onClose}>
      <form
        className="flex flex-wrap items-end gap-3 p-4"
        onSubmit={(event) => {
          event.preventDefault();
          change({ dates: toDates(first, last || first), days: '', offset: 0 });
          onClose();
        }}
      >
        <p className="text-muted w-full">For one day, leave “To” empty. Days are those of {timeZone()}.</p>
        {field('From', first, setFirst)}
        {field('To', last, setLast)}
        <Button className="ml-auto" onClick={onClose}>
          Cancel
        </Button>
        <Button type="submit" variant="primary">
          Show
        </Button>
      </form>
    </Dialog>
  );
}

const RECENT_DAYS = [1, 7, 14, 30, 90];

export function DatesFilter(): ReactNode {
  const [, change] = useAddress();
  const [isChoosing, setChoosing] = useState(false);
  const days = useDays();
  const recent = [...new Set([...RECENT_DAYS, ...(days?.last === null ? [lengthOf(days)] : [])])];
  const choices: Choice[] = [
    ['', 'All time'],
    ...recent.map((count): Choice => [String(count), count === 1 ? 'Today' : `Last ${count} days`]),
    ...(days?.last ? [['chosen', nameOfDays(days.first, days.last)] satisfies Choice] : []),
    ['choose', 'Choose dates…'],
  ];
  return (
    <>
      <Select
        aria-label="Period"
        value={days === null ? '' : days.last ? 'chosen' : String(lengthOf(days))}
        choices={choices}
        onChange={({ target: { value } }) =>
          value === 'choose' ? setChoosing(true) : change({ days: value, dates: '', offset: 0 })
        }
      />
      {isChoosing && <DatesDialog days={days} onClose={() => setChoosing(false)} />}
    </>
  );
}

/** Absent until there is a session to filter. */
export function PeriodFilters(): ReactNode {
  const period = usePeriod();
  const summary = useSummary(period).data;
  const hasSessions = useApi(['sessions', 'any'], (api) => api.sessions.$get({ query: { limit: 1 } }), {
    enabled: summary?.agents.length === 0,
  }).data?.total;
  const agents = [...new Set([...(summary?.agents ?? []), ...(period.agent ? [period.agent] : [])])];
  if (agents.length === 0 && !hasSessions && !isNarrowed(period)) return null;
  return (
    <>
      <PersonFilter />
      <SelectFilter
        label="Agent"
        name="agent"
        choices={[['', 'All agents'], ...agents.map((name): Choice => [name, name])]}
      />
      <DatesFilter />
    </>
  );
}

/** Moves the period, at its present length, to end on the day of `at`. */
export function ShowLatest({ at }: { at: string }): ReactNode {
  const [, change] = useAddress();
  const days = useDays();
  const last = dayOf(new Date(at));
  const first = addDays(last, 1 - (days ? lengthOf(days) : 1));
  return (
    <Button className="text-ink" onClick={() => change({ dates: toDates(first, last), days: '', offset: 0 })}>
      Show the latest: {nameOfDays(first, last)}
    </Button>
  );
}

function NoSessions({ agent, person }: PeriodQuery): ReactNode {
  const [, change] = useAddress();
  const latest = useSummary({ agent, person }).data?.last_at;
  const whose = [person, agent].filter(Boolean).join(' with ');
  return (
    <Notice tone="warn">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
        There is no session {whose && `of ${whose} `}in this period.
        {latest && <ShowLatest at={latest} />}
        <Button className="text-ink" onClick={() => change(NO_PERIOD)}>
          Show all sessions
        </Button>
      </div>
    </Notice>
  );
}

/** Says so when the filters leave no session, and offers the latest period that has one. */
export function EmptyPeriod({ sessions }: { sessions: number }): ReactNode {
  const period = usePeriod();
  return sessions === 0 && isNarrowed(period) && <NoSessions {...period} />;
}
