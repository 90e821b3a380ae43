import type { ReactNode } from 'react';
import type { RuleDetail, Weeks } from '#shared/rules';
import { StackedBars } from '../ui/stacked-bars';
import { useAddress } from './address';
import { addDays, dayOf, toDates } from './dates';
import { useDays } from './period';
import { STATUSES } from './rules';

const WEEK_MS = 7 * 24 * 3_600_000;

interface WeeksChartProps {
  weeks: Weeks;
  rewordings?: RuleDetail['rewordings'];
  className: string;
}

export function WeeksChart({ weeks, rewordings = [], className }: WeeksChartProps): ReactNode {
  const [, change] = useAddress();
  const days = useDays();
  // A bar at the edge of the period counts only part of its week.
  const showWeek = (position: number): void => {
    const monday = weeks[position]?.start ?? '';
    const sunday = addDays(monday, 6);
    const [first, last] = [
      days && days.first > monday ? days.first : monday,
      days?.last && days.last < sunday ? days.last : sunday,
    ];
    change({ dates: toDates(first, last), days: '', offset: 0 });
  };
  const bars = weeks.map(({ start, followed, broken }) => ({
    label: new Date(start).toLocaleDateString(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' }),
    values: [followed, broken],
  }));
  const start = Date.parse(weeks[0]?.start ?? '');
  const marks = rewordings
    .map(({ at }) => ({
      label: 'reworded',
      position: Math.min(weeks.length, (Date.parse(dayOf(new Date(at))) - start) / WEEK_MS),
    }))
    .filter(({ position }) => position >= 0);
  return (
    <StackedBars
      label="Followed and broken, by week"
      series={[STATUSES.followed, STATUSES.broken]}
      bars={bars}
      marks={marks}
      onPick={showWeek}
      className={className}
    />
  );
}
