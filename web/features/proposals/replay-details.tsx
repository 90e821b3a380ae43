import type { ReactNode } from 'react';
import type { MovedFact, ReplayReport } from '#shared/replay';
import { FactContent } from '../../domain/fact-text';
import { AppLink, receiptPath } from '../../domain/links';
import { OMISSIONS } from '../../domain/wording';
import { count, plural } from '../../ui/format';
import { TEXT_LINK } from '../../ui/link-styles';

export const REASONS = { ...OMISSIONS, REMOVED: 'Removed', UNRELATED: 'No longer matches' };

export function signed(value: number): string {
  return value === 0 ? '0' : `${value > 0 ? '+' : '−'}${count(Math.abs(value))}`;
}

function Fold({ summary, label, children }: { summary: string; label: string; children: ReactNode }): ReactNode {
  return (
    <details>
      <summary className="text-muted cursor-pointer">{summary}</summary>
      <ul aria-label={label} className="mt-1.5 flex flex-col gap-1.5">
        {children}
      </ul>
    </details>
  );
}

function Moved({ fact, how, why }: { fact: MovedFact; how: string; why?: string }): ReactNode {
  return (
    <li>
      <p className="line-clamp-2 wrap-anywhere">
        <FactContent fact={fact} />
      </p>
      <p className="text-muted text-xs/5">
        {how} {plural(fact.packs, 'pack')}
        {why && ` · ${why}`}
      </p>
    </li>
  );
}

/** The facts and the packs behind a replay's counts. */
export function ReplayDetails({ report }: { report: ReplayReport }): ReactNode {
  const { facts, packs, gained, reworded, lost, changed_packs } = report;
  const totals = Object.entries({ gained: facts.gained, reworded: facts.reworded, lost: facts.lost })
    .filter(([, total]) => total > 0)
    .map(([part, total]) => `${count(total)} ${part}`);
  const latest = changed_packs.length < packs.changed ? `, the latest ${changed_packs.length}` : '';
  return (
    <>
      <Fold summary={`Facts: ${totals.join(', ')}`} label="Facts that change">
        {gained.map((fact) => (
          <Moved key={fact.key} fact={fact} how="Gained by" />
        ))}
        {reworded.map((fact) => (
          <Moved key={fact.key} fact={fact} how="Reworded in" />
        ))}
        {lost.map((fact) => (
          <Moved key={fact.key} fact={fact} how="Lost from" why={REASONS[fact.reason]} />
        ))}
      </Fold>
      <Fold summary={`Tokens by request${latest}`} label="Packs that change">
        {changed_packs.map(({ receipt_id, request, token_change }) => (
          <li key={receipt_id} className="flex gap-2">
            <AppLink to={receiptPath(receipt_id)} title={request} className={`${TEXT_LINK} truncate`}>
              {request}
            </AppLink>
            <span className="text-muted ml-auto tabular-nums">{signed(token_change)}</span>
          </li>
        ))}
      </Fold>
    </>
  );
}
