import type { Relation, Role } from '#shared/work';
import type { Fields, Records } from './format';
import { readJsonLines } from './json-lines';
import * as values from './values';

/** A row belongs to the issue that waits, so `blocks` names a prerequisite. In pm it names a dependent. */
const ROLES = new Map<string, Role>([
  ['blocks', 'prerequisite'],
  ['conditional-blocks', 'prerequisite'],
  ['waits-for', 'prerequisite'],
  ['parent-child', 'parent'],
]);

export function beadsRelation({ depends_on_id, type }: Fields): Relation[] {
  const id = values.idOf(depends_on_id);
  const kind = values.lineOf(type) ?? 'blocks';
  return id === null ? [] : [{ id, kind, role: ROLES.get(kind.toLowerCase().replaceAll('_', '-')) ?? 'related' }];
}

/** The export also holds memories, and the tombstones of deleted issues. */
function isIssue({ _type = 'issue', title, status }: Fields): boolean {
  return (_type === 'issue' || (_type !== 'memory' && title !== undefined)) && status !== 'tombstone';
}

export function readIssues(base: string, path: string): Records {
  const { records, problems } = readJsonLines(base, path);
  return { records: records.filter(({ fields }) => isIssue(fields)), problems };
}
