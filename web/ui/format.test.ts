import { expect, test, vi } from 'vitest';
import { percent, plural, timeAgo } from './format';

test('an unknown share is not shown as none', () => {
  expect([null, 0, 0.666].map(percent)).toEqual(['–', '0%', '67%']);
});

test('counts are grouped, and only one is singular', () => {
  expect([0, 1, 1200].map((value) => plural(value, 'fact'))).toEqual(['0 facts', '1 fact', '1,200 facts']);
});

test.each([
  [-5, 'just now'],
  [59, '59 min ago'],
  [60, '1 h ago'],
  [24 * 60, 'yesterday'],
  [29 * 24 * 60, '29 days ago'],
])('%i minutes back reads as "%s"', (minutes, text) => {
  vi.useFakeTimers();
  expect(timeAgo(new Date(Date.now() - minutes * 60_000).toISOString())).toBe(text);
});

test('a small share is not shown as none', () => {
  expect([0, 1 / 220, 0.01].map(percent)).toEqual(['0%', '<1%', '1%']);
});
