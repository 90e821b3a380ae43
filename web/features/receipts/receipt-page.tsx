import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import type { ReceiptDetail, ServedFact } from '#shared/receipts';
import { VIA_HOST } from '#shared/vocabulary';
import { useApi } from '../../api/queries';
import { AppLink, receiptPath, sessionPath } from '../../domain/links';
import { Loaded, Page, PageHeader } from '../../domain/page';
import { ReceiptPanel } from '../../domain/receipt-panel';
import { offerOmitted, SaveExpectation, type Offered } from '../../domain/save-expectation';
import { UsageStats } from '../../domain/usage-stats';
import { Card, CardBody, Details } from '../../ui/card';
import { Snippet } from '../../ui/copy';
import { plural } from '../../ui/format';
import { TEXT_LINK } from '../../ui/link-styles';
import { Code } from '../../ui/prose';
import { Time } from '../../ui/time';
import { askAgainPath } from './ask-again';

const TITLE_CHARACTERS = 160;

function offerServed(fact: ServedFact): Offered {
  if (fact.verdict === 'harmful') return { ...fact, standing: 'Marked harmful', side: 'must_not' };
  if (fact.verdict === 'helpful') return { ...fact, standing: 'Marked helpful', side: 'must' };
  return fact.evidence.length > 0 ? { ...fact, standing: 'Used', side: 'must' } : { ...fact, standing: 'Served' };
}

function Expect({ receipt }: { receipt: ReceiptDetail }): ReactNode {
  const { request, cwd, files, author, via, asked, facts, missed, omitted } = receipt;
  // A start or a compaction has no request for a check to repeat.
  if (!asked || asked.kind === 'start' || asked.kind === 'compaction') return null;
  const served = facts.map(offerServed).sort((a, b) => Number(!a.side) - Number(!b.side));
  const offered = [...served, ...missed.map((fact) => ({ ...fact, standing: 'Missed' })), ...omitted.map(offerOmitted)];
  // A pack with no agent has its surface as its author.
  const agent = author === via ? undefined : author;
  return (
    <SaveExpectation asked={{ request, cwd, files, agent, budget: asked.budget, mode: asked.mode }} facts={offered} />
  );
}

function Occasion({ receipt }: { receipt: ReceiptDetail }): ReactNode {
  const { id, request, cwd, files, mode, via, metrics } = receipt;
  return (
    <div className="grid items-start gap-3.5 lg:grid-cols-2">
      <Card title="How it was asked for" actions={<Expect key={id} receipt={receipt} />}>
        <CardBody>
          <Details
            rows={[
              [
                'Request',
                request.length > TITLE_CHARACTERS && (
                  <span key="request" className="whitespace-pre-wrap">
                    {request}
                  </span>
                ),
              ],
              ['Folder', cwd === '' ? 'repository root' : <Code key="folder">{cwd}</Code>],
              ['Files', files.length > 0 && <Code key="files">{files.join(', ')}</Code>],
              ['Ranking', `${mode} mode, through ${via}`],
              ['Framing', `${plural(metrics.protocol_tokens, 'token')} of ids, headings and footer`],
            ]}
          />
        </CardBody>
      </Card>
      {receipt.facts[0] && (
        <Card title="Report a fact as used">
          <CardBody className="flex flex-col gap-2.5">
            <p className="text-muted">
              An agent cites the ids that it found useful. Silence means no evidence, not that a fact was useless.
            </p>
            <Snippet text={`ctxkit usage --receipt ${id} --cite ${receipt.facts[0].label}`} />
          </CardBody>
        </Card>
      )}
    </div>
  );
}

function Byline({ receipt }: { receipt: ReceiptDetail }): ReactNode {
  const { author, branch, served_at, session, via } = receipt;
  return (
    <>
      {author} ·{' '}
      {branch && (
        <>
          <Code>{branch}</Code> ·{' '}
        </>
      )}
      <Time isExact at={served_at} /> ·{' '}
      <AppLink to={sessionPath(session, receipt.event_id ?? undefined)} className={TEXT_LINK}>
        See it in its session
      </AppLink>
      {via !== VIA_HOST && (
        <>
          {' · '}
          <AppLink to={askAgainPath(receipt)} className={TEXT_LINK}>
            What would it get now?
          </AppLink>
        </>
      )}
    </>
  );
}

export function ReceiptPage(): ReactNode {
  const { id = '' } = useParams();
  const query = useApi(['receipt', id], (api) => api.receipts[':id'].$get({ param: { id: encodeURIComponent(id) } }));
  const request = query.data?.request ?? id;
  const title = request.length > TITLE_CHARACTERS ? `${request.slice(0, TITLE_CHARACTERS)}…` : request;
  return (
    <Page name={title} parent={{ label: 'Receipts', to: '/receipts' }}>
      <Loaded query={query}>
        {(receipt) => (
          <>
            <PageHeader title={title} subtitle={<Byline receipt={receipt} />}>
              <UsageStats
                metrics={receipt.metrics}
                pathOf={(list) => `${receiptPath(id)}?tab=${list === 'missed' ? list : 'served'}`}
              />
            </PageHeader>
            <ReceiptPanel receipt={receipt} />
            {receipt.via !== VIA_HOST && <Occasion receipt={receipt} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}
