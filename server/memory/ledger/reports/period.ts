import { CtxkitError } from '#platform/errors';
import { DAY_MS, parseSince, parseUntil } from '#platform/time';
import type { PeriodQuery } from '#shared/period';

/** It sorts after every time. */
export const NEVER = 'never';

/** A filter that is null lets everything through. */
export interface Period {
  since: string;
  /** The first moment after it, or `NEVER`. */
  before: string;
  agent: string | null;
  person: string | null;
}

export function periodOf({ since, until, agent, person }: PeriodQuery): Period {
  const start = since === undefined ? '' : parseSince(since);
  const after = until === undefined ? NEVER : new Date(Date.parse(parseUntil(until)) + 1).toISOString();
  // A year past 9999 is written with a sign, which would sort first.
  const before = after.startsWith('+') ? NEVER : after;
  if (start >= before) throw new CtxkitError('invalid', `The period ends (${until}) before it starts (${since}).`);
  return { since: start, before, agent: agent ?? null, person: person ?? null };
}

const DAY = 'YYYY-MM-DD'.length;

/**
 * The values that SQL takes. Tallies hold whole UTC days, so they answer from `@day` up to `@end`, and only the edges
 * are read row by row. Where they cannot tell what is asked, all of the period is an edge.
 */
export function valuesOfPeriod(period: Period, isTallied: boolean): Record<string, string | null> {
  const { since, before, agent, person } = period;
  const first = since && new Date(Math.ceil(Date.parse(since) / DAY_MS) * DAY_MS).toISOString().slice(0, DAY);
  const last = before.slice(0, DAY);
  const [day, end] = isTallied && first < last && first >= since.slice(0, DAY) ? [first, last] : [before, before];
  return { since, before, agent, person, day, end };
}

export function inEdges(time: string): string {
  return `((${time} >= @since AND ${time} < @day) OR (${time} >= @end AND ${time} < @before))`;
}
