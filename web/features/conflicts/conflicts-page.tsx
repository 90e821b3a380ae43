import type { ReactNode } from 'react';
import type { ConflictSummary } from '#shared/conflicts';
import { useApi } from '../../api/queries';
import { useAddress } from '../../domain/address';
import { AppLink, conflictPath } from '../../domain/links';
import { Loaded, Page, PageHeader } from '../../domain/page';
import { Pages, usePage } from '../../domain/paging';
import { Witnesses } from '../../domain/witnesses';
import { Badge } from '../../ui/badge';
import { Card, Rows } from '../../ui/card';
import { classes } from '../../ui/classes';
import { ToggleGroup, type Choice } from '../../ui/fields';
import { ROW_LINK } from '../../ui/link-styles';
import { Empty } from '../../ui/states';
import { Time } from '../../ui/time';
import { Place } from './place';

const STATUS_CHOICES: Choice[] = [
  ['active', 'Open'],
  ['resolved', 'Resolved'],
];

function ConflictRow({ conflict }: { conflict: ConflictSummary }): ReactNode {
  const { id, title, kind, sides, detected_at, resolution } = conflict;
  return (
    <AppLink
      data-row
      to={conflictPath(id)}
      className={classes(ROW_LINK, 'flex flex-wrap items-center gap-x-4 gap-y-1')}
    >
      <span className="min-w-0 flex-1 basis-64">
        <span className="block font-semibold">{title}</span>
        <span className="text-muted">
          <Place conflict={conflict} />
        </span>
      </span>
      {conflict.status === 'undone' && <Badge>Undone</Badge>}
      {kind === 'git' && <Badge>git merge</Badge>}
      <span className="text-muted wrap-anywhere">
        {sides.map(({ author }) => author).join(' · ')} · <Time at={resolution?.resolved_at ?? detected_at} />
      </span>
    </AppLink>
  );
}

export function ConflictsPage(): ReactNode {
  const [read, change] = useAddress();
  const status = read('status') === 'resolved' ? 'resolved' : 'active';
  const page = usePage();
  const query = useApi(['conflicts', status, page], (api) => api.conflicts.$get({ query: { status, ...page } }));
  return (
    <Page name="Conflicts">
      <PageHeader
        title="Which agent is right?"
        subtitle="Changes that disagree with each other or with a rule, and .ctx files that git could not merge"
      >
        <ToggleGroup
          label="Status"
          choices={STATUS_CHOICES}
          value={status}
          onChange={(next) => change({ status: next, offset: 0 })}
        />
      </PageHeader>
      <Loaded query={query}>
        {({ conflicts, total }) => (
          <Card>
            {total === 0 ? (
              <Empty title={status === 'active' ? 'No open conflicts' : 'None has been resolved yet'}>
                When two changes disagree, neither is written. They wait here for you to choose.
              </Empty>
            ) : (
              <Rows label="Conflicts">
                {conflicts.map((conflict) => (
                  <li key={conflict.id}>
                    <ConflictRow conflict={conflict} />
                  </li>
                ))}
              </Rows>
            )}
            <Pages page={page} total={total} />
          </Card>
        )}
      </Loaded>
      {status === 'active' && <Witnesses isAside />}
    </Page>
  );
}
