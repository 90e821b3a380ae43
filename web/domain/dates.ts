// Periods are whole days of the viewer's calendar, so that pages which load at different moments cover the same time.

/** Days such as `2026-03-01`, both included. Without a last one, it goes on. */
export interface Days {
  first: string;
  last: string | null;
}

const RANGE = /^([1-9]\d{3}-\d\d-\d\d)(?:\.\.([1-9]\d{3}-\d\d-\d\d))?$/;

/** A time with no zone is read as local, where a date alone would be read as UTC. */
function startOf(day: string): Date {
  return new Date(`${day}T00:00`);
}

export function dayOf(time: Date): string {
  const parts = [time.getFullYear(), time.getMonth() + 1, time.getDate()];
  return parts.map((part) => String(part).padStart(2, '0')).join('-');
}

export function addDays(day: string, count: number): string {
  const time = startOf(day);
  time.setDate(time.getDate() + count);
  return dayOf(time);
}

export function lengthOf({ first, last }: Days): number {
  return Math.round((Date.parse(last ?? dayOf(new Date())) - Date.parse(first)) / 86_400_000) + 1;
}

/** From the address: `days=7`, `dates=2026-03-01` or `dates=2026-03-01..2026-03-09`. Null for all time. */
export function daysFrom(days: string, dates: string): Days | null {
  const [, one, other = one] = RANGE.exec(dates) ?? [];
  if (one && other && [one, other].every((day) => dayOf(startOf(day)) === day))
    return one < other ? { first: one, last: other } : { first: other, last: one };
  return /^[1-9]\d{0,3}$/.test(days) ? { first: addDays(dayOf(new Date()), 1 - Number(days)), last: null } : null;
}

export function toDates(first: string, last: string): string {
  return first === last ? first : `${first}..${last}`;
}

export function boundsOf(days: Days | null): { since?: string; until?: string } {
  if (!days) return {};
  const since = startOf(days.first).toISOString();
  if (days.last === null) return { since };
  const end = startOf(days.last);
  end.setHours(23, 59, 59, 999);
  return { since, until: end.toISOString() };
}

export function nameOfDays(first: string, last: string): string {
  return new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' }).formatRange(startOf(first), startOf(last));
}

export function timeZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone;
}
