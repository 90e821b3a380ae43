import { childOf } from '#platform/repo-path';
import type { Relation, Role } from '#shared/work';
import type { Fields, TrackerFormat } from './format';
import { readJsonLines } from './json-lines';
import * as values from './values';
import { vocabularyOf } from './vocabulary';

export const BEADS_FILE = 'issues.jsonl';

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
  return id === null ? [] : [{ id, kind, role: ROLES.get(kind) ?? 'related' }];
}

/** The export also holds memories, and the tombstones of deleted issues. */
function isIssue({ _type = 'issue', status }: Fields): boolean {
  return _type === 'issue' && status !== 'tombstone';
}

export const BEADS: TrackerFormat = {
  vocabulary: () => vocabularyOf([], []),
  itemFiles: (_base, { root }) => [childOf(root, BEADS_FILE)],
  read: (base, path) => {
    const { records, problems } = readJsonLines(base, path);
    return { records: records.filter(({ fields }) => isIssue(fields)), problems };
  },
  item: (fields) => ({
    id: values.idOf(fields.id) ?? '',
    title: values.lineOf(fields.title) ?? '',
    type: values.lineOf(fields.issue_type) ?? 'task',
    status: values.lineOf(fields.status) ?? 'open',
    priority: values.priorityOf(fields.priority),
    tags: values.linesOf(fields.labels),
    assignee: values.lineOf(fields.assignee),
    deadline: values.timeOf(fields.due_at),
    blocked_reason: null,
    created_at: values.timeOf(fields.created_at),
    updated_at: values.timeOf(fields.updated_at),
    relations: values.distinctRelations(values.recordsOf(fields.dependencies).flatMap(beadsRelation)),
    files: [],
    docs: [],
  }),
  text: (fields) => ({
    description: values.textOf(fields.description),
    body: values.textOf(fields.design),
    acceptance_criteria: values.criteriaOf(fields.acceptance_criteria),
    tests: [],
    comments: values.commentsOf([
      ['comment', fields.comments],
      ['note', fields.notes],
    ]),
    close_reason: values.textOf(fields.close_reason) || null,
  }),
};
