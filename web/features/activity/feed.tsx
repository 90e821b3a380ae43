import type { ReactNode } from 'react';
import type { ActivityFilter } from '#shared/activity';
import { useApi } from '../../api/queries';
import { ConnectAgent } from '../../domain/connect-agent';
import { EventOutcome, EventTitle } from '../../domain/event-text';
import { AppLink, sessionPath } from '../../domain/links';
import { LATEST_ROW, latestBy, NoMatch } from '../../domain/no-match';
import { Loaded } from '../../domain/page';
import { Pages, usePage } from '../../domain/paging';
import { Rows } from '../../ui/card';
import { classes } from '../../ui/classes';
import { ROW_LINK } from '../../ui/link-styles';
import { Empty } from '../../ui/states';
import { Time } from '../../ui/time';

export function Feed({ filter }: { filter: ActivityFilter }): ReactNode {
  const page = usePage();
  const query = useApi(['activity', filter, page], (api) => api.activity.$get({ query: { ...filter, ...page } }), {
    keepPrevious: true,
  });
  const nothing = Object.values(filter).some(Boolean) ? (
    <NoMatch
      isLocal
      title="No event matches"
      query={filter}
      latest={latestBy(
        (api) => api.activity.$get({ query: { ...filter, ...LATEST_ROW } }),
        ({ events }) => events[0]?.created_at,
      )}
      clears={['type']}
    />
  ) : (
    <Empty title="No activity yet">
      Connect an agent, and its prompts and tool calls appear here as they happen.
      <ConnectAgent />
    </Empty>
  );
  return (
    <Loaded query={query}>
      {({ events, total }) =>
        total === 0 ? (
          nothing
        ) : (
          <>
            <Rows label="Events">
              {events.map((event) => (
                <li key={event.id}>
                  <AppLink
                    data-row
                    to={sessionPath(event.session_id, event.id)}
                    className={classes(
                      ROW_LINK,
                      'grid gap-x-5 md:grid-cols-[10.5rem_minmax(0,1fr)] xl:grid-cols-[10.5rem_minmax(0,1fr)_20rem]',
                    )}
                  >
                    <span className="text-muted">
                      <Time isExact at={event.created_at} />
                    </span>
                    <span>
                      <EventTitle event={event} />
                      <EventOutcome event={event} />
                    </span>
                    <span className="text-muted truncate md:max-xl:col-start-2">
                      {[event.agent_id, event.session_title].filter(Boolean).join(' · ')}
                    </span>
                  </AppLink>
                </li>
              ))}
            </Rows>
            <Pages page={page} total={total} />
          </>
        )
      }
    </Loaded>
  );
}
