import type { ReactNode } from 'react';
import { EVENT_KINDS } from '#shared/vocabulary';
import { useApi } from '../../api/queries';
import { useAddress } from '../../domain/address';
import { EVENT_NAMES } from '../../domain/event-text';
import { AgentFilter, SelectFilter } from '../../domain/filters';
import { Page, PageHeader } from '../../domain/page';
import { Card } from '../../ui/card';
import type { Choice } from '../../ui/fields';
import { count, plural } from '../../ui/format';
import { Stats } from '../../ui/stats';
import { Tabs } from '../../ui/tabs';
import { AuditLog } from './audit-log';
import { Feed } from './feed';

const PERIODS: Choice[] = [
  ['', 'All time'],
  ['1d', 'Last 24 hours'],
  ['7d', 'Last 7 days'],
  ['30d', 'Last 30 days'],
];

const TYPES: Choice[] = [
  ['', 'All events'],
  ...EVENT_KINDS.map((kind): Choice => [kind, EVENT_NAMES[kind]]),
  ['tool_failure', 'Failures'],
];

export function ActivityPage(): ReactNode {
  const [read, change] = useAddress();
  const filter = {
    from: read('from') || undefined,
    agent: read('agent') || undefined,
    type: read('type') || undefined,
  };
  const period = { from: filter.from, agent: filter.agent };
  const stats = useApi(['activity-stats', period], (api) => api.activity.stats.$get({ query: period }), {
    keepPrevious: true,
  }).data;
  const agents = useApi(['agents'], (api) => api.sessions.$get({ query: { limit: 1 } })).data?.agents;
  return (
    <Page name="Activity">
      <PageHeader
        title="What is happening now?"
        subtitle={stats && `${plural(stats.active_sessions, 'session')} active`}
      >
        {stats && (
          <Stats
            stats={[
              { value: count(stats.sessions), label: 'sessions' },
              { value: count(stats.prompt_count), label: 'prompts' },
              { value: count(stats.tool_call_count), label: 'tool calls' },
              { value: count(stats.failure_count), label: 'failed' },
            ]}
          />
        )}
      </PageHeader>
      <div className="flex flex-wrap gap-2">
        <SelectFilter label="Period" name="from" choices={PERIODS} />
        {read('tab') !== 'audit' && (
          <>
            <AgentFilter name="agent" agents={agents} />
            <SelectFilter label="Kind of event" name="type" choices={TYPES} />
          </>
        )}
      </div>
      <Card>
        <Tabs
          label="Log"
          selected={read('tab')}
          onSelect={(tab) => change({ tab, offset: 0 })}
          tabs={[
            { id: 'feed', label: 'Agents', content: <Feed filter={filter} /> },
            { id: 'audit', label: 'Audit log', content: <AuditLog from={filter.from} /> },
          ]}
        />
      </Card>
    </Page>
  );
}
