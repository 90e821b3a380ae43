import type { ReactNode } from 'react';
import { classes } from './classes';
import { count } from './format';

interface StackedBarsProps {
  label: string;
  /** From the bottom up. */
  series: { label: string; colour: string }[];
  bars: { label: string; values: number[] }[];
}

const MOST_LABELS = 7;

function total(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0);
}

/** The next round, even number, so that the middle line is whole too. */
function axisTop(most: number): number {
  const step = Math.max(2, 10 ** Math.floor(Math.log10(Math.max(1, most))));
  return Math.max(step, Math.ceil(most / step) * step);
}

/** Screen readers get the same figures as a table. */
export function StackedBars({ label, series, bars }: StackedBarsProps): ReactNode {
  const top = axisTop(Math.max(...bars.map(({ values }) => total(values))));
  const every = Math.ceil(bars.length / MOST_LABELS);
  const describe = (values: number[]): string =>
    series.map((entry, index) => `${entry.label}: ${count(values[index] ?? 0)}`).join('\n');
  return (
    <div className="relative">
      <div aria-hidden className="text-muted flex gap-2 pt-2 pb-6 text-xs">
        <div className="-my-2 flex flex-col justify-between text-right">
          {[top, top / 2, 0].map((value) => (
            <span key={value}>{count(value)}</span>
          ))}
        </div>
        <div className="relative flex h-40 min-w-0 flex-1 border-y">
          <div className="absolute inset-x-0 top-1/2 border-t" />
          {bars.map((bar, position) => (
            <div
              key={position}
              title={`${bar.label}\n${describe(bar.values)}`}
              className="hover:bg-hover/70 relative flex min-w-0 flex-1 items-end justify-center"
            >
              <div
                className="flex w-3/5 max-w-10 flex-col-reverse overflow-hidden rounded-t-[3px]"
                style={{ height: `${(100 * total(bar.values)) / top}%` }}
              >
                {series.map(({ colour }, index) => (
                  <div key={colour} className={colour} style={{ flexGrow: bar.values[index] }} />
                ))}
              </div>
              {(bars.length - 1 - position) % every === 0 && (
                <span
                  className={classes(
                    'absolute top-full mt-1.5 whitespace-nowrap',
                    (bars.length - 1 - position) % (every * 2) !== 0 && 'max-sm:hidden',
                  )}
                >
                  {bar.label}
                </span>
              )}
            </div>
          ))}
        </div>
      </div>
      <div className="sr-only">
        <table aria-label={label}>
          <tbody>
            {bars.map((bar, position) => (
              <tr key={position}>
                <th scope="row">{bar.label}</th>
                <td>{describe(bar.values)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}
