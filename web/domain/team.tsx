import type { UseQueryResult } from '@tanstack/react-query';
import { TriangleAlert, Users } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TeamStatus } from '#shared/team';
import { useApi } from '../api/queries';
import { classes } from '../ui/classes';
import type { Choice } from '../ui/fields';
import { Time } from '../ui/time';
import { useAddress } from './address';
import { SelectFilter } from './filters';
import { AppLink } from './links';

export const TEAM_PATH = '/team';

export function useTeam(): UseQueryResult<TeamStatus> {
  return useApi(['team'], (api) => api.team.$get());
}

/** Words for a figure that rests on this clone's receipts alone, once others count teammates' sessions too. */
export function useOnThisMachine(): string {
  return useTeam().data?.members.length ? ' on this machine' : '';
}

/** Absent while there is only one person to choose. People stand in the order of their names, and are never ranked. */
export function PersonFilter(): ReactNode {
  const [read] = useAddress();
  const [people, chosen] = [useTeam().data?.people ?? [], read('person')];
  if (people.length < 2 && chosen === '') return null;
  const names = chosen === '' || people.includes(chosen) ? people : [...people, chosen];
  const choices = names.map((name): Choice => [name, name]);
  return <SelectFilter label="Person" name="person" choices={[['', 'Everyone'], ...choices]} />;
}

/** How fresh the teammates' part of every page is. */
export function LastSync(): ReactNode {
  const team = useTeam().data;
  if (!team || team.state === 'alone') return null;
  const isTroubled = team.error !== null || team.members.some(({ problem }) => problem !== null);
  const Icon = isTroubled ? TriangleAlert : Users;
  return (
    <AppLink
      to={TEAM_PATH}
      className={classes(
        'flex min-h-6 shrink-0 items-center gap-1.5 text-xs hover:underline',
        isTroubled ? 'text-warn' : 'text-muted',
      )}
    >
      <Icon aria-hidden className="size-3.5" />
      <span className="sr-only">{isTroubled ? 'Team, with a problem. ' : 'Team. '}</span>
      {team.synced_at === null ? (
        'Not synced'
      ) : (
        <span>
          <span className="max-sm:sr-only">Synced </span>
          <Time at={team.synced_at} />
        </span>
      )}
    </AppLink>
  );
}
