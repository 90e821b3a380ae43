import type { ReactNode } from 'react';
import type { SessionEvent } from '#shared/sessions';
import type { EventKind } from '#shared/vocabulary';
import { count, plural } from '../ui/format';
import { Code } from '../ui/prose';

type Shown = Omit<SessionEvent, 'payload'>;

export const EVENT_NAMES: Record<EventKind, string> = {
  start: 'Session start',
  prompt: 'Prompt',
  read: 'Read',
  edit: 'Edit',
  run: 'Run',
  tool: 'Tool',
  compaction: 'Compaction',
  subagent: 'Subagent',
  host_rules: 'Host loaded',
  proposal: 'Proposal',
  commit: 'Commit',
  turn_end: 'Answer',
  end: 'Session end',
  gap: 'Gap in the record',
};

export function isToolCall({ kind }: Shown): boolean {
  return kind === 'read' || kind === 'edit' || kind === 'run' || kind === 'tool';
}

export function EventTitle({ event }: { event: Shown }): ReactNode {
  const { kind, summary, tool_name } = event;
  const name = kind === 'tool' ? (tool_name ?? EVENT_NAMES.tool) : EVENT_NAMES[kind];
  if (kind === 'prompt') return <span className="line-clamp-2 font-semibold wrap-anywhere">{summary}</span>;
  return (
    <span className="line-clamp-2 wrap-anywhere">
      {isToolCall(event) ? (
        <>
          {name} <Code>{summary}</Code>
        </>
      ) : (
        <>
          {kind !== 'proposal' && <span className="text-muted">{summary ? `${name}: ` : name}</span>}
          {summary}
        </>
      )}
    </span>
  );
}

/** What came of an event, in a few words. Nothing for one that had no effect on memory. */
export function EventOutcome({ event }: { event: Shown }): ReactNode {
  const { kind, served_facts, already_sent, token_count, evidence_facts, misses, failed, exit_code, subagent } = event;
  const parts: [text: string | false, colour?: string][] = [
    [kind === 'prompt' && 'Prompt'],
    [subagent !== null && kind !== 'subagent' && 'In a subagent'],
    [failed && `Failed${exit_code === null ? '' : `, exit ${exit_code}`}`, 'text-bad'],
    [event.event_type === 'tool_refused' && 'Refused, so it did not run', 'text-warn'],
    [
      (served_facts > 0 || (kind === 'prompt' && event.receipt_id !== null)) &&
        plural(served_facts, isToolCall(event) ? 'more fact' : 'fact'),
    ],
    [served_facts > 0 && plural(token_count, 'token')],
    [kind === 'prompt' && already_sent > 0 && `${count(already_sent)} already sent`],
    [evidence_facts > 0 && `Evidence for ${plural(evidence_facts, 'fact')}`, 'text-good'],
    [misses > 0 && `${count(misses)} missed`, 'text-warn'],
  ];
  return (
    <span className="text-muted block">
      {parts
        .filter(([text]) => text)
        .map(([text, colour], index) => (
          <span key={index}>
            {index > 0 && ' · '}
            <span className={colour}>{text}</span>
          </span>
        ))}
    </span>
  );
}
