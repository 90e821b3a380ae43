import { tailOf } from '#hosts/transcripts/tail';
import { eventTypeOf } from '#memory/ledger/events';
import { statOrNull } from '#platform/files';
import { quickHash } from '#platform/ids';
import type { Agent } from './agent';
import type { EntryOf } from './entry';

const MOST_BYTES = 2 ** 24;
/** The file may grow between the look at its size and the reading of its end. */
const OVERLAP_BYTES = 2 ** 12;

/** A compaction that only the transcript shows, and that is not on the timeline yet. It reads what is new in that file. */
export function unreportedCompaction({ ledger, host, state, entry }: Agent): EntryOf<'compacted'> | null {
  const { type, transcript, origin, agent, session, subagent, root, branch, folder } = entry;
  if (!host?.compactionIn || !transcript || subagent !== null || (type !== 'prompt' && type !== 'after_tool'))
    return null;
  const [size, read] = [statOrNull(transcript)?.size ?? 0, Number(state.notes('read')[0] ?? 0)];
  if (size === read) return null;
  state.clear('read');
  state.note('read', String(size));
  const unread = size > read ? size - read + OVERLAP_BYTES : size;
  const found = host.compactionIn(tailOf(transcript, Math.min(unread, MOST_BYTES)).lines);
  const id = `evt_${quickHash(`${session} ${found?.id}`)}`;
  if (!found || eventTypeOf(ledger, id) !== undefined) return null;
  const place = { origin, agent, session, subagent, transcript, root, branch, folder };
  return { ...place, type: 'compacted', id, at: found.at, fingerprint: null };
}
