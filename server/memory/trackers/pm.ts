import { isRecord, unique } from '#platform/collections';
import { joinInside } from '#platform/repo-path';
import type { TrackerFormat } from './format';
import { pmFolders, pmItemFiles, pmVocabulary, readPmItem } from './pm-files';
import { pmHistoryFiles, readPmHistory } from './pm-history';
import { blockingIds, pmRelations } from './pm-relations';
import * as values from './values';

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
  watched: (base, location, vocabulary) => [location.root, ...pmFolders(base, location, vocabulary)],
  historyFiles: pmHistoryFiles,
  history: readPmHistory,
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
  timeFields: ['deadline', 'created_at', 'updated_at'],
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
