import type { ReactNode } from 'react';
import type { OutcomeKind, RuleOutcome } from '#shared/rules';
import { classes } from '../ui/classes';
import { Code, Prose } from '../ui/prose';
import { Time } from '../ui/time';
import { AppLink, sessionPath } from './links';

const COLOURS: Partial<Record<OutcomeKind, string>> = { excused: 'text-muted line-through', blocked: 'text-warn' };

/** One action that a check flagged. `children` stand beside its reason. */
export function BreakRow({ outcome, children }: { outcome: RuleOutcome; children?: ReactNode }): ReactNode {
  const { session, session_title, is_session_kept, agent, event_id, action, at, reason } = outcome;
  const untitled = is_session_kept ? 'No prompt' : 'A session that has expired';
  const moment = outcome.tool_call_id === null ? 'At the end of a turn' : 'At a tool call';
  const what = (
    <>
      <span className="flex items-baseline justify-between gap-3">
        <span className="truncate font-semibold group-hover:underline">
          {outcome.from_teammate ? `Shared by ${outcome.person}` : (session_title ?? untitled)}
        </span>
        <span className="text-muted shrink-0 text-xs">
          {agent && `${agent} · `}
          <Time at={at} />
        </span>
      </span>
      <span className={classes('line-clamp-2', COLOURS[outcome.outcome] ?? 'text-bad')}>
        {outcome.outcome === 'blocked' && 'Blocked: '}
        {action === null ? moment : <Code>{action}</Code>}
      </span>
    </>
  );
  return (
    <li className="px-4 py-2.5">
      {is_session_kept ? (
        <AppLink to={sessionPath(session, event_id)} className="group block">
          {what}
        </AppLink>
      ) : (
        what
      )}
      <div className="text-muted flex items-end justify-between gap-3">
        <Prose text={reason} />
        {children}
      </div>
    </li>
  );
}
