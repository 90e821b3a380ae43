import { useQueryClient, type UseQueryResult } from '@tanstack/react-query';
import { useEffect, type ReactNode } from 'react';
import type { ImportStatus } from '#shared/import';
import { useAction, useApi } from '../api/queries';
import { Button } from '../ui/button';
import { Card, CardBody } from '../ui/card';
import { count, plural } from '../ui/format';
import { Meter } from '../ui/meter';
import { Code } from '../ui/prose';
import { Notice } from '../ui/states';
import { useDraft } from './draft';
import { ErrorNotice } from './page';

const POLL_MS = 500;

function Progress({ status: { done, total } }: { status: ImportStatus }): ReactNode {
  const stop = useAction((api) => api.sessions.import.stop.$post());
  return (
    <Card title="Importing past sessions">
      <CardBody className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <Meter share={done / Math.max(1, total)} colour="bg-action" className="flex-1 basis-40" />
        <output className="text-muted tabular-nums">
          {total === 0 ? 'Looking for transcripts' : `${count(done)} of ${plural(total, 'session')}`}
        </output>
        <Button disabled={stop.isPending} onClick={() => stop.mutate()}>
          Stop
        </Button>
        <ErrorNotice error={stop.error} />
      </CardBody>
    </Card>
  );
}

function Result({ status, onClose }: { status: ImportStatus; onClose: () => void }): ReactNode {
  const { state, error, sessions, tool_calls, skipped } = status;
  return (
    <Card
      title={state === 'finished' ? 'Import finished' : 'Import stopped'}
      note={`${plural(sessions, 'session')} and ${plural(tool_calls, 'tool call')} were added.`}
      actions={<Button onClick={onClose}>Close</Button>}
    >
      <div className="flex flex-col gap-2 px-4 pb-3 empty:pb-1">
        {error && <Notice tone="bad">{error}</Notice>}
        {skipped.length > 0 && (
          <details open={sessions === 0}>
            <summary className="text-muted py-0.5">
              {plural(skipped.length, 'transcript')} could not be read whole
            </summary>
            <ul aria-label="Skipped" className="flex flex-col gap-1 pt-1">
              {skipped.map(({ path, reason }, index) => (
                <li key={index} className="wrap-anywhere">
                  <Code>{path}</Code> <span className="text-muted">{reason}</span>
                </li>
              ))}
            </ul>
          </details>
        )}
      </div>
    </Card>
  );
}

export function useImport(): UseQueryResult<ImportStatus> {
  return useApi(['import'], (api) => api.sessions.import.$get());
}

/** Offers the sessions that lie on this disk, and follows their import. Nothing, once the daemon keeps up by itself. */
export function ImportSessions({ isOffered = true }: { isOffered?: boolean }): ReactNode {
  const queries = useQueryClient();
  const [isWatching, setWatching] = useDraft('import', false);
  const { data: status, refetch } = useImport();
  const isRunning = status?.state === 'running';
  const { data: waiting } = useApi(['import-waiting'], (api) => api.sessions.import.waiting.$get(), {
    enabled: isOffered && status !== undefined && !isRunning,
  });
  const start = useAction(
    (api) => api.sessions.import.$post({ json: {} }),
    () => setWatching(true),
  );
  useEffect(() => {
    if (!isRunning) return undefined;
    const timer = setInterval(() => void refetch({ cancelRefetch: false }), POLL_MS);
    return () => {
      clearInterval(timer);
      void queries.invalidateQueries();
    };
  }, [isRunning, refetch, queries]);

  if (isRunning) return <Progress status={status} />;
  const hosts = waiting?.hosts.filter(({ sessions }) => sessions > 0) ?? [];
  return (
    <>
      {isWatching && status && status.state !== 'idle' && <Result status={status} onClose={() => setWatching(false)} />}
      {isOffered && waiting && waiting.sessions > 0 && !waiting.following && (
        <Card title="See what agents did with your rules">
          <CardBody className="flex flex-wrap items-center gap-x-6 gap-y-2.5">
            <p className="text-muted flex-1 basis-80">
              This machine has transcripts of work in this repository:{' '}
              {hosts.map(({ title, sessions }) => `${count(sessions)} from ${title}`).join(', ')}. They are only read,
              secrets are redacted, and nothing leaves the machine. Later sessions are then imported by themselves.
            </p>
            <Button variant="primary" disabled={start.isPending} onClick={() => start.mutate()}>
              Import {plural(waiting.sessions, 'past session')}
            </Button>
            <ErrorNotice error={start.error} />
          </CardBody>
        </Card>
      )}
    </>
  );
}
