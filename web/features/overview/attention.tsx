import type { ReactNode } from 'react';
import type { Overview } from '#shared/overview';
import { ProblemRows } from '../../domain/problem-rows';
import { Card } from '../../ui/card';
import { plural } from '../../ui/format';
import { Code } from '../../ui/prose';

const SHOWN = 8;

/** What waits for a person. Nothing, when nothing does. */
export function Attention({ overview: { problems, problems_total: total } }: { overview: Overview }): ReactNode {
  if (total === 0) return null;
  return (
    <Card title="Needs you" note={`${plural(total, 'problem')} in the sources. Everything else is still served.`}>
      <ProblemRows problems={problems.slice(0, SHOWN)} />
      {total > SHOWN && (
        <p className="text-muted border-t px-4 py-2.5">
          <Code>ctxkit validate</Code> lists the other {total - SHOWN}.
        </p>
      )}
    </Card>
  );
}
