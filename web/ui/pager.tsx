import type { ReactNode } from 'react';
import { Button } from './button';
import { count } from './format';

interface PagerProps {
  offset: number;
  size: number;
  total: number;
  onChange: (offset: number) => void;
}

/** Nothing, when one page holds it all. */
export function Pager({ offset, size, total, onChange }: PagerProps): ReactNode {
  if (total <= size && offset === 0) return null;
  return (
    <div className="flex items-center gap-2 border-t px-4 py-2.5">
      <span className="text-muted mr-auto">
        {count(Math.min(offset + 1, total))}–{count(Math.min(offset + size, total))} of {count(total)}
      </span>
      <Button disabled={offset === 0} onClick={() => onChange(Math.max(0, offset - size))}>
        Previous
      </Button>
      <Button disabled={offset + size >= total} onClick={() => onChange(offset + size)}>
        Next
      </Button>
    </div>
  );
}
