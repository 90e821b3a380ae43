import type { ReactNode } from 'react';
import type { Overview } from '#shared/overview';
import type { RulesSummary } from '#shared/rules';
import { useApi } from '../../api/queries';
import { dayOf, nameOfDays } from '../../domain/dates';
import { Figures } from '../../domain/figures';
import { ImportSessions } from '../../domain/import-sessions';
import { AppLink } from '../../domain/links';
import { Loaded, Page, PageHeader } from '../../domain/page';
import { EmptyPeriod, PeriodFilters, useDays } from '../../domain/period';
import { useRulesSummary } from '../../domain/rules';
import { count, percent, plural } from '../../ui/format';
import { TEXT_LINK } from '../../ui/link-styles';
import { Attention } from './attention';
import { BrokenMost, Trend } from './compliance';
import { FirstSteps } from './first-steps';
import { Loads } from './loads';
import { Suggestions } from './suggestions';

function describeMemory({ facts, sources, tokens }: Overview['memory']): string {
  if (sources === 0) return 'This repository has no rule files or .ctx files.';
  return `${plural(facts, 'fact')} in ${plural(sources, 'source')} · ${plural(tokens, 'token')} if all were sent`;
}

function Header({ summary, memory }: { summary: RulesSummary; memory: Overview['memory'] }): ReactNode {
  const { sessions, imported_sessions, first_at, last_at, followed, broken } = summary;
  const checks = followed + broken;
  const days = useDays();
  // A session may have begun before the period, or gone on after it.
  const dayWithin = (at: string): string => {
    const day = dayOf(new Date(at));
    return days && day < days.first ? days.first : days?.last && day > days.last ? days.last : day;
  };
  const subtitle =
    first_at && last_at ? (
      <>
        <AppLink to="/sessions" className={TEXT_LINK}>
          {plural(sessions, 'session')}
        </AppLink>
        , {nameOfDays(dayWithin(first_at), dayWithin(last_at))}
        {imported_sessions > 0 && ` · ${count(imported_sessions)} imported from transcripts`}
      </>
    ) : (
      describeMemory(memory)
    );
  // Rounding must not turn a few breaks into a clean record.
  const share = checks === 0 ? null : Math.min(followed / checks, broken > 0 ? 0.99 : 1);
  return (
    <PageHeader title="Do agents follow what you tell them?" subtitle={subtitle}>
      {sessions + summary.measured_sessions > 0 && (
        <Figures
          figures={[
            {
              value: percent(share),
              label: checks === 0 ? 'no check applied' : `of ${plural(checks, 'check')} followed`,
              to: '/rules',
            },
            { value: count(summary.host_tokens), label: 'tokens a session, by the host', to: '/receipts?sender=host' },
            {
              value: count(summary.ctxkit_tokens),
              label: 'added by ctxkit',
              to: '/receipts?sender=ctxkit',
            },
          ]}
        />
      )}
    </PageHeader>
  );
}

function Report({ overview, summary }: { overview: Overview; summary: RulesSummary }): ReactNode {
  const isActive = overview.has_activity || summary.sessions > 0 || summary.agents.length > 0;
  return (
    <>
      {isActive ? (
        <Header summary={summary} memory={overview.memory} />
      ) : (
        <PageHeader title="No session has been recorded yet" subtitle={describeMemory(overview.memory)} />
      )}
      <ImportSessions />
      {isActive && <EmptyPeriod sessions={summary.sessions + summary.measured_sessions} />}
      <Attention overview={overview} />
      {isActive ? (
        <>
          {summary.sessions > 0 && (
            <div className="grid gap-3.5 lg:grid-cols-[minmax(0,8fr)_minmax(0,7fr)]">
              <BrokenMost summary={summary} />
              <Trend weeks={summary.weeks} />
            </div>
          )}
          <Loads summary={summary} />
          <Suggestions />
        </>
      ) : (
        <FirstSteps />
      )}
    </>
  );
}

export function OverviewPage(): ReactNode {
  // Only its problems and totals of memory are shown, so the shortest period will do.
  const overview = useApi(['overview'], (api) => api.overview.$get({ query: { days: 1 } }));
  const summary = useRulesSummary();
  return (
    <Page name="Overview" filters={<PeriodFilters />}>
      <Loaded query={overview}>
        {(memory) => <Loaded query={summary}>{(rules) => <Report overview={memory} summary={rules} />}</Loaded>}
      </Loaded>
    </Page>
  );
}
