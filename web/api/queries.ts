import {
  useMutation,
  useQuery,
  useQueryClient,
  type UseMutationResult,
  type UseQueryResult,
} from '@tanstack/react-query';
import { clientFor, type Client } from './client';
import { useScope } from './scope';

interface Reply<Data> {
  json: () => Promise<Data>;
}

interface QueryOptions {
  enabled?: boolean;
  /** Go on showing the last answer while a filter or a page changes. */
  keepPrevious?: boolean;
  /** The daemon works hard for it, so a working agent's every step does not ask for it again. */
  isCostly?: boolean;
  /** A person decides on it, so an answer from an earlier visit is never shown. */
  isDecidedOn?: boolean;
}

/** Reads from the API in the current repository. `key` must hold everything that `call` depends on. */
export function useApi<Data>(
  key: unknown[],
  call: (api: Client) => Promise<Reply<Data>>,
  options: QueryOptions = {},
): UseQueryResult<Data> {
  const scope = useScope();
  return useQuery<Data>({
    queryKey: [scope, ...key],
    queryFn: async () => (await call(clientFor(scope))).json(),
    enabled: options.enabled,
    ...(options.isDecidedOn && { gcTime: 0 }),
    meta: { isCostly: options.isCostly },
    placeholderData: (previous, query) => (options.keepPrevious && query?.queryKey[0] === scope ? previous : undefined),
  });
}

/** Writes through the API, then refreshes what is on screen. */
export function useAction<Data, Input = void>(
  call: (api: Client, input: Input) => Promise<Reply<Data>>,
  onDone?: (result: Data) => unknown,
): UseMutationResult<Data, Error, Input> {
  const scope = useScope();
  const queries = useQueryClient();
  return useMutation({
    mutationFn: async (input: Input) => (await call(clientFor(scope), input)).json(),
    onSuccess: (result) => void onDone?.(result),
    onSettled: () => queries.invalidateQueries(),
  });
}

/** An action's error, for as long as `input` is what it failed with. Once that is changed, its cause may be gone. */
export function errorWith<Input>(action: { error: Error | null; variables?: Input }, input: Input): Error | null {
  return JSON.stringify(action.variables) === JSON.stringify(input) ? action.error : null;
}
