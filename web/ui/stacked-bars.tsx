import type { ReactNode } from 'react';
import { classes } from './classes';
import { count } from './format';

interface StackedBarsProps {
  label: string;
  /** From the bottom up. */
  series: { label: string; colour: string }[];
  bars: { label: string; values: number[] }[];
  /** Dashed lines. `position` counts bars from the left, and may fall within one. */
  marks: { label: string; position: number }[];
  onPick: (position: number) => void;
  /** Sets the height. */
  className: string;
}

/** So that one or two bars do not become slabs. */
const WIDEST_BAR_REM = 7;

function total(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0);
}

/** Screen readers get the same figures as a table. */
export function StackedBars({ label, series, bars, marks, onPick, className }: StackedBarsProps): ReactNode {
  const top = Math.max(1, ...bars.map(({ values }) => total(values)));
  const describe = (values: number[]): string =>
    series.map((entry, index) => `${entry.label}: ${count(values[index] ?? 0)}`).join('\n');
  const hasRoom = bars.length <= 14;
  return (
    <div className="relative">
      <div
        aria-hidden
        className="text-muted mx-auto text-xs"
        style={{ maxWidth: `${bars.length * WIDEST_BAR_REM}rem` }}
      >
        <div className={classes('relative flex border-b', marks.length > 0 ? 'pt-9' : 'pt-5', className)}>
          {bars.map((bar, position) => (
            <button
              key={position}
              type="button"
              tabIndex={-1}
              aria-label={bar.label}
              onClick={() => onPick(position)}
              title={`${bar.label}\n${describe(bar.values)}`}
              className="hover:bg-hover flex min-w-0 cursor-pointer flex-1 items-end justify-center"
            >
              <div
                className="relative flex w-5/6 flex-col-reverse gap-px"
                style={{ height: `${(100 * total(bar.values)) / top}%` }}
              >
                {series.map(
                  ({ colour }, index) =>
                    Boolean(bar.values[index]) && (
                      <div
                        key={colour}
                        className={classes('min-h-0.5 rounded-xs', colour)}
                        style={{ flexGrow: bar.values[index] }}
                      />
                    ),
                )}
                {(hasRoom || total(bar.values) === top) && total(bar.values) > 0 && (
                  <span className="absolute bottom-full left-1/2 -translate-x-1/2">{count(total(bar.values))}</span>
                )}
              </div>
            </button>
          ))}
          {marks.map((mark, index) => (
            <span
              key={index}
              style={{ left: `${(100 * mark.position) / bars.length}%` }}
              className="border-ink pointer-events-none absolute inset-y-0 border-l border-dashed"
            >
              {index === marks.length - 1 && (
                <span className={classes('absolute px-1', mark.position > bars.length / 2 && 'right-0')}>
                  {mark.label}
                </span>
              )}
            </span>
          ))}
        </div>
        <div className={classes('mt-1 flex', bars.length > 2 ? 'justify-between' : 'justify-around')}>
          <span>{bars[0]?.label}</span>
          {bars.length > 4 && <span>{bars[Math.floor(bars.length / 2)]?.label}</span>}
          {bars.length > 1 && <span>{bars.at(-1)?.label}</span>}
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
