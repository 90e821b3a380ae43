import type { ReactNode } from 'react';
import { classes } from './classes';

export interface Stat {
  value: ReactNode;
  label: string;
  hint?: string;
}

export function Stats({ stats }: { stats: Stat[] }): ReactNode {
  return (
    <dl
      className={classes(
        'grid gap-x-4 gap-y-3 max-sm:w-full sm:flex sm:flex-wrap sm:gap-x-9',
        stats.length === 3 ? 'grid-cols-3' : 'grid-cols-2',
      )}
    >
      {stats.map(({ value, label, hint }) => (
        <div key={label} title={hint} className="relative flex flex-col-reverse justify-end">
          <dt className="text-muted sm:whitespace-nowrap">{label}</dt>
          <dd className="text-[1.375rem] leading-8 font-semibold">{value}</dd>
        </div>
      ))}
    </dl>
  );
}
