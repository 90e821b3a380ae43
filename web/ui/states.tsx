import { CircleAlert, TriangleAlert } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { classes } from './classes';

const PATIENCE_MS = 4000;

export function Loading(): ReactNode {
  const [isSlow, setSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(true), PATIENCE_MS);
    return () => clearTimeout(timer);
  }, []);
  return (
    <output aria-label="Loading" className="flex flex-col gap-3">
      {isSlow ? (
        <span className="text-muted min-h-7">
          Still working. The first reading of a large repository can take a minute.
        </span>
      ) : (
        <span className="bg-line h-7 w-72 max-w-full rounded-lg motion-safe:animate-pulse" />
      )}
      <span className="bg-line/50 h-36 rounded-xl motion-safe:animate-pulse" />
      <span className="bg-line/50 h-56 rounded-xl motion-safe:animate-pulse" />
    </output>
  );
}

/** Says why there is nothing, and what to do next. */
export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="mx-auto flex max-w-lg flex-col items-center gap-2 px-4 py-10 text-center text-pretty">
      <p className="font-semibold wrap-anywhere">{title}</p>
      {children && <div className="text-muted flex w-full flex-col items-center gap-3">{children}</div>}
    </div>
  );
}

export function Notice({ tone, children }: { tone: 'warn' | 'bad'; children: ReactNode }): ReactNode {
  const Icon = tone === 'bad' ? CircleAlert : TriangleAlert;
  const colours = tone === 'bad' ? 'bg-bad-soft text-bad' : 'bg-warn-soft text-warn';
  return (
    <div role={tone === 'bad' ? 'alert' : 'note'} className={classes('flex gap-2 rounded-lg px-3 py-2', colours)}>
      <Icon aria-hidden className="mt-0.5 size-4 shrink-0" />
      <div className="min-w-0 wrap-anywhere">{children}</div>
    </div>
  );
}
