import type { QueryClient, QueryFilters } from '@tanstack/react-query';

/** After a costly refresh, the next waits this many times as long as it took. */
const REST = 4;

async function refresh(queries: QueryClient, filters: QueryFilters): Promise<void> {
  // A request that is under way may have been answered just before the change.
  if (queries.isFetching(filters)) await queries.invalidateQueries(filters, { cancelRefetch: false });
  await queries.invalidateQueries(filters, { cancelRefetch: false });
}

/** What to call at each change. Changes that come while costly queries rest are answered by one refresh afterwards. */
export function refresherOf(queries: QueryClient): () => void {
  let [isBusy, isDue] = [false, false];
  const refreshCostly = async (): Promise<void> => {
    isBusy = true;
    while (isDue) {
      isDue = false;
      const startedAt = Date.now();
      await refresh(queries, { predicate: ({ meta }) => Boolean(meta?.isCostly) });
      await new Promise((resolve) => setTimeout(resolve, REST * (Date.now() - startedAt)));
    }
    isBusy = false;
  };
  return () => {
    void refresh(queries, { predicate: ({ meta }) => !meta?.isCostly });
    isDue = true;
    if (!isBusy) void refreshCostly();
  };
}
