import { setImmediate as breathe } from 'node:timers/promises';

/** Few enough that a request waits only a moment, and enough that busy neighbours do not hold the work up. */
const ITEMS_A_TURN = 25;

/** A `flatMap` that lets other requests be answered on the way. */
export async function flatMapInTurns<Item, Result>(items: Item[], map: (item: Item) => Result[]): Promise<Result[]> {
  const results: Result[] = [];
  for (const [index, item] of items.entries()) {
    if (index % ITEMS_A_TURN === 0) await breathe();
    results.push(...map(item));
  }
  return results;
}
