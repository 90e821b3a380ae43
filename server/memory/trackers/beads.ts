import { readBeadsHistory } from './beads-history';
import { beadsRelation, readIssues } from './beads-rows';
import { exportPath } from './beads-settings';
import type { TrackerFormat, TrackerLocation } from './format';
import * as values from './values';
import { vocabularyOf } from './vocabulary';

function exportOf(base: string, { root }: TrackerLocation): string[] {
  return [exportPath(base, root) ?? []].flat();
}

export const BEADS: TrackerFormat = {
  vocabulary: () => vocabularyOf([], []),
  itemFiles: exportOf,
  watched: exportOf,
  historyFiles: exportOf,
  history: readBeadsHistory,
  read: readIssues,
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
  timeFields: ['due_at', 'created_at', 'updated_at', 'closed_at'],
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
