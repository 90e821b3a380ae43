import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SessionList } from '#shared/sessions';
import { useApi } from '../../api/queries';
import { useAddress, useTypedText } from '../../domain/address';
import { ConnectAgent } from '../../domain/connect-agent';
import { SearchFilter, SelectFilter, ToggleFilter } from '../../domain/filters';
import { ImportSessions } from '../../domain/import-sessions';
import { AppLink, sessionPath } from '../../domain/links';
import { LATEST_ROW, latestBy, NoMatch } from '../../domain/no-match';
import { Loaded, Page, PageHeader } from '../../domain/page';
import { Pages, usePage } from '../../domain/paging';
import { PeriodFilters, usePeriod } from '../../domain/period';
import { UsageRow } from '../../domain/receipt-rows';
import { useRulesSummary } from '../../domain/rules';
import { TEAM_PATH, useTeam } from '../../domain/team';
import { Badge } from '../../ui/badge';
import { Card, Rows } from '../../ui/card';
import { classes } from '../../ui/classes';
import type { Choice } from '../../ui/fields';
import { count, plural } from '../../ui/format';
import { TEXT_LINK } from '../../ui/link-styles';
import { Empty } from '../../ui/states';
import { Time } from '../../ui/time';
import { SessionFacts } from './session-facts';

const STATUSES = ['active', 'completed'] as const;
const STATUS_CHOICES: Choice[] = [
  ['', 'All'],
  ['active', 'Active'],
  ['completed', 'Completed'],
];

const BREAK_CHOICES: Choice[] = [
  ['', 'With or without breaks'],
  ['true', 'Broke a rule'],
];

function BreakCount({ breaks }: { breaks: number }): ReactNode {
  return (
    <span className={classes('w-20', breaks === 0 && 'max-sm:hidden')}>
      {breaks > 0 && (
        <Badge tone="bad" icon={<X />}>
          {plural(breaks, 'break')}
        </Badge>
      )}
    </span>
  );
}

function SessionRow({ session }: { session: SessionList['sessions'][number] }): ReactNode {
  const title = (
    <>
      {session.status === 'active' && <Badge tone="good">Active</Badge>}{' '}
      {session.from_teammate ? `Shared by ${session.person}` : (session.title ?? 'No prompt yet')}
    </>
  );
  return (
    <UsageRow
      to={sessionPath(session.id)}
      title={title}
      metrics={session.metrics}
      isShare
      mark={<BreakCount breaks={session.breaks} />}
    >
      <Time at={session.started_at} /> · <SessionFacts session={session} />
    </UsageRow>
  );
}

/** Accounts for the Overview's count, which has expired sessions and no lone packs. */
function Counts({ list: { total, lone_packs }, isWhole }: { list: SessionList; isWhole: boolean }): ReactNode {
  const summary = useRulesSummary();
  const sessions = total - lone_packs;
  const expired = isWhole && summary.data && !summary.isFetching ? summary.data.sessions - sessions : 0;
  return [
    plural(sessions, 'session'),
    lone_packs > 0 && `${plural(lone_packs, 'pack')} asked for outside a session`,
    expired > 0 && `${count(expired)} more expired, and still count on the Overview`,
  ]
    .filter(Boolean)
    .join(' · ');
}

export function SessionsPage(): ReactNode {
  const [read] = useAddress();
  const search = useTypedText('text');
  const filters = {
    ...usePeriod(),
    text: search.settled.trim() || undefined,
    broken: read('broken') === 'true' || undefined,
    status: STATUSES.find((status) => status === read('status')),
  };
  const page = usePage();
  const isAlone = useTeam().data?.state === 'alone';
  const query = useApi(['sessions', filters, page], (api) => api.sessions.$get({ query: { ...filters, ...page } }), {
    keepPrevious: true,
  });
  const isFiltered = page.offset > 0 || Object.values(filters).some(Boolean);
  const isBare = query.data?.total === 0 && !query.isPlaceholderData && !search.text && !isFiltered;
  return (
    <Page name="Sessions" filters={<PeriodFilters />}>
      <PageHeader
        title="What was each agent told, and what did it do?"
        subtitle={
          query.data &&
          !isBare && (
            <Counts
              list={query.data}
              isWhole={!query.isFetching && !(filters.text ?? filters.broken ?? filters.status)}
            />
          )
        }
      >
        {isAlone && (
          <AppLink to={TEAM_PATH} className={TEXT_LINK}>
            See your team’s sessions too
          </AppLink>
        )}
      </PageHeader>
      <div hidden={isBare} className="flex flex-wrap gap-2">
        <SearchFilter label="Filter by request or branch" typed={search} />
        <SelectFilter label="Breaks" name="broken" choices={BREAK_CHOICES} />
        <ToggleFilter label="Status" name="status" choices={STATUS_CHOICES} />
      </div>
      <ImportSessions isOffered={isBare} />
      <Loaded query={query}>
        {({ sessions, total }) => (
          <Card>
            {sessions.length > 0 && (
              <Rows label="Sessions">
                {sessions.map((session) => (
                  <SessionRow key={session.id} session={session} />
                ))}
              </Rows>
            )}
            {sessions.length === 0 && isFiltered && (
              <NoMatch
                title="No session matches"
                query={filters}
                latest={latestBy(
                  (api) => api.sessions.$get({ query: { ...filters, ...LATEST_ROW } }),
                  (list) => list.sessions[0]?.last_seen_at,
                )}
                clears={['text', 'broken', 'status']}
              />
            )}
            {sessions.length === 0 && !isFiltered && (
              <Empty title="No sessions yet">
                Connect an agent, and its sessions appear here as it works.
                <ConnectAgent />
              </Empty>
            )}
            <Pages page={page} total={total} />
          </Card>
        )}
      </Loaded>
    </Page>
  );
}
