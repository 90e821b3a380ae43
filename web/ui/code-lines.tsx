import type { ReactNode } from 'react';
import { classes } from './classes';

interface CodeLinesProps {
  lines: string[];
  firstLine: number;
  /** The number of the line to point out. */
  marked?: number;
}

export function CodeLines({ lines, firstLine, marked }: CodeLinesProps): ReactNode {
  return (
    <div className="border-t py-2 font-mono text-xs/5">
      {lines.map((line, index) => (
        <div
          key={index}
          className={classes(
            'flex gap-4 border-l-2 pr-4 pl-2',
            firstLine + index === marked ? 'border-accent bg-accent-soft' : 'border-transparent',
          )}
        >
          <span className="text-muted w-7 shrink-0 text-right select-none">{firstLine + index}</span>
          <span className="min-w-0 wrap-anywhere whitespace-pre-wrap">{line}</span>
        </div>
      ))}
    </div>
  );
}
