import type { ReactNode } from 'react';
import type { ConfigReport, SettingReport } from '#shared/config';
import { wordTest } from '#shared/word-test';
import { useApi } from '../../api/queries';
import { useAddress, useTypedText } from '../../domain/address';
import { SearchFilter } from '../../domain/filters';
import { Loaded, Page, PageHeader } from '../../domain/page';
import { ProblemRows } from '../../domain/problem-rows';
import { Card, CardBody } from '../../ui/card';
import { Select, ToggleGroup, type Choice } from '../../ui/fields';
import { Code } from '../../ui/prose';
import { Empty } from '../../ui/states';
import { AutoApprovals } from './auto-approval';
import { ConfigChecker } from './config-checker';
import { Health } from './health';
import { SettingGroups } from './setting-groups';
import { SpeckitSync } from './speckit-sync';

const SHOW_CHOICES: Choice[] = [
  ['', 'All'],
  ['changed', 'Changed'],
];

function Files({ global_path }: Pick<ConfigReport, 'global_path'>): ReactNode {
  return (
    <Card title="Where settings come from">
      <CardBody className="text-muted">
        The first of these that sets a value wins: the request, the agent’s profile, the repository’s{' '}
        <Code>.ctxl/config.yaml</Code>, your own <Code>{global_path}</Code>, the default.
      </CardBody>
    </Card>
  );
}

export function ConfigPage(): ReactNode {
  const [read, change] = useAddress();
  const agent = read('agent') || undefined;
  const query = useApi(['config', agent], (api) => api.config.$get({ query: { agent } }), { keepPrevious: true });
  const hosts = useApi(['hosts'], (api) => api.hosts.$get()).data?.hosts.map(({ name }) => name);
  const agents = [...new Set([...(query.data?.agents ?? []), ...(hosts ?? []), ...(agent ? [agent] : [])])];
  const search = useTypedText('find');
  const matches = wordTest(search.text);
  const isShown = ({ key, description, layer }: SettingReport): boolean =>
    matches(`${key} ${description}`) && (read('show') !== 'changed' || layer !== 'default');
  return (
    <Page name="Config">
      <PageHeader
        title="Why does it behave so?"
        subtitle="Each setting in force. A change here goes into the repository’s config, for you to commit."
      >
        <div className="flex flex-wrap gap-2 max-sm:*:first:min-w-full">
          <SearchFilter label="Find a setting" typed={search} />
          {agents.length > 0 && (
            <Select
              aria-label="Agent"
              value={agent ?? ''}
              choices={[['', 'Any agent'], ...agents.map((name): Choice => [name, `As ${name}`])]}
              onChange={(event) => change({ agent: event.target.value })}
            />
          )}
          <ToggleGroup
            label="Settings shown"
            choices={SHOW_CHOICES}
            value={read('show')}
            onChange={(show) => change({ show })}
          />
        </div>
      </PageHeader>
      <Loaded query={query}>
        {({ settings, global_path, problems, auto_approve }) => (
          <div className="grid items-start gap-3.5 lg:grid-cols-[minmax(0,1fr)_22rem]">
            <div className="flex flex-col gap-3.5">
              {problems.length > 0 && (
                <Card title="Problems" note="These lines have no effect">
                  <ProblemRows problems={problems} />
                </Card>
              )}
              <AutoApprovals approvals={auto_approve} />
              {!settings.some(isShown) && (
                <Card>
                  <Empty
                    title={search.text.trim() ? 'No setting has these words' : 'Every setting has its default value'}
                  />
                </Card>
              )}
              <SettingGroups settings={settings.filter(isShown)} agent={agent} />
            </div>
            <div className="flex flex-col gap-3.5">
              <Health />
              <SpeckitSync />
              <Files global_path={global_path} />
              <ConfigChecker />
            </div>
          </div>
        )}
      </Loaded>
    </Page>
  );
}
