import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { recheckPlace } from './checkout';
import { ApiError, isGone, OFFLINE, request } from './client';
import { refresherOf } from './refresh';
import { useScope } from './scope';

export type Connection = 'connecting' | 'live' | 'offline' | 'gone';

const RETRY_MS = 1500;

/** Reads the event stream until it ends. EventSource cannot send the token, so this uses fetch. */
async function listen(scope: string, signal: AbortSignal, onChange: () => void): Promise<void> {
  const { body } = await request('/api/v1/live', scope, { signal });
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let pending = '';
  for (let chunk = await reader?.read(); chunk?.done === false; chunk = await reader?.read()) {
    const events = `${pending}${chunk.value}`.split('\n\n');
    pending = events.pop() ?? '';
    if (events.some((event) => event.startsWith('event: change'))) onChange();
  }
}

/** A browser allows six connections to a host, so hidden tabs must not each hold one. */
function useIsVisible(): boolean {
  const [isVisible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const update = (): void => setVisible(!document.hidden);
    document.addEventListener('visibilitychange', update);
    return () => document.removeEventListener('visibilitychange', update);
  }, []);
  return isVisible;
}

/** Refreshes every query when the repository or its ledger changes, and reconnects by itself. */
export function useLiveUpdates(): Connection {
  const [connection, setConnection] = useState<Connection>('connecting');
  const scope = useScope();
  const queries = useQueryClient();
  const isVisible = useIsVisible();

  useEffect(() => {
    const stop = new AbortController();
    const refresh = refresherOf(queries);
    const onChange = (): void => {
      setConnection('live');
      refresh();
    };
    const connect = async (): Promise<void> => {
      while (!stop.signal.aborted) {
        const error: unknown = await listen(scope, stop.signal, onChange).catch((thrown: unknown) => thrown);
        if (stop.signal.aborted) return;
        setConnection(isGone(error) ? 'gone' : 'offline');
        // The daemon is there and refuses. The shell says why.
        if (error instanceof ApiError && error.code !== OFFLINE) void recheckPlace(queries, scope);
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    };
    if (isVisible) void connect();
    return () => stop.abort();
  }, [scope, queries, isVisible]);

  return connection;
}
