import type { ReactNode } from 'react';
import type { Client } from '../api/client';
import { useApi } from '../api/queries';
import { Button } from '../ui/button';
import { Empty } from '../ui/states';
import { useAddress } from './address';
import { NO_PERIOD, ShowLatest, useDays } from './period';
import { useTeam } from './team';

/** Takes the dates out of a query, and asks for its first row only. */
export const LATEST_ROW = { since: undefined, until: undefined, from: undefined, to: undefined, limit: 1, offset: 0 };

type Latest = (api: Client) => Promise<{ json: () => Promise<string | null> }>;

/** `call` asks for the list with `LATEST_ROW`, and `timeIn` reads that row's time. */
export function latestBy<Data>(
  call: (api: Client) => Promise<{ json: () => Promise<Data> }>,
  timeIn: (data: Data) => string | undefined,
): Latest {
  return async (api) => {
    const reply = await call(api);
    return { json: async () => timeIn(await reply.json()) ?? null };
  };
}

interface NoMatchProps {
  title: string;
  /** What the list was asked for. */
  query: object;
  latest: Latest;
  /** The page's own filters in the address. */
  clears?: string[];
  /** Teammates do not share this list's rows. */
  isLocal?: boolean;
}

/** For a list that its filters leave empty. It offers the latest period in which something matches. */
export function NoMatch({ title, query, latest, clears = [], isLocal }: NoMatchProps): ReactNode {
  const [, change] = useAddress();
  const hasDates = useDays() !== null;
  const isInTeam = (useTeam().data?.state ?? 'alone') !== 'alone';
  const { data } = useApi(['latest', title, query], latest, { enabled: hasDates });
  const at = hasDates && data;
  return (
    <Empty title={title}>
      {isLocal && isInTeam && 'Only this machine’s are listed. Teammates’ stay on theirs.'}
      <div className="flex flex-wrap justify-center gap-2">
        {at && <ShowLatest at={at} />}
        <Button
          className="text-ink"
          onClick={() => change({ ...NO_PERIOD, ...Object.fromEntries(clears.map((name) => [name, ''])) })}
        >
          Clear the filters
        </Button>
      </div>
    </Empty>
  );
}
