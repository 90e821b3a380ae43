import type { ReactNode } from 'react';
import type { PeriodQuery } from '#shared/rules';
import { Button } from '../ui/button';
import type { Choice } from '../ui/fields';
import { Notice } from '../ui/states';
import { useAddress } from './address';
import { AgentFilter, SelectFilter } from './filters';
import { PersonFilter } from './team';

const PERIODS: Choice[] = [
  ['', 'All time'],
  ['1', 'Last 24 hours'],
  ['7', 'Last 7 days'],
  ['14', 'Last 14 days'],
  ['30', 'Last 30 days'],
  ['90', 'Last 90 days'],
];

/** The period, the agent and the person in the address, as the API takes them. */
export function usePeriod(): PeriodQuery {
  const [read] = useAddress();
  const days = PERIODS.find(([value]) => value === read('days'))?.[0];
  return { since: days || undefined, agent: read('agent') || undefined, person: read('person') || undefined };
}

/** Adds them to a path, so that the page behind a figure counts the same sessions. */
export function useInPeriod(): (path: string) => string {
  const { since, agent, person } = usePeriod();
  const kept = new URLSearchParams({
    ...(since && { days: since }),
    ...(agent && { agent }),
    ...(person && { person }),
  }).toString();
  return (path) => (kept === '' ? path : `${path}${path.includes('?') ? '&' : '?'}${kept}`);
}

export function PeriodFilters({ agents }: { agents: string[] }): ReactNode {
  const { agent } = usePeriod();
  return (
    <>
      <PersonFilter />
      <AgentFilter name="agent" agents={agent && !agents.includes(agent) ? [...agents, agent] : agents} />
      <SelectFilter label="Period" name="days" choices={PERIODS} />
    </>
  );
}

/** Says so when the filters leave no session, and offers to lift them. */
export function EmptyPeriod({ sessions }: { sessions: number }): ReactNode {
  const [, change] = useAddress();
  const { since, agent, person } = usePeriod();
  if (sessions > 0 || !(since ?? agent ?? person)) return null;
  return (
    <Notice tone="warn">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
        No session matches this period{person ? ', agent and person' : ' and agent'}.
        <Button className="text-ink" onClick={() => change({ days: '', agent: '', person: '' })}>
          Show all sessions
        </Button>
      </div>
    </Notice>
  );
}
