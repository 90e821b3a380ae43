import type { ReactNode } from 'react';
import { EVENT_KINDS } from '#shared/vocabulary';
import { useApi } from '../../api/queries';
import { useAddress } from '../../domain/address';
import { EVENT_NAMES } from '../../domain/event-text';
import { Figures } from '../../domain/figures';
import { SelectFilter } from '../../domain/filters';
import { AppLink } from '../../domain/links';
import { Page, PageHeader } from '../../domain/page';
import { DatesFilter, PeriodFilters, usePeriod } from '../../domain/period';
import { Card } from '../../ui/card';
import type { Choice } from '../../ui/fields';
import { count, plural } from '../../ui/format';
import { TEXT_LINK } from '../../ui/link-styles';
import { Tabs } from '../../ui/tabs';
import { AuditLog } from './audit-log';
import { Feed } from './feed';

const TYPES: Choice[] = [
  ['', 'All events'],
  ['tool_call', 'All tool calls'],
  ['tool_failure', 'Failures'],
  ...EVENT_KINDS.map((kind): Choice => [kind, EVENT_NAMES[kind]]),
];

export function ActivityPage(): ReactNode {
  const [read, change] = useAddress();
  const { since: from, until: to, ...whose } = usePeriod();
  const period = { from, to, ...whose };
  const isAudit = read('tab') === 'audit';
  const stats = useApi(['activity-stats', period], (api) => api.activity.stats.$get({ query: period }), {
    keepPrevious: true,
  }).data;
  const active = stats?.active_sessions ? (
    <AppLink to="/sessions?status=active" className={TEXT_LINK}>
      {plural(stats.active_sessions, 'session')} active on this machine
    </AppLink>
  ) : (
    stats && 'No session is active on this machine'
  );
  const feed = (
    <>
      <div hidden={stats?.events === 0} className="px-4 py-2">
        <SelectFilter label="Kind of event" name="type" choices={TYPES} />
      </div>
      <Feed filter={{ ...period, type: read('type') || undefined }} />
    </>
  );
  return (
    <Page name="Activity" filters={isAudit ? <DatesFilter /> : <PeriodFilters />}>
      <PageHeader
        title={isAudit ? 'Who changed memory?' : 'What are agents doing?'}
        subtitle={isAudit ? 'Every write, and every decision on a proposal' : active}
      >
        {!isAudit && stats && stats.events > 0 && (
          <Figures
            figures={[
              {
                value: count(stats.prompt_count),
                label: stats.prompt_count === 1 ? 'prompt' : 'prompts',
                to: '/activity?type=prompt',
              },
              {
                value: count(stats.tool_call_count),
                label: stats.tool_call_count === 1 ? 'tool call' : 'tool calls',
                to: '/activity?type=tool_call',
              },
              { value: count(stats.failure_count), label: 'failed', to: '/activity?type=tool_failure' },
            ]}
          />
        )}
      </PageHeader>
      <Card>
        <Tabs
          label="Log"
          selected={read('tab')}
          onSelect={(tab) => change({ tab, offset: 0 })}
          tabs={[
            { id: 'feed', label: 'Agents', content: feed },
            { id: 'audit', label: 'Audit log', content: <AuditLog dates={{ from, to }} /> },
          ]}
        />
      </Card>
    </Page>
  );
}
