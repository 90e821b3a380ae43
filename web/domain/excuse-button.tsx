import type { ReactNode } from 'react';
import type { RuleOutcome } from '#shared/rules';
import { useAction } from '../api/queries';
import { ErrorNotice } from './page';

/** Marks a break "not a break", or takes the mark back. A teammate's is theirs to mark. */
export function ExcuseButton({
  outcome: { key, event_id, outcome, from_teammate },
}: {
  outcome: RuleOutcome;
}): ReactNode {
  const isExcused = outcome === 'excused';
  const excuse = useAction((api) => api.rules.excuse.$post({ json: { key, event_id, excused: !isExcused } }));
  if (from_teammate) return isExcused && <span className="text-muted shrink-0">Not counted.</span>;
  return (
    <div className="text-muted max-w-1/2 shrink-0 text-right">
      <output>{isExcused && 'Not counted. '}</output>
      <button
        type="button"
        onClick={() => !excuse.isPending && excuse.mutate()}
        className="hover:text-ink min-h-6 underline underline-offset-2"
      >
        {isExcused ? 'Undo' : 'Not a break'}
      </button>
      <ErrorNotice error={excuse.error} />
    </div>
  );
}
