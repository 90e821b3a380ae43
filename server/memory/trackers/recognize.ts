import { groupBy } from '#platform/collections';
import type { WorkEvent } from './format';

// Events have no ids, and history files are redacted, repaired and merged. An event that is taken for an earlier one
// never reaches a cursor, so two are the same only on some sign of it.

export interface Numbered {
  number: number;
  json: string;
  event: WorkEvent;
}

type Likeness = (old: WorkEvent, event: WorkEvent) => boolean;

/** How something that stands in for removed words begins. */
const STAND_IN = /[[<]|\*{3}|redacted/i;
const EDITS_THE_LOG = /^history_(?!compact)/;

/** Redaction and repair change what an event says, and leave these alone. Several events may share them. */
export function identityOf({ id, ts, op }: WorkEvent): string {
  return `${id} ${ts} ${op}`;
}

/** Whether `text` is `whole`, cut short after a word or with a stand-in from some point on. */
function isLessOf(text: string, whole: string): boolean {
  const at = text.search(STAND_IN);
  return at === -1 ? `${whole} `.startsWith(`${text} `) : whole.startsWith(text.slice(0, at));
}

function isSameLine(old: WorkEvent, event: WorkEvent): boolean {
  return old.mark !== undefined && old.mark === event.mark;
}

/** Either way round, since a checkout can bring back what was redacted. */
function differsByRedaction(old: WorkEvent, event: WorkEvent): boolean {
  const agree = (a: string, b: string): boolean => isLessOf(a, b) || isLessOf(b, a);
  return (
    old.fields.join() === event.fields.join() &&
    agree(old.author ?? '', event.author ?? '') &&
    agree(old.text, event.text)
  );
}

/** Of the candidates that are alike, removes and returns the one that reads the same for longest. */
function takeClosest(candidates: Numbered[], event: WorkEvent, isAlike: Likeness): Numbered | undefined {
  const alike = candidates.filter((old) => isAlike(old.event, event));
  const text = alike.length > 1 ? JSON.stringify(event) : '';
  const shared = alike.map(({ json }) => text.split('').findIndex((unit, index) => unit !== json[index]));
  const closest = alike[shared.indexOf(Math.max(...shared))];
  if (closest) candidates.splice(candidates.indexOf(closest), 1);
  return closest;
}

/** For each event, the earlier one that it is. The surest signs go first. */
export function recognize(events: WorkEvent[], known: Numbered[]): (Numbered | undefined)[] {
  const byJson = groupBy(known, ({ json }) => json);
  const found = events.map((event) => byJson.get(JSON.stringify(event))?.shift());
  const left = groupBy([...byJson.values()].flat(), ({ event }) => identityOf(event));
  const pairUp = (isAlike: Likeness): void => {
    for (const [index, event] of left.size > 0 ? events.entries() : [])
      found[index] ??= takeClosest(left.get(identityOf(event)) ?? [], event, isAlike);
  };
  pairUp(isSameLine);
  pairUp(differsByRedaction);
  // The tracker itself says that it has just changed earlier lines, which may now read quite otherwise.
  if (events.some(({ op }, index) => !found[index] && EDITS_THE_LOG.test(op))) pairUp(() => true);
  return found;
}
