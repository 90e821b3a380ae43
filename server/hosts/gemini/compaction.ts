import { parseObject } from '#platform/json-text';
import type { Compaction } from '../host';
import { textField, type Payload } from '../payload';
import { textsOf, timeOf } from '../transcripts/rows';

// No event tells that a chat was compressed. The transcript gains the summary, as if the user had said it, then this
// reply, and then a copy of each message that was kept.

const REPLY = 'Got it. Thanks for the additional context!';

export function followsSummary({ type, content, model }: Payload): boolean {
  return type === 'gemini' && model === undefined && textsOf(content).join() === REPLY;
}

export function compactionIn(lines: string[]): Compaction | null {
  const rows = lines.filter((line) => line.includes(REPLY)).map(parseObject);
  const row = rows.findLast((each) => each !== null && followsSummary(each));
  const [id, at] = [textField(row, 'id'), timeOf(row?.timestamp)];
  return id === null || at === null ? null : { id, at };
}
