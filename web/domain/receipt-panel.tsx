import { ThumbsDown, ThumbsUp } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ReceiptDetail, ServedFact, Verdict } from '#shared/receipts';
import { VIA_HOST } from '#shared/vocabulary';
import { useAction } from '../api/queries';
import { Button } from '../ui/button';
import { Card, Rows } from '../ui/card';
import { count } from '../ui/format';
import { Legend } from '../ui/meter';
import { Empty } from '../ui/states';
import { Tabs } from '../ui/tabs';
import { useAddress } from './address';
import { EvidenceBadges, levelOf, USE_LEVELS } from './evidence';
import { OmittedRows, ServedRow } from './fact-rows';
import { MissedRows } from './misses';
import { PackText, PackWarnings } from './pack-parts';
import { ErrorNotice } from './page';
import { TokenStrip } from './token-strip';
import { whyEmpty } from './why-empty';

function VerdictButtons({ verdict, onChange }: { verdict: Verdict; onChange: (verdict: Verdict) => void }): ReactNode {
  return (['helpful', 'harmful'] as const).map((choice) => (
    <Button
      key={choice}
      variant="icon"
      aria-label={`Mark ${choice}`}
      title={`Mark ${choice}`}
      aria-pressed={verdict === choice}
      onClick={() => onChange(verdict === choice ? null : choice)}
    >
      {choice === 'helpful' ? <ThumbsUp /> : <ThumbsDown />}
    </Button>
  ));
}

function byUse(facts: ServedFact[]): ServedFact[] {
  const levels = Object.keys(USE_LEVELS);
  const position = (fact: ServedFact): number => levels.indexOf(levelOf(fact));
  return facts.toSorted((a, b) => position(a) - position(b) || b.score - a.score);
}

/** One receipt: what was served and used, what was left out or missed, and the exact text. */
export function ReceiptPanel({ receipt }: { receipt: ReceiptDetail }): ReactNode {
  const [read, change] = useAddress();
  const selected = read('fact');
  const isHosts = receipt.via === VIA_HOST;
  const facts = byUse(receipt.facts);
  const judge = useAction((api, { fact, verdict }: { fact: string; verdict: Verdict }) =>
    api.receipts[':id'].facts[':fact'].$patch({ param: { id: receipt.id, fact }, json: { verdict } }),
  );
  const segments = facts.map((fact) => ({
    id: fact.id,
    tokens: fact.tokens,
    label: fact.content,
    colour: USE_LEVELS[levelOf(fact)].colour,
  }));

  const served =
    facts.length === 0 ? (
      <Empty title="Nothing was served">{whyEmpty(receipt)}</Empty>
    ) : (
      <Rows label="Served facts">
        {facts.map((fact) => (
          <ServedRow
            key={fact.id}
            item={fact}
            status={<EvidenceBadges use={fact} />}
            actions={
              <VerdictButtons verdict={fact.verdict} onChange={(verdict) => judge.mutate({ fact: fact.id, verdict })} />
            }
            isUnranked={isHosts}
            isOpen={fact.id === selected}
            onToggle={() => change({ fact: fact.id === selected ? '' : fact.id }, true)}
          />
        ))}
      </Rows>
    );
  const budget = receipt.budget_tokens > 0 ? ` of ${count(receipt.budget_tokens)}` : '';

  return (
    <Card
      title="Receipt"
      note={`${count(receipt.total_tokens)}${budget} tokens`}
      actions={facts.length > 0 && <Legend entries={Object.values(USE_LEVELS)} />}
      className="@container"
    >
      <div className="flex flex-col gap-3 px-4 pb-3">
        {facts.length > 0 && (
          <TokenStrip segments={segments} selected={selected} onSelect={(fact) => change({ fact, tab: '' }, true)} />
        )}
        <PackWarnings warnings={receipt.warnings} />
        <ErrorNotice error={judge.error} />
      </div>
      <Tabs
        label="Parts of the receipt"
        selected={read('tab')}
        onSelect={(tab) => change({ tab }, true)}
        tabs={[
          { id: 'served', label: 'Served', count: facts.length, content: served },
          {
            id: 'omitted',
            label: 'Omitted',
            count: receipt.omitted_total,
            content: <OmittedRows omitted={receipt.omitted} total={receipt.omitted_total} />,
          },
          {
            id: 'missed',
            label: 'Missed',
            count: receipt.missed.length,
            content:
              receipt.missed.length > 0 ? (
                <MissedRows missed={receipt.missed} />
              ) : (
                <Empty title="Nothing was missed">
                  A miss is a fact about a file that the agent edited without it.
                </Empty>
              ),
          },
          { id: 'text', label: 'As delivered', content: <PackText text={receipt.text} /> },
        ].filter(({ id, count: rows }) => !(isHosts && rows === 0 && id !== 'served'))}
      />
    </Card>
  );
}
