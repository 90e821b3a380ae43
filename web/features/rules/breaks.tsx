import type { UseQueryResult } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { OutcomeKind, OutcomeList, Rule } from '#shared/rules';
import { useApi } from '../../api/queries';
import { BreakRow } from '../../domain/break-row';
import { ExcuseButton } from '../../domain/excuse-button';
import { ErrorNotice } from '../../domain/page';
import { usePeriod } from '../../domain/period';
import { Rows } from '../../ui/card';
import { classes } from '../../ui/classes';
import { count } from '../../ui/format';
import { TEXT_LINK } from '../../ui/link-styles';

const FIRST_SHOWN = 3;
const MORE_SHOWN = 50;

function useOutcomes(key: string, outcome: OutcomeKind, limit: number): UseQueryResult<OutcomeList> {
  const query = { key, outcome, limit, ...usePeriod() };
  return useApi(['outcomes', query], (api) => api.rules.outcomes.$get({ query }), { keepPrevious: true });
}

function More({ total, limit, onMore }: { total: number; limit: number; onMore: (limit: number) => void }): ReactNode {
  return (
    total > limit && (
      <div className="border-t px-4 py-2">
        <button type="button" onClick={() => onMore(limit + MORE_SHOWN)} className={classes(TEXT_LINK, 'min-h-6')}>
          {total > limit + MORE_SHOWN ? `${MORE_SHOWN} more of ${count(total)}` : `All ${count(total)}`}
        </button>
      </div>
    )
  );
}

export function BlockedAttempts({ rule: { key } }: { rule: Rule }): ReactNode {
  const [limit, setLimit] = useState(FIRST_SHOWN);
  const { data, error } = useOutcomes(key, 'blocked', limit);
  return (
    <>
      <ErrorNotice error={error} />
      <Rows label="Blocked attempts">
        {data?.outcomes.map((outcome) => (
          <BreakRow key={outcome.event_id} outcome={outcome} />
        ))}
      </Rows>
      <More total={data?.total ?? 0} limit={limit} onMore={setLimit} />
    </>
  );
}

/** Newest first. One that is marked "not a break" keeps its place, so that the mark is as easily taken back. */
export function Breaks({ rule: { key } }: { rule: Rule }): ReactNode {
  const [limit, setLimit] = useState(FIRST_SHOWN);
  const [broken, excused] = [useOutcomes(key, 'broken', limit), useOutcomes(key, 'excused', limit)];
  const total = (broken.data?.total ?? 0) + (excused.data?.total ?? 0);
  // The two lists arrive apart, and for a moment both can hold an event.
  const byEvent = new Map(
    [excused, broken].flatMap(({ data }) => data?.outcomes ?? []).map((one) => [one.event_id, one]),
  );
  const outcomes = [...byEvent.values()]
    .sort((a, b) => b.at.localeCompare(a.at) || a.event_id.localeCompare(b.event_id))
    .slice(0, limit);
  return (
    <>
      <ErrorNotice error={broken.error ?? excused.error} />
      {outcomes.length > 0 && (
        <Rows label="Breaks">
          {outcomes.map((outcome) => (
            <BreakRow key={outcome.event_id} outcome={outcome}>
              <ExcuseButton outcome={outcome} />
            </BreakRow>
          ))}
        </Rows>
      )}
      <More total={total} limit={limit} onMore={setLimit} />
    </>
  );
}
