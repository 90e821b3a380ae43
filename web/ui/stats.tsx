import type { ReactNode } from 'react';

export interface Stat {
  value: ReactNode;
  label: string;
  hint?: string;
}

export function Stats({ stats }: { stats: Stat[] }): ReactNode {
  return (
    <dl className="grid grid-cols-2 gap-x-9 gap-y-3 max-sm:w-full sm:flex sm:flex-wrap">
      {stats.map(({ value, label, hint }) => (
        <div key={label} title={hint} className="relative flex flex-col-reverse justify-end">
          <dt className="text-muted sm:whitespace-nowrap">{label}</dt>
          <dd className="text-[1.375rem] leading-8 font-semibold">{value}</dd>
        </div>
      ))}
    </dl>
  );
}
