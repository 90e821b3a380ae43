import type { ReactNode } from 'react';
import { timeAgo } from './format';

export function Time({ at }: { at: string }): ReactNode {
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()} className="whitespace-nowrap">
      {timeAgo(at)}
    </time>
  );
}
