import { useState, type ReactNode } from 'react';
import type { SyncResult, TeamStatus } from '#shared/team';
import { useAction } from '../../api/queries';
import { AppLink } from '../../domain/links';
import { ErrorNotice, Loaded, Page, PageHeader } from '../../domain/page';
import { useTeam } from '../../domain/team';
import { Button } from '../../ui/button';
import { Card, Rows } from '../../ui/card';
import { Dialog } from '../../ui/dialog';
import { count, plural } from '../../ui/format';
import { TEXT_LINK } from '../../ui/link-styles';
import { Prose } from '../../ui/prose';
import { Empty, Notice } from '../../ui/states';
import { Time } from '../../ui/time';
import { Terms } from './join';

function standingOf({ state, remote }: TeamStatus): string {
  const standings = {
    alone: 'Nothing leaves this machine until you join.',
    reading: `This clone reads ${remote}, and shares nothing.`,
    joined: `This clone shares with ${remote}.`,
    leaving: `This clone shares no more. The next sync removes its data from ${remote}.`,
  };
  return standings[state];
}

function describeSync({ fetched, pushed }: SyncResult): string {
  const taken = fetched === 0 ? 'Nothing new came in.' : `Took in changes from ${plural(fetched, 'clone')}.`;
  return `${taken} ${pushed ? 'Your changes were pushed.' : 'Nothing was pushed.'}`;
}

function Members({ members }: Pick<TeamStatus, 'members'>): ReactNode {
  return (
    <Card title="Other clones" note={count(members.length)}>
      {members.length === 0 ? (
        <Empty title="Nobody else has joined">
          <Prose text="Each teammate runs `ctxkit team join` in their own clone." />
        </Empty>
      ) : (
        <Rows label="Other clones">
          {members.map(({ id, person, shared_at, problem }) => (
            <li key={id} className="flex flex-wrap items-baseline gap-x-3 px-4 py-2.5 wrap-anywhere">
              {person === null ? (
                <span className="font-semibold">Unknown</span>
              ) : (
                <AppLink to={`/sessions?person=${encodeURIComponent(person)}`} className={TEXT_LINK}>
                  {person}
                </AppLink>
              )}
              <span className="text-muted mr-auto font-mono text-xs">{id}</span>
              {shared_at && (
                <span className="text-muted">
                  last shared <Time at={shared_at} />
                </span>
              )}
              {problem && <span className="text-warn w-full">Skipped. {problem}</span>}
            </li>
          ))}
        </Rows>
      )}
    </Card>
  );
}

function HeldBack({ held_back }: Pick<TeamStatus, 'held_back'>): ReactNode {
  if (held_back.length === 0) return null;
  return (
    <Card title="Proposals that did not travel" note={count(held_back.length)}>
      <Rows>
        {held_back.map(({ id, reason }) => (
          <li key={id} className="px-4 py-2.5 wrap-anywhere">
            <span className="font-mono text-xs">{id}</span> <span className="text-muted">{reason}</span>
          </li>
        ))}
      </Rows>
    </Card>
  );
}

interface LeaveProps extends Pick<TeamStatus, 'remote'> {
  onLeave: () => void;
  onClose: () => void;
}

function LeaveDialog({ remote, onLeave, onClose }: LeaveProps): ReactNode {
  return (
    <Dialog label="Leave the team?" onClose={onClose}>
      <div className="flex flex-col gap-2.5 px-4 py-3.5">
        <h2 className="font-semibold">Leave the team?</h2>
        <p className="wrap-anywhere">
          This removes your sessions and waiting proposals from {remote}, and your teammates’ from this clone. Your own
          stay on this machine, and you can join again.
        </p>
      </div>
      <div className="flex justify-end gap-2 border-t px-4 py-3">
        <Button onClick={onClose}>Cancel</Button>
        <Button
          variant="primary"
          onClick={() => {
            onClose();
            onLeave();
          }}
        >
          Leave and remove my data
        </Button>
      </div>
    </Dialog>
  );
}

function Team({ team }: { team: TeamStatus }): ReactNode {
  const { state, synced_at, error } = team;
  const isMember = state === 'joined' || state === 'leaving';
  const sync = useAction((api) => api.team.sync.$post({ json: { read_only: !isMember } }));
  const leave = useAction((api) => api.team.leave.$post(), sync.reset);
  const [isAsking, setAsking] = useState(false);
  const isBusy = sync.isPending || leave.isPending;
  const subtitle = (
    <>
      {standingOf(team)}
      {synced_at && (
        <>
          {' '}
          Last synced <Time at={synced_at} />.
        </>
      )}
    </>
  );
  return (
    <>
      <PageHeader title="One view for the whole team" subtitle={subtitle}>
        {state !== 'alone' && (
          <div className="flex gap-2">
            <Button variant="primary" disabled={isBusy} onClick={() => sync.mutate()}>
              {sync.isPending ? 'Syncing…' : 'Sync now'}
            </Button>
            <Button disabled={isBusy} onClick={() => (isMember ? setAsking(true) : leave.mutate())}>
              {isMember ? 'Leave and remove my data…' : 'Forget what was fetched'}
            </Button>
          </div>
        )}
      </PageHeader>
      {isAsking && <LeaveDialog remote={team.remote} onLeave={() => leave.mutate()} onClose={() => setAsking(false)} />}
      {error === null ? (
        <ErrorNotice error={sync.error ?? leave.error} />
      ) : (
        <Notice tone="bad">
          <Prose text={`The last sync did not finish. ${error}`} />
        </Notice>
      )}
      {state !== 'alone' && error === null && sync.data && (
        <output className="text-muted">{describeSync(sync.data)}</output>
      )}
      {state !== 'alone' && <Members members={team.members} />}
      <HeldBack held_back={team.held_back} />
      <Terms hasJoined={state === 'joined'} />
    </>
  );
}

export function TeamPage(): ReactNode {
  const query = useTeam();
  return (
    <Page name="Team">
      <Loaded query={query}>{(team) => <Team team={team} />}</Loaded>
    </Page>
  );
}
