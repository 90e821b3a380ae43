import { useId, type ReactNode } from 'react';
import { classes } from './classes';

interface CardProps {
  title?: string;
  /** Beside the title, in a quieter voice. */
  note?: ReactNode;
  actions?: ReactNode;
  className?: string;
  children: ReactNode;
}

/** Its content reaches its edges, so that rows can. Wrap anything else in `CardBody`. */
export function Card({ title, note, actions, className, children }: CardProps): ReactNode {
  const id = useId();
  return (
    <section
      aria-labelledby={title && id}
      className={classes('bg-card min-w-0 overflow-hidden rounded-xl border', className)}
    >
      {title && (
        <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1.5 px-4 pt-3.5 pb-2.5">
          <h2 id={id} className={classes('min-w-0 font-semibold wrap-anywhere', !note && 'mr-auto')}>
            {title}
          </h2>
          {note && <span className="text-muted mr-auto min-w-0 wrap-anywhere">{note}</span>}
          {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
        </div>
      )}
      {children}
    </section>
  );
}

export function CardBody({ className, children }: { className?: string; children: ReactNode }): ReactNode {
  return <div className={classes('px-4 pb-4 first:pt-4', className)}>{children}</div>;
}

/** A list whose items are divided by lines. */
export function Rows({ label, children }: { label?: string; children: ReactNode }): ReactNode {
  return (
    <ul aria-label={label} className="divide-y not-first:border-t">
      {children}
    </ul>
  );
}

export function Details({ rows }: { rows: [term: string, value: ReactNode][] }): ReactNode {
  return (
    <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-4 gap-y-1.5">
      {rows
        .filter(([, value]) => Boolean(value))
        .map(([term, value]) => (
          <div key={term} className="contents">
            <dt className="text-muted">{term}</dt>
            <dd className="wrap-anywhere">{value}</dd>
          </div>
        ))}
    </dl>
  );
}
