import { parseObject } from '#platform/json-text';
import { fieldOf, textField, type Payload } from '../payload';
import type { Moment, RuleLoading } from '../rule-loading';
import { tailOf } from '../transcripts/tail';

// A flag or `/instructions` switches rule files off for one session, and no setting shows that. The transcript does.

/** The system prompt, which holds the rule files of an agent's start without their names. */
export function systemPromptIn({ type, data }: Payload): string | null {
  return type === 'system.message' && fieldOf(data, 'role') === 'system' ? textField(data, 'content') : null;
}

/** A rule file that a call has brought, from the repository's root. */
export function discoveredIn({ type, data }: Payload): string | null {
  const kind = type === 'system.notification' ? fieldOf(data, 'kind') : null;
  return fieldOf(kind, 'type') === 'instruction_discovered' ? textField(kind, 'sourcePath') : null;
}

export function reportedRules({
  transcript,
  subagent,
  call,
  at,
}: Moment): ReturnType<Required<RuleLoading>['reported']> {
  // What a subagent's call brings is not written down.
  if (subagent !== null && call !== undefined) return null;
  const { lines } = tailOf(transcript);
  const rowsIn = (some: string[]): Payload[] => some.map(parseObject).filter((row) => row !== null);
  const rows = rowsIn(lines.filter((line) => line.includes('"system.'))).filter(
    (row) => textField(row, 'agentId') === subagent,
  );
  if (call === undefined) {
    const within = rows.flatMap((row) => systemPromptIn(row) ?? []).at(-1);
    return within === undefined ? null : { within };
  }
  const hasCaughtUp = rowsIn(lines.slice(-3)).some((row) => (textField(row, 'timestamp') ?? '') >= at);
  return hasCaughtUp ? rows.flatMap((row) => discoveredIn(row) ?? []) : null;
}
