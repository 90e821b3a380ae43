import { afterEach, expect, test, vi } from 'vitest';
import { timeAgo } from '../ui/format';
import { boundsOf, daysFrom } from './dates';

function live(zone: string, now: string) {
  vi.stubEnv('TZ', zone);
  vi.useFakeTimers({ now: new Date(now) });
}

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

test.each([
  ['Asia/Kolkata', '1', '', { since: '2026-03-09T18:30:00.000Z' }],
  ['America/Los_Angeles', '7', '', { since: '2026-03-03T08:00:00.000Z' }],
  // The clocks go forward on that day.
  ['America/Los_Angeles', '', '2026-03-08', { since: '2026-03-08T08:00:00.000Z', until: '2026-03-09T06:59:59.999Z' }],
  ['UTC', '7', '2026-02-03..2026-02-01', { since: '2026-02-01T00:00:00.000Z', until: '2026-02-03T23:59:59.999Z' }],
  ['UTC', 'many', '2026-02-30', {}],
])('in %s, days=%s and dates=%s are whole local days', (zone, days, dates, bounds) => {
  live(zone, '2026-03-10T02:00:00Z');
  expect(boundsOf(daysFrom(days, dates))).toEqual(bounds);
});

test('"yesterday" is the day before on the viewer’s calendar', () => {
  live('Asia/Tokyo', '2026-03-10T01:00:00+09:00');
  expect(['2026-03-09T00:30+09:00', '2026-03-08T23:30+09:00'].map(timeAgo)).toEqual(['yesterday', '2 days ago']);
});
