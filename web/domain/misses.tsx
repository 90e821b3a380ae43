import type { ReactNode } from 'react';
import type { MissedFact } from '#shared/receipts';
import { Badge } from '../ui/badge';
import { Rows } from '../ui/card';
import { Code } from '../ui/prose';
import { FACT_CELL, FACT_GRID } from './fact-rows';
import { FactText } from './fact-text';

/** The three cells of a row in `FACT_GRID`, around what the miss is of. */
export function MissCells({
  miss,
  children,
}: {
  miss: Pick<MissedFact, 'file' | 'served_late'>;
  children: ReactNode;
}): ReactNode {
  return (
    <>
      <div className={FACT_CELL}>
        <Badge tone="warn">{miss.served_late ? 'Served too late' : 'Never served'}</Badge>
      </div>
      <div className={FACT_CELL}>{children}</div>
      <p className="text-muted">
        The agent edited <Code>{miss.file}</Code>
        {miss.served_late && ' before it had this'}
      </p>
    </>
  );
}

export function MissedRows({ missed }: { missed: MissedFact[] }): ReactNode {
  return (
    <Rows label="Missed facts">
      {missed.map((fact) => (
        <li key={fact.id} className={FACT_GRID}>
          <MissCells miss={fact}>
            <FactText fact={fact} />
          </MissCells>
        </li>
      ))}
    </Rows>
  );
}
