import type { ReactNode } from 'react';
import type { Overview } from '#shared/overview';
import { USE_LEVELS } from '../../domain/evidence';
import { Card, CardBody } from '../../ui/card';
import { ToggleGroup, type Choice } from '../../ui/fields';
import { percent, plural } from '../../ui/format';
import { Legend } from '../../ui/meter';
import { StackedBars } from '../../ui/stacked-bars';

export const PERIODS: Choice[] = [
  ['1', '24 hours'],
  ['14', '14 days'],
  ['30', '30 days'],
];

interface UseChartProps {
  overview: Overview;
  days: string;
  onDays: (days: string) => void;
}

function labelOf(start: string, isHourly: boolean): string {
  const format: Intl.DateTimeFormatOptions = isHourly
    ? { hour: '2-digit', minute: '2-digit' }
    : { month: 'short', day: 'numeric', timeZone: 'UTC' };
  return new Date(start).toLocaleString(undefined, format);
}

export function UseChart({ overview: { series, totals }, days, onDays }: UseChartProps): ReactNode {
  const bars = series.map(({ start, served, used, cited }) => ({
    label: labelOf(start, days === '1'),
    values: [cited, used - cited, served - used],
  }));
  const levels = Object.values(USE_LEVELS);
  const note =
    totals.receipts === 0
      ? 'No packs in this period'
      : `${plural(totals.receipts, 'pack')}, ${percent(totals.conversion ?? 0)} with a fact that was used`;
  return (
    <Card
      title="Served versus used"
      note={note}
      actions={<ToggleGroup label="Period" choices={PERIODS} value={days} onChange={onDays} />}
    >
      <CardBody className="flex flex-col gap-2">
        <StackedBars label="Facts served in each period" series={levels} bars={bars} />
        <Legend entries={levels} />
      </CardBody>
    </Card>
  );
}
