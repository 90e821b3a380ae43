import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { RuleSources } from '#shared/rules';
import { RULE_STATUSES } from '#shared/vocabulary';
import { useApi } from '../../api/queries';
import { useAddress } from '../../domain/address';
import { Bootstrap } from '../../domain/bootstrap';
import { OpenSuggestion } from '../../domain/change/open-suggestion';
import { ImportSessions, useImport } from '../../domain/import-sessions';
import { Loaded, Page, PageHeader } from '../../domain/page';
import { EmptyPeriod, PeriodFilters, usePeriod } from '../../domain/period';
import { STATUSES, useRulesSummary } from '../../domain/rules';
import { Button } from '../../ui/button';
import { ToggleGroup, type Choice } from '../../ui/fields';
import { count, plural } from '../../ui/format';
import { Copies, OpenCopy } from './copies';
import { useEditor } from './editing/editor';
import { FilePicker, OtherFiles } from './file-picker';
import { CHECKED, wasServed, Workbench } from './workbench';

/** A file in a folder reaches only some of the sessions. */
function Readers({ source, sessions }: { source: string; sessions: number }): ReactNode {
  const summary = useRulesSummary().data;
  const readers = summary?.loads.find((load) => load.source === source)?.sessions;
  if (!summary || readers === undefined || readers === summary.measured_sessions) return plural(sessions, 'session');
  const latest = summary.measured_sessions < sessions ? 'the last ' : '';
  return `loaded in ${count(readers)} of ${latest}${plural(summary.measured_sessions, 'session')}`;
}

function FileReport({ sources }: RuleSources): ReactNode {
  const [read, change] = useAddress();
  const period = usePeriod();
  const isChecks = read('status') === CHECKED;
  const [opening] = useState(
    (sources.find(({ checked_rules }) => isChecks && checked_rules > 0) ?? sources[0])?.path ?? '',
  );
  const isImporting = useImport().data?.state === 'running';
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
  const status = isChecks ? CHECKED : (hasStatuses && RULE_STATUSES.find((name) => name === read('status'))) || '';
  const checked = report?.rules.filter(({ check }) => check).length ?? 0;
  const choices = report && [
    ['', `All ${count(report.rules.length)}`] satisfies Choice,
    ...(hasStatuses ? RULE_STATUSES : []).map((name): Choice => [
      name,
      `${STATUSES[name].label} ${count(report.counts[name])}`,
    ]),
    ...(isChecks || (!hasStatuses && checked > 0) ? [[CHECKED, `Has a check ${count(checked)}`] satisfies Choice] : []),
  ];
  const subtitle = report && (
    <>
      {plural(report.rules.length, 'rule')} ·{' '}
      {plural(
        report.rules.reduce((sum, { tokens }) => sum + tokens, 0),
        'token',
      )}{' '}
      · {hasStatuses ? <Readers source={source} sessions={report.sessions} /> : 'no session had this file'}
      {file && <Copies file={file} />}
    </>
  );
  return (
    <>
      <PageHeader title={<FilePicker sources={sources} source={source} />} subtitle={subtitle}>
        <div className="flex flex-wrap gap-x-4 gap-y-1.5">
          {choices && choices.length > 1 && (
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
      {(isChecks || read('status') === 'broken') && (
        <OtherFiles sources={sources} source={source} counted={isChecks ? 'checked_rules' : 'broken_rules'} />
      )}
      <ImportSessions isOffered={report?.sessions === 0} />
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
            isSettled={!query.isFetching && !isImporting}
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
