import { QueryClient, QueryObserver } from '@tanstack/react-query';
import { afterEach, expect, test, vi } from 'vitest';
import { refresherOf } from './refresh';

afterEach(() => vi.useRealTimers());

test('a costly query rests while changes keep coming, and still ends with the last of them', async () => {
  vi.useFakeTimers();
  const queries = new QueryClient();
  const seen = { cheap: [], costly: [] };
  let change = 0;
  for (const [name, ms] of Object.entries({ cheap: 1, costly: 1000 })) {
    const queryFn = () => new Promise((resolve) => setTimeout(resolve, ms, seen[name].push(change)));
    new QueryObserver(queries, { queryKey: [name], queryFn, meta: { isCostly: name === 'costly' } }).subscribe(
      () => {},
    );
  }
  const refresh = refresherOf(queries);
  await vi.advanceTimersByTimeAsync(2000);
  while (change < 7) {
    change++;
    refresh();
    await vi.advanceTimersByTimeAsync(500);
  }
  await vi.advanceTimersByTimeAsync(20_000);
  expect(seen).toEqual({ cheap: [0, 1, 2, 3, 4, 5, 6, 7], costly: [0, 1, 7] });
});
