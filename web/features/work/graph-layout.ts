import type { ItemDetail } from '#shared/work-board';

export interface Cell {
  column: number;
  row: number;
}

/**
 * Work flows from left to right: each prerequisite stands a column before what waits for it. Parents, children and
 * other relations, which order nothing, fill the rows below.
 */
export function layOut({ item, neighbors }: ItemDetail): Map<string, Cell> {
  const columns = new Map([[item.id, 0]]);
  for (const { id, via, role } of neighbors) {
    const from = columns.get(via);
    if (from !== undefined && (role === 'prerequisite' || role === 'dependent')) {
      columns.set(id, from + (role === 'prerequisite' ? -1 : 1));
    }
  }
  const first = Math.min(...columns.values());
  const heights: number[] = [];
  const cells = new Map<string, Cell>();
  for (const [id, signed] of columns) {
    const column = signed - first;
    const row = heights[column] ?? 0;
    cells.set(id, { column, row });
    heights[column] = row + 1;
  }
  const [width, top] = [Math.max(heights.length, 3), Math.max(...heights)];
  const others = neighbors.filter(({ id }) => !cells.has(id));
  // The first of them stands under the item itself.
  others.forEach(({ id }, index) =>
    cells.set(id, { column: (index - first) % width, row: top + Math.floor(index / width) }),
  );
  return cells;
}
