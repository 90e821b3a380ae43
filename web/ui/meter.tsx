import type { ReactNode } from 'react';
import { classes } from './classes';

/** A share as a bar. It is decoration: put the figure beside it. */
export function Meter({
  share,
  colour = 'bg-good-solid',
  className = 'w-20',
}: {
  share: number;
  colour?: string;
  className?: string;
}): ReactNode {
  return (
    <span
      aria-hidden
      className={classes('bg-line inline-block h-1.5 shrink-0 overflow-hidden rounded-full', className)}
    >
      <span
        className={classes('block h-full rounded-full', colour)}
        style={{ width: `${Math.min(1, share) * 100}%` }}
      />
    </span>
  );
}

export function Legend({ entries }: { entries: { colour: string; label: string }[] }): ReactNode {
  return (
    <ul aria-label="Legend" className="text-muted flex flex-wrap gap-x-3">
      {entries.map(({ colour, label }) => (
        <li key={label} className="flex items-center gap-1.5">
          <span className={classes('size-2.5 rounded-[3px]', colour)} />
          {label}
        </li>
      ))}
    </ul>
  );
}
