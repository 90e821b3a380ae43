import type { ReactNode } from 'react';
import { Stats } from '../ui/stats';
import { AppLink } from './links';

export interface Figure {
  value: string;
  label: string;
  hint?: string;
  /** The page with the rows behind it. */
  to?: string;
}

export function Figures({ figures }: { figures: Figure[] }): ReactNode {
  const stats = figures.map(({ value, label, hint, to }) => ({
    label,
    hint,
    value: to ? (
      <AppLink
        to={to}
        preventScrollReset
        aria-label={`${value} ${label}`}
        className="hover:text-accent decoration-muted/50 underline decoration-dotted decoration-1 underline-offset-4 after:absolute after:inset-0"
      >
        {value}
      </AppLink>
    ) : (
      value
    ),
  }));
  return <Stats stats={stats} />;
}
