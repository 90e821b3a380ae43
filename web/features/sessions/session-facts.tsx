import type { ReactNode } from 'react';
import type { SessionSummary } from '#shared/sessions';
import { plural } from '../../ui/format';
import { Code } from '../../ui/prose';

function durationOf({ started_at, last_seen_at }: SessionSummary): string {
  const minutes = Math.round((Date.parse(last_seen_at) - Date.parse(started_at)) / 60_000);
  if (minutes < 1) return 'under a minute';
  if (minutes < 120) return `${minutes} min`;
  return minutes < 48 * 60 ? `${Math.round(minutes / 60)} h` : `${Math.round(minutes / (24 * 60))} days`;
}

export function SessionFacts({ session }: { session: SessionSummary }): ReactNode {
  const { agent_id, branch, prompt_count, tool_call_count } = session;
  return (
    <>
      {agent_id && `${agent_id} · `}
      {branch && (
        <>
          <Code>{branch}</Code> ·{' '}
        </>
      )}
      {durationOf(session)} · {plural(prompt_count, 'prompt')} · {plural(tool_call_count, 'tool call')}
    </>
  );
}
