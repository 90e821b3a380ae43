import type { ReactNode } from 'react';
import type { Diagnostic } from '#shared/diagnostics';
import { Badge } from '../ui/badge';
import { Rows } from '../ui/card';
import { Code } from '../ui/prose';

export function ProblemRows({ problems }: { problems: Diagnostic[] }): ReactNode {
  return (
    <Rows label="Problems">
      {problems.map(({ severity, path, line, message }, index) => (
        <li key={index} className="flex items-start gap-3 px-4 py-2.5">
          <span className="w-16 shrink-0">
            {severity === 'error' ? <Badge tone="bad">Error</Badge> : <Badge tone="warn">Warning</Badge>}
          </span>
          <p className="min-w-0 wrap-anywhere">
            <Code>{`${path}:${line}`}</Code> <span className="text-muted">{message}</span>
          </p>
        </li>
      ))}
    </Rows>
  );
}
