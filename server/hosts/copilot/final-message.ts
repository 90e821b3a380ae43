import { basename } from 'node:path';
import { parseObject } from '#platform/json-text';
import { pause } from '#platform/time';
import { fieldOf, textField, type Payload } from '../payload';
import { tailOf } from '../transcripts/tail';

// The event at the end of a turn lacks the agent's last words, which are where it cites facts. The transcript has them.

export const TRANSCRIPT_NAME = 'events.jsonl';
const TAIL_BYTES = 2 ** 17;
/** The host writes its rows about a tenth of a second late. */
const WAITS_MS = [0, 60, 40, 40, 80, 160];

function lastRows(path: string): Payload[] {
  const rows = tailOf(path, TAIL_BYTES).lines.map(parseObject);
  return rows.filter((row): row is Payload => row !== null && row.agentId === undefined);
}

/** Empty if the transcript does not reach this event in time. An earlier turn's message is never taken for it. */
export function finalMessage(payload: Payload): string {
  const [path, timeMs] = [textField(payload, 'transcript_path') ?? '', Date.parse(String(payload.timestamp))];
  if (basename(path) !== TRANSCRIPT_NAME) return '';
  for (const waitMs of WAITS_MS) {
    pause(waitMs);
    const rows = lastRows(path);
    const stop = rows.findLastIndex(
      ({ type, data }) => type === 'hook.start' && fieldOf(fieldOf(data, 'input'), 'timestamp') === timeMs,
    );
    if (stop === -1) continue;
    const last = rows.slice(0, stop).findLast(({ type }) => type === 'assistant.message' || type === 'user.message');
    return last?.type === 'assistant.message' ? (textField(last.data, 'content') ?? '') : '';
  }
  return '';
}
