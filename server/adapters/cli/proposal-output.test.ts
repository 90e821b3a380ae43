import { expect, test } from 'vitest';
import { shortTime } from './proposal-output';

test.each(['2026-03-01T12:03:24.620Z', '2026-03-01T17:33:24+05:30'])('%s is shown in UTC', (time) => {
  expect(shortTime(time)).toBe('2026-03-01T12:03Z');
});
