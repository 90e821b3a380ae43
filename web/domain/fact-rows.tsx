import { ChevronDown } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import type { OmittedItem, PackItem } from '#shared/packs';
import { SIGNALS } from '#shared/vocabulary';
import { Badge } from '../ui/badge';
import { Rows } from '../ui/card';
import { classes } from '../ui/classes';
import { count, plural } from '../ui/format';
import { Meter } from '../ui/meter';
import { Prose } from '../ui/prose';
import { Empty } from '../ui/states';
import { FactText } from './fact-text';
import { OMISSIONS, reasonsInWords, scoreOf, SIGNAL_NAMES } from './wording';

/** Status, fact, reason and score. In a narrow container they stack. */
export const FACT_GRID =
  'grid grid-cols-[minmax(0,1fr)_auto] gap-x-4 gap-y-1.5 px-4 py-2.5 @2xl:grid-cols-[7rem_minmax(0,1fr)_12rem_auto]';
export const FACT_CELL = 'col-span-2 @2xl:col-span-1';

function ScoreBreakdown({ item }: { item: PackItem }): ReactNode {
  const parts = SIGNALS.flatMap((name) => (item.signals[name] ? [{ name, value: item.signals[name] }] : []));
  return (
    <div className="grid gap-x-10 gap-y-3 px-4 pb-3.5 @2xl:grid-cols-2 @2xl:pl-36">
      <div>
        <p className="font-semibold">Score {scoreOf(item.score)}</p>
        {parts.length === 0 && <p className="text-muted">It is served whatever its score.</p>}
        {parts.map(({ name, value }) => (
          <p key={name} className="flex items-center gap-3">
            <span className="text-muted flex-1">{SIGNAL_NAMES[name]}</span>
            <Meter share={value / item.score} colour="bg-accent" />
            <span className="w-7 text-right tabular-nums">+{scoreOf(value)}</span>
          </p>
        ))}
      </div>
      <div>
        <p className="font-semibold">Why it is here</p>
        {[...reasonsInWords(item), `Costs ${plural(item.tokens, 'token')}`].map((reason) => (
          <p key={reason} className="text-muted">
            <Prose text={reason} />
          </p>
        ))}
      </div>
    </div>
  );
}

interface ServedRowProps {
  item: PackItem;
  status: ReactNode;
  actions?: ReactNode;
  /** Its host loaded it, so it has no score and no reason. */
  isUnranked?: boolean;
  isOpen: boolean;
  onToggle: () => void;
}

export function ServedRow({ item, status, actions, isUnranked, isOpen, onToggle }: ServedRowProps): ReactNode {
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isOpen) row.current?.scrollIntoView({ block: 'nearest' });
  }, [isOpen]);
  return (
    <li ref={row} className={isOpen ? 'bg-page' : undefined}>
      <div className={FACT_GRID}>
        <div className={isUnranked ? undefined : FACT_CELL}>{status}</div>
        <div className={isUnranked ? 'col-span-2 @max-2xl:order-last' : FACT_CELL}>
          <FactText fact={item} />
          {item.staleness.is_stale && <Badge tone="warn">Its file changed since it was verified</Badge>}
        </div>
        {!isUnranked && (
          <p className="text-muted">
            <Prose text={reasonsInWords(item)[0] ?? ''} />
          </p>
        )}
        <div className="-my-1 flex items-start gap-0.5">
          {actions}
          {!isUnranked && (
            <button
              type="button"
              aria-expanded={isOpen}
              aria-label={`Score ${scoreOf(item.score)}: show why`}
              onClick={onToggle}
              className="text-muted hover:bg-hover flex h-7 w-12 items-center justify-end gap-1 rounded-lg px-1 tabular-nums"
            >
              {scoreOf(item.score)}
              <ChevronDown className={classes('size-3.5', isOpen && 'rotate-180')} />
            </button>
          )}
        </div>
      </div>
      {isOpen && !isUnranked && <ScoreBreakdown item={item} />}
    </li>
  );
}

export function OmittedRows({ omitted, total }: { omitted: OmittedItem[]; total: number }): ReactNode {
  if (total === 0)
    return <Empty title="No ranked fact was left out">Facts that the request did not lead to are not listed.</Empty>;
  return (
    <>
      <Rows label="Omitted facts">
        {omitted.map((item) => (
          <li key={item.id} className={FACT_GRID}>
            <div className={FACT_CELL}>
              <Badge tone={item.reason === 'LOW_SCORE' || item.reason === 'DUPLICATE' ? 'neutral' : 'warn'}>
                {OMISSIONS[item.reason]}
              </Badge>
            </div>
            <div className={FACT_CELL}>
              <FactText fact={{ ...item, content: item.content_preview || 'Hidden by an ignore policy.' }} />
            </div>
            <p className="text-muted">{plural(item.tokens, 'token')}</p>
            <p className="text-muted w-8 text-right tabular-nums">{scoreOf(item.score)}</p>
          </li>
        ))}
      </Rows>
      {total > omitted.length && (
        <p className="text-muted border-t px-4 py-2.5">{count(total - omitted.length)} more are not listed.</p>
      )}
    </>
  );
}
