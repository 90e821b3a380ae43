import type { Relation, Role } from '#shared/work';
import type { Fields } from './format';
import * as values from './values';

/** pm's extensions define further kinds in code, which is never run. Those count as related. */
const ROLES = new Map<string, Role>([
  ['blocked_by', 'prerequisite'],
  ['depends_on', 'prerequisite'],
  ['blocks', 'dependent'],
  ['parent', 'parent'],
  ['child_of', 'parent'],
  ['epic', 'parent'],
  ['child', 'child'],
  ['parent_child', 'child'],
  ['task', 'child'],
]);

function relationTo(target: unknown, kind: string): Relation[] {
  const id = values.idOf(target);
  return id === null ? [] : [{ id, kind, role: ROLES.get(kind.toLowerCase().replaceAll('-', '_')) ?? 'related' }];
}

/** The `blocked_by` field holds ids, or else a reason in words. */
export function blockingIds({ blocked_by }: Fields): string[] {
  const parts = values.linesOf(blocked_by).flatMap((line) => line.split(/\s*,\s*/));
  return parts.every((part) => /^\S+-\S+$/.test(part)) ? parts : [];
}

export function pmRelations(fields: Fields): Relation[] {
  return values.distinctRelations([
    ...values
      .recordsOf(fields.dependencies)
      .flatMap(({ id, kind }) => relationTo(id, values.lineOf(kind) ?? 'related')),
    ...blockingIds(fields).flatMap((id) => relationTo(id, 'blocked_by')),
    ...relationTo(fields.parent, 'parent'),
    ...relationTo(fields.duplicate_of, 'duplicate_of'),
  ]);
}
