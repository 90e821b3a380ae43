// A list whose items are too short to serve alone is one fact, on one line.

const TINY_ITEM_BYTES = 22;
const BETWEEN = '; ';

export function hasTinyCount({ length }: unknown[]): boolean {
  return length >= 3 && length <= 30;
}

export function joinedIfTiny(items: string[]): string | null {
  const areTiny = Buffer.byteLength(items.join('')) <= TINY_ITEM_BYTES * items.length;
  return areTiny && !items.some((item) => /[\n`]/.test(item)) ? items.join(BETWEEN) : null;
}

/** The items of a fact that was such a list. None for any other. */
export function tinyItemsOf({ content, line, endLine }: { content: string; line: number; endLine: number }): string[] {
  const items = content.split(BETWEEN);
  return endLine - line >= 2 && hasTinyCount(items) && joinedIfTiny(items) !== null ? items : [];
}
