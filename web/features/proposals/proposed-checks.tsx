import { useState, type ReactNode } from 'react';
import type { CheckDecision, CheckProposal } from '#shared/check-proposals';
import { useAction, useApi } from '../../api/queries';
import { useAddress } from '../../domain/address';
import { BreakRow } from '../../domain/break-row';
import { AppLink, rulePath } from '../../domain/links';
import { ErrorNotice } from '../../domain/page';
import { headingOf } from '../../domain/rules';
import { Button } from '../../ui/button';
import { Card, Rows } from '../../ui/card';
import { classes } from '../../ui/classes';
import { count, plural } from '../../ui/format';
import { TEXT_LINK } from '../../ui/link-styles';
import { Pager } from '../../ui/pager';
import { Code, Prose } from '../../ui/prose';
import { Notice } from '../../ui/states';
import { Time } from '../../ui/time';

const STATUSES = { pending: 'Pending', applied: 'Applied', rejected: 'Rejected', expired: 'Expired' } as const;
const STATUS_ORDER = ['pending', 'applied', 'rejected', 'expired'] as const;
const LIMIT = 10;

function Past({ id, past }: { id: string; past: NonNullable<CheckProposal['past']> }): ReactNode {
  const { followed, broken, broken_sessions, needs_transcripts } = past;
  const [isWhole, setWhole] = useState(false);
  const query = { id, breaks: broken };
  const whole = useApi(['flagged', query], (api) => api.checks.proposals.$get({ query }), {
    enabled: isWhole,
    keepPrevious: true,
  });
  const breaks = whole.data?.proposals[0]?.past?.breaks ?? past.breaks;
  const actions = plural(followed + broken, 'action');
  if (followed + broken === 0)
    return (
      <p className="text-muted">
        It would have applied to nothing in {needs_transcripts ? 'imported' : 'past'} sessions.
      </p>
    );
  if (broken === 0) return <p className="text-muted">It would have applied to {actions}, and flagged none.</p>;
  return (
    <div className="overflow-hidden rounded-lg border">
      <p className="bg-page px-4 py-2 font-semibold">
        It would have flagged {count(broken)} of {actions}, in {plural(broken_sessions, 'session')}
      </p>
      <Rows label="Would have flagged">
        {breaks.map((outcome) => (
          <BreakRow key={outcome.event_id} outcome={outcome} />
        ))}
      </Rows>
      <ErrorNotice error={whole.error} />
      {broken > breaks.length && (
        <button type="button" onClick={() => setWhole(true)} className={classes(TEXT_LINK, 'mx-4 mb-2 min-h-6')}>
          All {count(broken)}
        </button>
      )}
    </div>
  );
}

interface ProposedCheckProps {
  proposal: CheckProposal;
  isBusy: boolean;
  onDecide: (decision: CheckDecision) => void;
}

function ProposedCheck({ proposal, isBusy, onDecide }: ProposedCheckProps): ReactNode {
  const { status, rule, proposed_for, description, replaces, on_break, reason, author, created_at, past } = proposal;
  const offer = (label: string, decision: CheckDecision): ReactNode => (
    <Button variant={decision === 'apply' ? 'primary' : undefined} disabled={isBusy} onClick={() => onDecide(decision)}>
      {label}
    </Button>
  );
  return (
    <li className="flex flex-col gap-2 px-4 py-3">
      <div className="flex flex-wrap items-baseline gap-x-2.5">
        <h3 className="font-semibold wrap-anywhere">{rule ? headingOf(rule) || 'Rule' : 'A rule that is gone'}</h3>
        {rule && (
          <AppLink to={rulePath(rule)} className={TEXT_LINK}>
            <Code>{`${rule.source}:${rule.line}`}</Code>
          </AppLink>
        )}
        <span className="text-muted ml-auto">
          {author} · <Time at={created_at} />
        </span>
      </div>
      <Prose text={rule?.text ?? proposed_for} />
      {rule && rule.text !== proposed_for && (
        <Notice tone="warn">
          The check was proposed when the rule said: <Prose text={proposed_for} />
        </Notice>
      )}
      <div>
        <p className="text-muted text-xs uppercase">Check</p>
        <Prose text={description} />
        {reason && <p className="text-muted wrap-anywhere">“{reason}”</p>}
      </div>
      {replaces && (
        <Notice tone="warn">
          It takes the place of: <Prose text={replaces} /> {on_break === 'block' && 'It will block, as that one does.'}
        </Notice>
      )}
      {past && <Past id={proposal.id} past={past} />}
      <div className="flex gap-2">
        {status === 'pending' && rule && offer('Apply check', 'apply')}
        {status === 'pending'
          ? offer('Reject check', 'reject')
          : offer(status === 'applied' ? 'Undo' : 'Reopen', 'undo')}
      </div>
    </li>
  );
}

/** Nothing until a check has been proposed. */
export function ProposedChecks(): ReactNode {
  const [read, change] = useAddress();
  const status = STATUS_ORDER.find((name) => name === read('checks')) ?? 'pending';
  const query = { status, limit: LIMIT, offset: Math.max(0, Math.trunc(Number(read('checks_offset'))) || 0) };
  const { data, error } = useApi(['proposed-checks', query], (api) => api.checks.proposals.$get({ query }), {
    keepPrevious: true,
  });
  const decide = useAction((api, { id, decision }: { id: string; decision: CheckDecision }) =>
    api.checks.proposals[':id'].$post({ param: { id }, json: { decision } }),
  );
  if (!data || STATUS_ORDER.every((name) => data.counts[name] === 0)) return <ErrorNotice error={error} />;
  const last = decide.data;
  const offered = STATUS_ORDER.filter((name) => name !== 'expired' || name === status || data.counts.expired > 0);
  const filters = offered.map((name) => (
    <Button key={name} aria-pressed={name === status} onClick={() => change({ checks: name, checks_offset: 0 })}>
      {STATUSES[name]} {count(data.counts[name])}
    </Button>
  ));
  return (
    <Card title="Proposed checks" note="None is in force until you apply it" actions={filters}>
      <div className="flex flex-col gap-2 px-4 pb-3 empty:hidden">
        <ErrorNotice error={decide.error ?? error} />
        {last && last.status !== 'pending' && (
          <div className="flex flex-wrap items-center gap-2.5">
            <output className="min-w-0 flex-1">
              {last.status === 'applied' ? 'Saved in .ctxl/checks.yaml' : 'Rejected'}: <Prose text={last.description} />
            </output>
            <Button onClick={() => decide.mutate({ id: last.id, decision: 'undo' })}>Take back</Button>
          </div>
        )}
        {data.total === 0 && <p className="text-muted">None. In your agent, /ctxkit checks drafts some.</p>}
      </div>
      <Rows label="Proposed checks">
        {data.proposals.map((proposal) => (
          <ProposedCheck
            key={proposal.id}
            proposal={proposal}
            isBusy={decide.isPending}
            onDecide={(decision) => decide.mutate({ id: proposal.id, decision })}
          />
        ))}
      </Rows>
      <Pager
        offset={query.offset}
        size={LIMIT}
        total={data.total}
        onChange={(checks_offset) => change({ checks_offset })}
      />
    </Card>
  );
}
