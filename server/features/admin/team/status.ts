import { peopleWithSessions, teamMembers } from '#memory/ledger/team/members';
import { readSyncState } from '#memory/ledger/team/state';
import type { Workspace } from '#memory/workspace';
import { readMembership } from '#memory/workspace/membership';
import type { TeamStatus } from '#shared/team';
import { shownUrl } from './remote';
import { TEAM_REFS } from './store';

/** As the last sync left it. It contacts nobody. */
export function teamStatusOf({ ledger, repository }: Workspace): TeamStatus {
  const [membership, synced] = [readMembership(repository), readSyncState(ledger)];
  const asMember = membership?.isLeaving ? 'leaving' : 'joined';
  return {
    state: membership ? asMember : synced?.synced_at ? 'reading' : 'alone',
    remote: membership ? shownUrl(membership.url) : (synced?.remote ?? null),
    ref: membership && `${TEAM_REFS}${membership.member}`,
    person: synced?.person ?? null,
    synced_at: synced?.synced_at ?? null,
    error: synced?.error ?? null,
    people: peopleWithSessions(ledger),
    members: teamMembers(ledger).map(({ id, person, shared_at, problem }) => ({ id, person, shared_at, problem })),
    held_back: synced?.held_back ?? [],
  };
}
