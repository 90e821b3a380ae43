import { CtxkitError } from './errors';

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

let clock = (): number => Date.now();

export function now(): string {
  return new Date(clock()).toISOString();
}

/** Milliseconds since this process began. Hooks measure with this, since `performance.now()` takes 2 ms to load. */
export function uptime(): number {
  return process.uptime() * 1000;
}

/** Holds up the whole process. */
export function pause(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** Runs `work` at other times than the present. The demo uses it to have a past. */
export async function withClock(other: () => number, work: () => Promise<unknown>): Promise<void> {
  const original = clock;
  clock = other;
  try {
    await work();
  } finally {
    clock = original;
  }
}

export function daysAgo(days: number): string {
  return new Date(Math.max(0, clock() - days * DAY_MS)).toISOString();
}

/** An ISO time, or a number of days back: `7d`, `-7d` or `7`. */
export function parseSince(text: string): string {
  const days = /^-?(\d{1,5})d?$/.exec(text.trim())?.[1];
  if (days !== undefined) return daysAgo(Number(days));
  const time = /^\d{4}-\d{2}-\d{2}/.test(text) ? Date.parse(text) : Number.NaN;
  if (Number.isNaN(time)) {
    throw new CtxkitError('invalid', `"${text}" is not a time.`, {
      hint: 'Give an ISO time such as 2026-03-01T09:00:00Z, or days back such as 7d.',
    });
  }
  return new Date(time).toISOString();
}

/** The same for the end of a span. A date alone means the whole of that day. */
export function parseUntil(text: string): string {
  const time = parseSince(text);
  return /^\d{4}-\d{2}-\d{2}$/.test(text) ? `${time.slice(0, 10)}T23:59:59.999Z` : time;
}

/** The date on which a time's week begins, in UTC. */
export function mondayOf(time: string): string {
  const day = new Date(time);
  day.setUTCDate(day.getUTCDate() - ((day.getUTCDay() + 6) % 7));
  return day.toISOString().slice(0, 'YYYY-MM-DD'.length);
}

/** Returns a function that gives the Monday of a moment's week, as the calendar of that time zone has it. */
export function mondaysIn(timeZone = 'UTC'): (ms: number) => string {
  let calendar: Intl.DateTimeFormat;
  try {
    calendar = new Intl.DateTimeFormat('en-US', { timeZone });
  } catch {
    throw new CtxkitError('invalid', `"${timeZone}" is not a time zone.`, { hint: 'Give one such as Europe/Berlin.' });
  }
  return (ms) => mondayOf(`${calendar.format(ms)} UTC`);
}
