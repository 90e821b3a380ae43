import type { ReactNode } from 'react';
import { dateAndTime, isRecent, timeAgo } from './format';

/** In a log, where many rows are of one day, `isExact` gives the time of day too. */
export function Time({ at, isExact }: { at: string; isExact?: boolean }): ReactNode {
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()} className="whitespace-nowrap">
      {isExact && !isRecent(at) ? dateAndTime(at) : timeAgo(at)}
    </time>
  );
}
