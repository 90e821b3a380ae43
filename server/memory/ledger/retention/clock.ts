import type { Database } from '#platform/sqlite';
import { DAY_MS, HOUR_MS, now } from '#platform/time';
import { readLedgerMeta, writeLedgerMeta } from '../meta';

// A clock that jumped and a person who was away look the same at first: the next reading is far from the last. They
// differ later, since a wrong clock is put right. So ages are counted to the latest reading that has stood for a while.

/** Readings this far apart are different days of use. */
const NEXT_DAY_MS = 20 * HOUR_MS;
/** A leap is believed after this many later days of use close behind it, or twice as many at any distance. */
export const DAYS_TO_BELIEVE = 3;
const CLOSE_BEHIND_MS = 14 * DAY_MS;
/** The clock is read hourly, so a step this short is never a leap. */
const SHORTEST_LEAP_MS = 2 * HOUR_MS;
const MOST_STRETCHES = 20;

/** A time during which the clock was behind, so that rows written in it look older than they are. */
interface Stretch {
  from: number;
  to: number;
}

/** All in milliseconds. */
export interface Clock {
  /** The latest reading, right or wrong. */
  seen: number;
  /** Ages are counted up to this. */
  trusted: number;
  /** One reading for each day of use since a leap that is not believed yet. */
  doubted: number[];
  /** Set from when the clock goes back until it returns to where it `left`. */
  behind: (Stretch & { left: number }) | null;
  corrected: (Stretch & { by: number })[];
}

export function clockReading(): number {
  return Date.parse(now());
}

function startingAt(time: number): Clock {
  return { seen: time, trusted: time, doubted: [], behind: null, corrected: [] };
}

function storedClock(ledger: Database): Clock | undefined {
  return readLedgerMeta<Clock>(ledger, 'retention_clock');
}

/** A ledger that has kept no readings yet shows when it was last used. */
function firstClock(ledger: Database): Clock {
  const newest = `SELECT max(at) FROM
    (SELECT max(last_seen_at) AS at FROM sessions UNION ALL SELECT max(created_at) FROM audit)`;
  return startingAt(Date.parse(ledger.column<string | null>(newest)[0] ?? '') || clockReading());
}

function followBehind({ trusted, behind, corrected }: Clock, time: number): Pick<Clock, 'behind' | 'corrected'> {
  if (!behind) return { corrected, behind: time < trusted - HOUR_MS ? { from: time, to: time, left: trusted } : null };
  const { from, to, left } = behind;
  if (time < left) return { corrected, behind: { from: Math.min(from, time), to: Math.max(to, time), left } };
  return { behind: null, corrected: [...corrected, { from, to, by: time - to }].slice(-MOST_STRETCHES) };
}

function hasStood(reading: number, later: number[]): boolean {
  const close = later.filter((time) => time - reading <= CLOSE_BEHIND_MS);
  return close.length >= DAYS_TO_BELIEVE || later.length >= 2 * DAYS_TO_BELIEVE;
}

function advance(clock: Clock, time: number, leapMs: number): Clock {
  // A reading that the clock has since gone back from was wrong.
  const readings = clock.doubted.filter((reading) => reading <= time);
  if (time - (readings.at(-1) ?? -Infinity) >= NEXT_DAY_MS) readings.push(time);
  let trusted = Math.min(clock.trusted, time);
  for (const [index, reading] of readings.entries()) {
    if (reading - trusted <= leapMs || hasStood(reading, readings.slice(index + 1))) trusted = reading;
  }
  if (time - trusted <= leapMs) trusted = time;
  return { ...followBehind(clock, time), seen: time, trusted, doubted: readings.filter((each) => each > trusted) };
}

function keep(ledger: Database, clock: Clock): Clock {
  writeLedgerMeta(ledger, 'retention_clock', clock);
  return clock;
}

/** Takes a reading. A step of up to `leapMs` is ordinary time passing. Call it in a transaction. */
export function noteClock(ledger: Database, leapMs = 0): Clock {
  const clock = storedClock(ledger) ?? firstClock(ledger);
  return keep(ledger, advance(clock, clockReading(), Math.max(leapMs, SHORTEST_LEAP_MS)));
}

/** The clock of one who says that it is right, and always was. */
export function unquestionedClock(): Clock {
  return startingAt(clockReading());
}

export function believeClock(ledger: Database): Clock {
  return keep(ledger, unquestionedClock());
}

function timeText(time: number): string {
  return `'${new Date(Math.max(0, time)).toISOString()}'`;
}

/** SQL for when a row was really written, given the column that holds the clock's word for it. */
export function trueTime({ corrected }: Clock, column: string): string {
  const cases = corrected.toReversed().map(
    ({ from, to, by }) => `WHEN ${column} BETWEEN ${timeText(from - HOUR_MS)} AND ${timeText(to + HOUR_MS)}
      THEN strftime('%Y-%m-%dT%H:%M:%fZ', ${column}, '+${Math.ceil(by / 1000)} seconds')`,
  );
  return cases.length > 0 ? `CASE ${cases.join(' ')} ELSE ${column} END` : column;
}

/** SQL that is true of a row written before the parameter `@cutoff`. The first half lets an index be used. */
export function isOlder(clock: Clock, column: string): string {
  return `(${column} < @cutoff AND ${trueTime(clock, column)} < @cutoff)`;
}

export function cutoffFor({ trusted }: Clock, days: number): { cutoff: string } {
  return { cutoff: new Date(Math.max(0, trusted - days * DAY_MS)).toISOString() };
}
