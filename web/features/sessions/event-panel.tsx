import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import type { RuleOutcome } from '#shared/rules';
import type { EventDetail, SessionEvent } from '#shared/sessions';
import { useApi } from '../../api/queries';
import { EVENT_NAMES, EventOutcome, EventTitle, isToolCall } from '../../domain/event-text';
import { EvidenceBadges } from '../../domain/evidence';
import { FACT_CELL, FACT_GRID } from '../../domain/fact-rows';
import { FactText } from '../../domain/fact-text';
import { AppLink, proposalPath, receiptPath } from '../../domain/links';
import { MissedRows } from '../../domain/misses';
import { Loaded } from '../../domain/page';
import { ReceiptPanel } from '../../domain/receipt-panel';
import { Card, CardBody, Rows } from '../../ui/card';
import { Snippet } from '../../ui/copy';
import { dateAndTime, plural } from '../../ui/format';
import { TEXT_LINK } from '../../ui/link-styles';
import { Code } from '../../ui/prose';
import { BrokenHere } from './session-breaks';

function Receipt({ id }: { id: string }): ReactNode {
  const query = useApi(['receipt', id], (api) => api.receipts[':id'].$get({ param: { id } }));
  return <Loaded query={query}>{(receipt) => <ReceiptPanel receipt={receipt} />}</Loaded>;
}

function textIn({ payload }: SessionEvent, field: string): string | null {
  const value: unknown = typeof payload === 'object' && payload !== null ? Reflect.get(payload, field) : null;
  return typeof value === 'string' ? value : null;
}

function Commit({ event }: { event: SessionEvent }): ReactNode {
  const { id = '' } = useParams();
  const [commit, branch] = [textIn(event, 'commit'), textIn(event, 'branch')];
  return (
    <p className="text-muted">
      <Code>{commit?.slice(0, 8)}</Code>
      {branch && (
        <>
          {' '}
          on <Code>{branch}</Code>
        </>
      )}{' '}
      ·{' '}
      <AppLink to={`/pr?session=${encodeURIComponent(id)}`} className={TEXT_LINK}>
        Describe for review
      </AppLink>
    </p>
  );
}

function Happening({ event }: { event: EventDetail }): ReactNode {
  const [proposal, error] = [textIn(event, 'proposal_id'), textIn(event, 'error')];
  const { text, is_text_cut, payload, summary } = event;
  return (
    <Card title={EVENT_NAMES[event.kind]} note={dateAndTime(event.created_at)}>
      <CardBody className="flex flex-col gap-2">
        <div>
          {text ? (
            // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- a keyboard has to be able to scroll it
            <p key={event.id} tabIndex={0} className="max-h-[60vh] overflow-y-auto wrap-anywhere whitespace-pre-wrap">
              {text}
            </p>
          ) : isToolCall(event) ? (
            <p>
              {event.kind === 'tool' && `${event.tool_name} `}
              <Code>{summary}</Code>
            </p>
          ) : (
            <EventTitle event={event} />
          )}
          {is_text_cut && <p className="text-muted">Only its start was kept.</p>}
          {event.kind !== 'prompt' && <EventOutcome event={event} />}
        </div>
        {error && <pre className="text-bad font-mono text-xs/5 wrap-anywhere whitespace-pre-wrap">{error}</pre>}
        {event.kind === 'commit' && <Commit event={event} />}
        {proposal && (
          <AppLink to={proposalPath(proposal)} className={TEXT_LINK}>
            Open the proposal
          </AppLink>
        )}
        {!proposal && text === null && Boolean(payload) && (
          <details>
            <summary className="text-muted pb-1.5">What was logged</summary>
            <Snippet text={JSON.stringify(payload, null, 2)} label="Copy the details" />
          </details>
        )}
      </CardBody>
    </Card>
  );
}

function BorneOut({ facts }: { facts: EventDetail['bore_out'] }): ReactNode {
  return (
    <Card title="Evidence for" note={plural(facts.length, 'fact')} className="@container">
      <Rows label="Facts borne out">
        {facts.map((fact) => (
          <li key={fact.id} className={FACT_GRID}>
            <div className={FACT_CELL}>
              <EvidenceBadges use={{ evidence: fact.evidence, leaves_trace: true, verdict: null }} />
            </div>
            <div className={FACT_CELL}>
              <FactText fact={fact} />
            </div>
            <p>
              <AppLink to={`${receiptPath(fact.receipt_id)}?fact=${fact.id}`} className={TEXT_LINK}>
                When it was served
              </AppLink>
            </p>
          </li>
        ))}
      </Rows>
    </Card>
  );
}

interface EventPanelProps {
  session: string;
  id: string;
  /** The session's breaks, with those that were marked as none. */
  outcomes: RuleOutcome[];
}

/** Only what is about this one event: what it broke, bore out or went without, and what was served at it. */
export function EventPanel({ session, id, outcomes }: EventPanelProps): ReactNode {
  const param = { id: encodeURIComponent(session), event_id: encodeURIComponent(id) };
  const query = useApi(['event', param], (api) => api.sessions[':id'].events[':event_id'].$get({ param }), {
    keepPrevious: true,
  });
  return (
    <div className="flex min-w-0 flex-col gap-3.5">
      <Loaded query={query}>
        {(event) => (
          <>
            <Happening event={event} />
            <BrokenHere outcomes={outcomes.filter(({ event_id }) => event_id === event.id)} />
            {event.bore_out.length > 0 && <BorneOut facts={event.bore_out} />}
            {event.missed.length > 0 && (
              <Card title="Missed here" note={plural(event.missed.length, 'fact')} className="@container">
                <MissedRows missed={event.missed} />
              </Card>
            )}
            {event.receipt_id && <Receipt id={event.receipt_id} />}
          </>
        )}
      </Loaded>
    </div>
  );
}
