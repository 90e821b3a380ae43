import { bitsOf, type Head, type Heads } from '#memory/trackers/history';
import type { WorkItem } from '#shared/work';
import { CHANGE_KINDS, type ChangeKind } from '#shared/work-vocabulary';
import { NO_PRIORITY, type Board } from '../board';

/** A row that no event states: what an event did to a dependent item, or a claim, which has no event. */
export type Derived = [event: number, item: string, op: 'blocked' | 'unblocked' | 'own_claim'];

/** A row before it is worded: an event's number, or a derived row. */
export type Entry = number | Derived;

export interface Placed {
  entry: Entry;
  item: string;
  /** The kind's rank, then the item's priority. */
  weight: number;
  time: number;
}

const [BLOCKED, BLOCKING, UNBLOCKED] = [bitsOf(['blocked']), bitsOf(['blocking']), bitsOf(['unblocked'])];
const [CLOSED, REOPENED] = [bitsOf(['closed']), bitsOf(['reopened'])];
const ORDERING = BLOCKED | BLOCKING | UNBLOCKED;
const LAST = CHANGE_KINDS.length;

/** The kinds among `bits` that say the item is blocked or free, when by now it is otherwise. */
export function undoneKinds({ graph }: Board, item: WorkItem | undefined, bits: number): number {
  if ((bits & ORDERING) === 0) return 0;
  if (!item || item.phase === 'closed') return bits & ORDERING;
  return bits & (graph.isBlocked(item) ? UNBLOCKED : BLOCKED);
}

function weightOf(rank: number, item: WorkItem | undefined): number {
  return rank * (NO_PRIORITY + 1) + (item?.priority ?? NO_PRIORITY);
}

/** An event ranks by its weightiest kind that still stands, so a handoff is not buried with a block that was lifted. */
function rankOf(board: Board, item: WorkItem | undefined, bits: number): number {
  const standing = bits & ~undoneKinds(board, item, bits);
  return standing === 0 ? LAST : 31 - Math.clz32(standing & -standing);
}

function derivedRow([number, time]: Head, item: WorkItem, op: Derived[2] & ChangeKind): Placed {
  return { entry: [number, item.id, op], item: item.id, weight: weightOf(CHANGE_KINDS.indexOf(op), item), time };
}

/** Closing an item frees those that waited only for it, and reopening it blocks them. */
function consequences({ tracker, graph }: Board, turns: Map<WorkItem, Head>): Placed[] {
  const rows = new Map<WorkItem, Placed>();
  for (const [item, head] of turns) {
    const isClosed = item.phase === 'closed';
    for (const dependent of graph.idsAs('dependent', item.id).flatMap((id) => tracker.items.get(id) ?? [])) {
      if (dependent.phase === 'closed' || (isClosed && graph.waitsFor(dependent).length > 0)) continue;
      const isLatest = head[1] >= (rows.get(dependent)?.time ?? -Infinity);
      if (isLatest) rows.set(dependent, derivedRow(head, dependent, isClosed ? 'unblocked' : 'blocked'));
    }
  }
  return [...rows.values()];
}

/** A row for each wanted event and for what follows from it, in no order. */
export function placeEvents(board: Board, heads: Heads, isWanted: (head: Head) => boolean): Placed[] {
  const rows: Placed[] = [];
  const turns = new Map<WorkItem, Head>();
  for (const [id, own] of heads) {
    const item = board.tracker.items.get(id);
    const turn = item?.phase === 'closed' ? CLOSED : REOPENED;
    for (const head of own) {
      const bits = head[2];
      if (bits === 0 || !isWanted(head)) continue;
      rows.push({ entry: head[0], item: id, weight: weightOf(rankOf(board, item, bits), item), time: head[1] });
      if (item && bits & turn) turns.set(item, head);
    }
  }
  return rows.concat(consequences(board, turns));
}

export function isClaimedBy(item: WorkItem | undefined, author: string | undefined): boolean {
  return item !== undefined && item.phase !== 'closed' && item.assignee === author;
}

export function placeOwnClaims({ tracker }: Board, author: string | undefined): Placed[] {
  const claims = [...tracker.items.values()].filter((item) => isClaimedBy(item, author));
  return claims.map((item) => derivedRow([0, Date.parse(item.updated_at ?? '') || 0, 0], item, 'own_claim'));
}

export function byRank(a: Placed, b: Placed): number {
  return a.weight - b.weight || b.time - a.time;
}
