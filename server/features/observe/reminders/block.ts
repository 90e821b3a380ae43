import type { Host } from '#hosts/host';
import type { Entry } from '../agents/entry';

/** Some hosts send the event before a call only to ask whether it may run. Facts and the record wait for its result. */
export function onlyAsks(host: Host | undefined, entry: Entry): boolean {
  return entry.type === 'before_tool' && !entry.delegates && !host?.heeds.includes('context_before_call');
}
