import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { RuleSources } from '#shared/rules';
import { RULE_STATUSES } from '#shared/vocabulary';
import { useApi } from '../../api/queries';
import { useAddress } from '../../domain/address';
import { Bootstrap } from '../../domain/bootstrap';
import { OpenSuggestion } from '../../domain/change/open-suggestion';
import { ImportSessions } from '../../domain/import-sessions';
import { Loaded, Page, PageHeader } from '../../domain/page';
import { EmptyPeriod, PeriodFilters, usePeriod } from '../../domain/period';
import { STATUSES } from '../../domain/rules';
import { Button } from '../../ui/button';
import { ToggleGroup, type Choice } from '../../ui/fields';
import { count, plural } from '../../ui/format';
import { Copies, OpenCopy } from './copies';
import { useEditor } from './editing/editor';
import { FilePicker, OtherBrokenFiles } from './file-picker';
import { wasServed, Workbench } from './workbench';

function FileReport({ sources }: RuleSources): ReactNode {
  const [read, change] = useAddress();
  const period = usePeriod();
  const [opening] = useState(sources[0]?.path ?? '');
  const source = read('source') || opening;
  const query = useApi(
    ['rules', source, period],
    async (api) => {
      const reply = await api.rules.$get({ query: { source, ...period } });
      // The last answer stays on screen while the next loads, so each says which file it is of.
      return { json: async () => ({ ...(await reply.json()), source }) };
    },
    { keepPrevious: true },
  );
  const report = query.data;
  const file = useApi(['rule-file', source], (api) => api.rules.file.$get({ query: { source } })).data;
  const editor = useEditor(
    file,
    report?.rules ?? [],
    sources.map(({ path }) => path),
  );
  const hasStatuses = wasServed(report?.rules ?? []);
  const status = (hasStatuses && RULE_STATUSES.find((name) => name === read('status'))) || '';
  const choices = report && [
    ['', `All ${count(report.rules.length)}`] satisfies Choice,
    ...RULE_STATUSES.map((name): Choice => [name, `${STATUSES[name].label} ${count(report.counts[name])}`]),
  ];
  const subtitle = report && (
    <>
      {plural(report.rules.length, 'rule')} ·{' '}
      {plural(
        report.rules.reduce((sum, { tokens }) => sum + tokens, 0),
        'token',
      )}{' '}
      · {hasStatuses ? plural(report.sessions, 'session') : 'no session had this file'}
      {file && <Copies file={file} />}
    </>
  );
  return (
    <>
      <PageHeader title={<FilePicker sources={sources} source={source} />} subtitle={subtitle}>
        <div className="flex flex-wrap gap-x-4 gap-y-1.5">
          {choices && hasStatuses && (
            <ToggleGroup
              label="Status"
              choices={choices}
              value={status}
              onChange={(next) => change({ status: next, rule: '', line: '' })}
            />
          )}
          {file && file.kind !== 'other' && (
            <Button onClick={editor.addToFile}>
              <Plus /> Add
            </Button>
          )}
        </div>
      </PageHeader>
      {read('status') === 'broken' && <OtherBrokenFiles sources={sources} source={source} />}
      {report?.sessions === 0 && <ImportSessions />}
      {report && <EmptyPeriod sessions={report.sessions} />}
      {editor.view}
      <OpenSuggestion />
      {file && <OpenCopy file={file} />}
      <Loaded query={query}>
        {(shown) => (
          <Workbench
            key={`${status} ${shown.source}`}
            report={shown}
            status={status}
            file={file?.source === shown.rules[0]?.source || shown.rules.length === 0 ? file : undefined}
            editor={editor}
          />
        )}
      </Loaded>
    </>
  );
}

export function RulesPage(): ReactNode {
  const period = usePeriod();
  const query = useApi(['rule-sources', period], (api) => api.rules.sources.$get({ query: period }), {
    keepPrevious: true,
  });
  return (
    <Page name="Rules" filters={<PeriodFilters />}>
      <Loaded query={query}>
        {({ sources }) =>
          sources.length > 0 ? (
            <>
              <FileReport sources={sources} />
              {sources.every(({ tokens }) => tokens === 0) && <Bootstrap />}
            </>
          ) : (
            <>
              <PageHeader title="No rules yet" subtitle="A CLAUDE.md, an AGENTS.md or a .ctx file would show here." />
              <Bootstrap />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
