/** Orders by code unit, so that no locale can change a result. */
export function compareText(left: string, right: string): number {
  if (left === right) return 0;
  return left < right ? -1 : 1;
}

export function unique<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function sumBy<Item>(items: Iterable<Item>, valueOf: (item: Item) => number): number {
  let total = 0;
  for (const item of items) total += valueOf(item);
  return total;
}

/** The share of the larger set that the other has too. */
export function likeness<Item>(a: Set<Item>, b: Set<Item>): number {
  return [...a].filter((item) => b.has(item)).length / Math.max(1, a.size, b.size);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Computes each result once. Past `most` results it starts afresh, so that a long-lived one stays small. */
export function memoized<Result>(compute: (text: string) => Result, most = Infinity): (text: string) => Result {
  const results = new Map<string, Result>();
  return (text) => {
    const known = results.get(text);
    if (known !== undefined) return known;
    if (results.size >= most) results.clear();
    const result = compute(text);
    results.set(text, result);
    return result;
  };
}

/** Computes one result for each object, and keeps it for as long as that object lives. */
export function perObject<Owner extends object, Result, More extends unknown[] = []>(
  compute: (owner: Owner, ...more: More) => Result,
): (owner: Owner, ...more: More) => Result {
  const results = new WeakMap<Owner, Result>();
  return (owner, ...more) => {
    const known = results.get(owner);
    if (known !== undefined) return known;
    const result = compute(owner, ...more);
    results.set(owner, result);
    return result;
  };
}
