import { isRecord } from '#platform/collections';
import type { Fields } from './format';

function childAt(parent: unknown, step: string): unknown {
  if (Array.isArray(parent)) return parent[Number(step)];
  return isRecord(parent) && Object.hasOwn(parent, step) ? parent[step] : undefined;
}

/**
 * Applies one add, replace or remove in place. A step that does not fit the document is ignored, since the line that
 * would have made it fit may be damaged or compacted away.
 */
export function applyStep(document: Fields, op: unknown, path: string[], value: unknown): void {
  const last = path.at(-1);
  const parent = path.slice(0, -1).reduce<unknown>(childAt, document);
  if (last === undefined || last === '__proto__' || (op !== 'add' && op !== 'replace' && op !== 'remove')) return;
  if (Array.isArray(parent)) {
    const index = last === '-' ? parent.length : Number(last);
    if (index >= 0) parent.splice(index, op === 'add' ? 0 : 1, ...(op === 'remove' ? [] : [value]));
  } else if (isRecord(parent)) {
    parent[last] = op === 'remove' ? undefined : value;
  }
}
