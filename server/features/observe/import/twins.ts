import type { TranscriptEvent } from '#hosts/transcripts/reader';
import { storedSummary } from '#memory/ledger/events';
import type { HookEvent } from '#memory/ledger/transcripts';
import { groupBy } from '#platform/collections';
import { quickHash } from '#platform/ids';
import type { Steps } from '#platform/turns';

// A hook and a transcript report the same event in different words, at different times, and often without an id.

/** A hook runs within this time of the row that it is about. */
const MOMENT_MS = 5000;

/** Something in a transcript that a hook may have seen. */
interface Sighting {
  key: string;
  timeMs: number;
}

function labelOf({ type, call, summary, subagent }: HookEvent): string {
  if (type.startsWith('tool_')) return `call ${call}`;
  if (type.startsWith('compaction')) return `compaction ${subagent}`;
  if (type === 'subagent_start') return `${type} ${subagent}`;
  return type === 'session_start' ? type : `${type} ${summary}`;
}

/** The labels that a hook's event may have, if it is this one. */
function labelsOf(event: TranscriptEvent): string[] {
  switch (event.type) {
    case 'after_tool': {
      const { id, tool, input } = event.call;
      // Version 0.1.0 kept only the hash of an id, and Gemini CLI gives its hooks none.
      const hashes = [id ?? '', JSON.stringify([tool, input])].map(quickHash);
      return [id?.slice(0, 200), ...hashes].map((call) => `call ${call}`);
    }
    case 'prompt':
      return [`request ${storedSummary(event.text)}`, 'request'];
    case 'turn_end':
      return [`turn_end ${storedSummary(event.message)}`, 'turn_end'];
    case 'compacted':
      return [`compaction ${event.subagent}`];
    case 'subagent':
      return [`subagent_start ${event.subagent}`, 'subagent_start'];
    case 'start':
      return ['session_start'];
    default:
      return [];
  }
}

/** For the key of each event of a transcript that hooks have recorded, the event that they made of it. */
export function* matchTwins(
  recorded: HookEvent[],
  events: Iterable<TranscriptEvent | null>,
): Steps<Map<string, HookEvent>> {
  const twins = new Map<string, HookEvent>();
  if (recorded.length === 0) return twins;
  const wanted = groupBy(recorded, labelOf);
  const sightings = new Map<string, Sighting[]>([
    ['request', []],
    ['turn_end', []],
    ['subagent_start', []],
    ...[...wanted.keys()].map((label): [string, Sighting[]] => [label, []]),
  ]);
  for (const event of events) {
    if (event)
      for (const label of labelsOf(event)) sightings.get(label)?.push({ key: event.key, timeMs: Date.parse(event.at) });
    yield;
  }
  const pair = (twin: HookEvent, label: string, withinMs: number): boolean => {
    const distance = ({ timeMs }: Sighting): number => Math.abs(timeMs - Date.parse(twin.at));
    const free = (sightings.get(label) ?? []).filter((each) => !twins.has(each.key) && distance(each) <= withinMs);
    const [nearest] = free.sort((a, b) => distance(a) - distance(b));
    if (nearest) twins.set(nearest.key, twin);
    return nearest !== undefined;
  };
  // Where the words differ, as when a host adds to a prompt, only the time is left to go by.
  const unpaired = recorded.filter((twin) => !pair(twin, labelOf(twin), Infinity));
  for (const twin of unpaired) pair(twin, twin.type, MOMENT_MS);
  return twins;
}
