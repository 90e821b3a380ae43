import { isRecord, unique } from '#platform/collections';
import { joinInside } from '#platform/repo-path';
import type { Relation, Role } from '#shared/work';
import type { Fields, TrackerFormat } from './format';
import { pmItemFiles, pmVocabulary, readPmItem } from './pm-files';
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
function blockingIds({ blocked_by }: Fields): string[] {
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

function linksOf(value: unknown, project: string): string[] {
  const links = values.listOf(value).flatMap((entry) => {
    const written = values.lineOf(isRecord(entry) ? entry.path : entry);
    if (written === null) return [];
    return written.includes('://') ? written : joinInside(project, written) || written;
  });
  return unique(links);
}

export const PM: TrackerFormat = {
  vocabulary: pmVocabulary,
  itemFiles: pmItemFiles,
  read: readPmItem,
  item: (fields, { project }) => ({
    id: values.idOf(fields.id) ?? '',
    title: values.lineOf(fields.title) ?? '',
    type: values.lineOf(fields.type) ?? 'Item',
    status: values.lineOf(fields.status) ?? '',
    priority: values.priorityOf(fields.priority),
    tags: values.linesOf(fields.tags),
    assignee: values.lineOf(fields.assignee),
    deadline: values.timeOf(fields.deadline),
    blocked_reason:
      values.lineOf(fields.blocked_reason) ??
      (blockingIds(fields).length > 0 ? null : values.lineOf(fields.blocked_by)),
    created_at: values.timeOf(fields.created_at),
    updated_at: values.timeOf(fields.updated_at),
    relations: pmRelations(fields),
    files: linksOf(fields.files, project),
    docs: linksOf(fields.docs, project),
  }),
  text: (fields) => ({
    description: values.textOf(fields.description),
    body: values.textOf(fields.body),
    acceptance_criteria: values.criteriaOf(fields.acceptance_criteria),
    tests: values
      .recordsOf(fields.tests)
      .map(({ command, path, note }) => ({ command: values.textOf(command ?? path), note: values.lineOf(note) }))
      .filter(({ command }) => command !== ''),
    comments: values.commentsOf([
      ['comment', fields.comments],
      ['note', fields.notes],
      ['learning', fields.learnings],
    ]),
    close_reason: values.textOf(fields.close_reason) || values.textOf(fields.resolution) || null,
  }),
};
