import { useQuery, type QueryClient, type UseQueryResult } from '@tanstack/react-query';
import type { ChosenCheckout, RepositoryList } from '#shared/server';
import { clientFor } from './client';
import { useApi } from './queries';

/** The checkout in the address or, for an address without one, the daemon's own. */
export function useCheckout(): UseQueryResult<ChosenCheckout> {
  return useApi(['checkout'], (api) => api.checkout.$get());
}

/** Asked outside any repository, so that a tab whose own has gone still has the others. */
export function useRepositories(): RepositoryList | undefined {
  return useQuery({ queryKey: ['repos'], queryFn: async () => (await clientFor('').repos.$get()).json() }).data;
}

export async function recheckPlace(queries: QueryClient, scope: string): Promise<void> {
  await Promise.all([[scope, 'checkout'], ['repos']].map((queryKey) => queries.invalidateQueries({ queryKey })));
}
