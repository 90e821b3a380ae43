import type { ReactNode } from 'react';
import type { PullRequest } from '#shared/pull-request';
import { useApi } from '../../api/queries';
import { useAddress } from '../../domain/address';
import { ErrorNotice, Page, PageHeader } from '../../domain/page';
import { PersonFilter } from '../../domain/team';
import { Card } from '../../ui/card';
import { CopyButton, Snippet } from '../../ui/copy';
import { count, plural } from '../../ui/format';
import { Code } from '../../ui/prose';
import { Empty, Loading } from '../../ui/states';
import { Stats } from '../../ui/stats';
import { Tabs } from '../../ui/tabs';
import { Controls, isIncluded } from './controls';
import { BrokenRules, Doubts, MissedContracts, missedContracts, Sessions, UsedFacts } from './findings';
import { Preview } from './preview';

function Description({ markdown, isCurrent }: { markdown: string; isCurrent: boolean }): ReactNode {
  const [read, change] = useAddress();
  const source = <pre className="p-4 font-mono text-xs/5 wrap-anywhere whitespace-pre-wrap">{markdown}</pre>;
  const tabs = [
    { id: 'preview', label: 'Preview', content: <Preview markdown={markdown} /> },
    { id: 'markdown', label: 'Markdown', content: source },
  ];
  // The last answer may still hold prompts that were just switched off.
  const copy = <CopyButton text={markdown} label="Copy as Markdown" isPrimary disabled={!isCurrent} />;
  return (
    <Card title="Description" note={plural(markdown.length, 'character')} actions={copy}>
      <Tabs label="Description" tabs={tabs} selected={read('tab')} onSelect={(tab) => change({ tab }, true)} />
    </Card>
  );
}

function hasContracts({ contracts, requirements }: PullRequest): boolean {
  return contracts.length + requirements.length > 0;
}

function Report({ report, isCurrent }: { report: PullRequest; isCurrent: boolean }): ReactNode {
  if (report.commits.length === 0 && report.sessions.length === 0) {
    return (
      <Card>
        <Empty title="Nothing to review yet">
          {report.notes[0]} Check out a branch with commits, or choose a session above. Git hooks link each commit to
          its session:
          <Snippet text="ctxkit hooks init" />
        </Empty>
      </Card>
    );
  }
  return (
    <div className="grid items-start gap-3.5 lg:grid-cols-[minmax(0,2fr)_minmax(0,3fr)]">
      <div className="flex min-w-0 flex-col gap-3.5">
        {report.sessions.length > 0 && <BrokenRules report={report} />}
        <Sessions report={report} />
        {report.sessions.length > 0 && hasContracts(report) && <MissedContracts report={report} />}
        {report.base !== null && <Doubts report={report} />}
        {report.sessions.length > 0 && <UsedFacts report={report} />}
      </div>
      <Description markdown={report.markdown} isCurrent={isCurrent} />
    </div>
  );
}

function Header({ report }: { report: PullRequest | undefined }): ReactNode {
  if (!report?.files.length) return <PageHeader title="Pull request" subtitle="What should the reviewer know?" />;
  const { branch, base, commits, files, facts, doubts, broken_rules } = report;
  const subtitle = (
    <>
      {commits.length > 0 && `${plural(commits.length, 'commit')} · `}
      {plural(files.length, 'file')}
      {base !== null && (
        <>
          {' '}
          · compared with <Code>{base}</Code>
        </>
      )}
    </>
  );
  const used = facts.filter(({ evidence }) => evidence.length > 0);
  const wrong = doubts.filter(({ broken }) => broken).length;
  const missed = missedContracts(report).length;
  const stats = [
    { label: broken_rules.length === 1 ? 'rule broken' : 'rules broken', value: count(broken_rules.length) },
    { label: used.length === 1 ? 'fact used' : 'facts used', value: count(used.length) },
    hasContracts(report) && { label: missed === 1 ? 'contract missed' : 'contracts missed', value: count(missed) },
    base !== null && { label: wrong === 1 ? 'fact made wrong' : 'facts made wrong', value: count(wrong) },
  ].filter((stat) => stat !== false);
  return (
    <PageHeader title={base === null ? 'The work of these sessions' : (branch ?? 'Pull request')} subtitle={subtitle}>
      {report.sessions.length > 0 && <Stats stats={stats} />}
    </PageHeader>
  );
}

export function PullRequestPage(): ReactNode {
  const [read] = useAddress();
  const input = {
    base: read('base').trim() || undefined,
    sessions: read('session') === '' ? [] : [read('session')],
    person: read('person') || undefined,
    include_requests: isIncluded(read, 'requests'),
    include_decisions: isIncluded(read, 'decisions'),
    include_prompts: isIncluded(read, 'prompts'),
    full: isIncluded(read, 'full'),
  };
  const { data, error, isPlaceholderData } = useApi(
    ['pull-request', input],
    (api) => api['pr-context'].generate.$post({ json: input }),
    { keepPrevious: true, isCostly: true },
  );
  return (
    <Page name="Pull request" filters={<PersonFilter />}>
      <Header report={data} />
      <Controls usualBase={input.base === undefined ? data?.base : undefined} />
      <ErrorNotice error={error} />
      {data ? <Report report={data} isCurrent={!isPlaceholderData} /> : !error && <Loading />}
    </Page>
  );
}
