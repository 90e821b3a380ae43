function editDistance(left: string, right: string): number {
  let previous = Array.from({ length: right.length + 1 }, (_, index) => index);
  for (let row = 1; row <= left.length; row++) {
    const current = [row];
    for (let column = 1; column <= right.length; column++) {
      const replaced = (previous[column - 1] ?? 0) + (left[row - 1] === right[column - 1] ? 0 : 1);
      current.push(Math.min(replaced, (previous[column] ?? 0) + 1, (current[column - 1] ?? 0) + 1));
    }
    previous = current;
  }
  return previous[right.length] ?? 0;
}

/** The known name that `written` is probably a misspelling of. */
export function closestName(written: string, known: readonly string[]): string | null {
  const lower = written.slice(0, 100).toLowerCase();
  let best: string | null = null;
  let bestDistance = lower.length <= 4 ? 2 : 3;
  for (const name of known) {
    const distance = editDistance(lower, name.toLowerCase());
    if (distance < bestDistance) [best, bestDistance] = [name, distance];
  }
  return best;
}

/** A hint that names the likely meaning, or null when nothing is close. */
export function didYouMean(written: string, known: readonly string[]): string | null {
  const meant = closestName(written, known);
  return meant ? `Did you mean "${meant}"?` : null;
}
