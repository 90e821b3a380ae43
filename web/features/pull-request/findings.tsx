import { useState, type ReactNode } from 'react';
import type { FactSummary } from '#shared/packs';
import type { PullRequest, PullRequestRow } from '#shared/pull-request';
import { KindBadge } from '../../domain/evidence';
import { FactText } from '../../domain/fact-text';
import { AppLink, rulePath, sessionPath } from '../../domain/links';
import { DRIFT_NAMES } from '../../domain/wording';
import { Badge } from '../../ui/badge';
import { Card, CardBody, Rows } from '../../ui/card';
import { count, plural } from '../../ui/format';
import { ROW_LINK, TEXT_LINK } from '../../ui/link-styles';
import { Pager } from '../../ui/pager';
import { Code, Prose } from '../../ui/prose';
import { useSessionTitle } from './controls';

const PAGE_SIZE = 10;
const FOUND_BY: Record<PullRequestRow<'sessions'>['found_by'], string> = {
  trailer: 'named by a commit’s trailer',
  commit: 'made a commit',
  branch: 'ran on this branch',
  worktree: 'edited these files here',
  active: 'at work now',
  named: 'chosen above',
};

interface FactCardProps {
  title: string;
  empty: string;
  rows: { fact: FactSummary; remark: ReactNode }[];
  actions?: ReactNode;
}

function FactCard({ title, empty, rows, actions }: FactCardProps): ReactNode {
  const [asked, setOffset] = useState(0);
  const offset = asked < rows.length ? asked : 0;
  return (
    <Card title={title} note={rows.length > 0 && count(rows.length)} actions={actions}>
      {rows.length === 0 ? (
        <CardBody className="text-muted">{empty}</CardBody>
      ) : (
        <Rows>
          {rows.slice(offset, offset + PAGE_SIZE).map(({ fact, remark }) => (
            <li key={fact.id} className="px-4 py-2.5">
              <FactText fact={fact} />
              <p className="text-muted wrap-anywhere">{remark}</p>
            </li>
          ))}
        </Rows>
      )}
      <Pager offset={offset} size={PAGE_SIZE} total={rows.length} onChange={setOffset} />
    </Card>
  );
}

export function BrokenRules({ report }: { report: PullRequest }): ReactNode {
  const rows = report.broken_rules.map(({ fact, check, broken, followed }) => ({
    fact,
    remark: (
      <>
        <Badge tone="bad">
          Broken {count(broken)} of {count(broken + followed)}
        </Badge>{' '}
        {check && <Prose text={check} />}{' '}
        <AppLink to={`${rulePath(fact)}&days=`} className={TEXT_LINK}>
          See every break
        </AppLink>
      </>
    ),
  }));
  return <FactCard title="Rules broken on this branch" empty="No check found a break in these sessions." rows={rows} />;
}

export function missedContracts({ contracts, requirements }: PullRequest): PullRequestRow<'contracts'>[] {
  return [...contracts, ...requirements].filter(({ reach }) => reach === 'never' || reach === 'late');
}

export function MissedContracts({ report }: { report: PullRequest }): ReactNode {
  const rows = missedContracts(report).map(({ fact, files, reach }) => ({
    fact,
    remark: (
      <>
        <Badge tone="warn">{reach === 'never' ? 'Never served' : 'Served too late'}</Badge> Covers{' '}
        <Code>{files[0]}</Code>
        {files.length > 1 && ` and ${count(files.length - 1)} more`}
      </>
    ),
  }));
  const empty = 'No contract over the changed files was missed.';
  return <FactCard title="Contracts that the agent worked without" empty={empty} rows={rows} />;
}

export function UsedFacts({ report }: { report: PullRequest }): ReactNode {
  const rows = report.facts
    .filter(({ evidence }) => evidence.length > 0)
    .map(({ fact, evidence }) => ({
      fact,
      remark: (
        <span className="flex flex-wrap gap-1">
          {evidence.map((kind) => (
            <KindBadge key={kind} kind={kind} />
          ))}
        </span>
      ),
    }));
  return <FactCard title="Facts used" empty="Nothing in the work showed that a fact was used." rows={rows} />;
}

export function Doubts({ report }: { report: PullRequest }): ReactNode {
  const rows = report.doubts.map(({ fact, reason, broken, details }) => ({
    fact,
    remark: (
      <>
        {broken && <Badge tone="bad">{DRIFT_NAMES[reason]}</Badge>} {details}
      </>
    ),
  }));
  const actions = report.doubts.some(({ broken }) => broken) ? (
    <AppLink to="/drift" className={TEXT_LINK}>
      Correct in Drift
    </AppLink>
  ) : (
    rows.length > 0 && <span className="text-muted">Their files change. None is known to be wrong.</span>
  );
  return <FactCard title="Facts in doubt" empty="This diff puts no fact in doubt." rows={rows} actions={actions} />;
}

function SessionTitle({ id }: { id: string }): ReactNode {
  return useSessionTitle(id);
}

export function Sessions({ report: { sessions, commits } }: { report: PullRequest }): ReactNode {
  const commitsOf = (id: string): number => commits.filter((commit) => commit.sessions.includes(id)).length;
  if (sessions.length === 0) {
    return (
      <Card title="Sessions">
        <CardBody className="text-muted">
          No session on record changed this branch. <Code>ctxkit hooks init</Code> links each commit to its session.
        </CardBody>
      </Card>
    );
  }
  return (
    <Card title="Sessions" note={count(sessions.length)}>
      <Rows>
        {sessions.map(({ id, agent, person, from_teammate, request, found_by }) => (
          <li key={id}>
            <AppLink data-row to={sessionPath(id)} className={ROW_LINK}>
              <span className="line-clamp-2 font-semibold wrap-anywhere">
                {from_teammate ? `Shared by ${person}` : (request ?? <SessionTitle id={id} />)}
              </span>
              <span className="text-muted wrap-anywhere">
                {agent && `${agent} · `}
                {commitsOf(id) > 0 && `${plural(commitsOf(id), 'commit')} · `}
                {FOUND_BY[found_by]}
              </span>
            </AppLink>
          </li>
        ))}
      </Rows>
    </Card>
  );
}
