import { basename } from 'node:path';
import { parseObject } from '#platform/json-text';
import { textField, type Payload } from '../payload';
import type { Moment } from '../rule-loading';
import { recordsIn } from '../transcripts/rows';
import { tailOf } from '../transcripts/tail';
import { rulesIn } from './transcript-text';

/** Most of the file is records of whole requests, which are not worth parsing. */
const WANTED =
  /"type":\s*"(assistant|tool_result|instructions|nested_memory|hook_additional_context)"|"compact_boundary"/;

function fileOf({ transcript, subagent }: Moment): string {
  if (subagent === null) return transcript;
  return `${transcript.replace(/\.jsonl$/, '')}/subagents/agent-${basename(subagent)}.jsonl`;
}

/** The host writes what it has loaded before the model's next reply. One reply may take several rows. */
function hasReplied(rows: Payload[], call: string | undefined): boolean {
  const replies = rows.filter(({ type }) => type === 'assistant');
  if (call === undefined) return replies.length > 0;
  const asking = replies.findLast(({ message }) => recordsIn(message, 'content').some(({ id }) => id === call));
  const idOf = (row: Payload | undefined): string | null => textField(row?.message, 'id');
  return asking !== undefined && idOf(asking) !== idOf(replies.at(-1));
}

export function reportedRules(moment: Moment): string[] | null {
  const { lines, isWhole } = tailOf(fileOf(moment));
  // Older versions write down nothing that they add to a conversation.
  if (!lines.some((line) => /"type":\s*"attachment"/.test(line))) return null;
  const all = lines
    .filter((line) => WANTED.test(line))
    .map(parseObject)
    .filter((row) => row !== null);
  const compacted = all.findLastIndex(({ subtype }) => subtype === 'compact_boundary');
  const rows = all.slice(compacted + 1);
  const seesMoment = isWhole || compacted >= 0 || moment.call !== undefined;
  if (!seesMoment || !hasReplied(rows, moment.call)) return null;
  return rows.flatMap(({ attachment }) => rulesIn(attachment)).map(({ path }) => path);
}
