import type { ChangeKind } from '#shared/work-vocabulary';
import { beadsRelation, readIssues } from './beads-rows';
import { eventOf, kindsOfProse, type Happening } from './events';
import type { Fields, History, Vocabulary, WorkEvent } from './format';
import * as values from './values';

/** Beads stamps `updated_at` a moment apart from the change that caused it. */
const SAME_MOMENT_MS = 1000;

type Details = Partial<Pick<Happening, 'kinds' | 'transitions' | 'prose'>>;

function eventsOfIssue(issue: Fields, vocabulary: Vocabulary): WorkEvent[] {
  const [id, title] = [values.idOf(issue.id), values.lineOf(issue.title)];
  if (id === null || title === null) return [];
  const events: WorkEvent[] = [];
  const add = (op: string, time: unknown, author: unknown, details: Details): void => {
    const ts = values.timeOf(time);
    const blank = { fields: [], kinds: [], transitions: [], prose: [] };
    if (ts !== null) events.push(eventOf({ id, ts, op, author: values.lineOf(author), title, ...blank, ...details }));
  };
  const status = vocabulary.status(values.lineOf(issue.status) ?? 'open');
  const [phase, assignee] = [vocabulary.phase(status), values.lineOf(issue.assignee)];

  add('create', issue.created_at, issue.created_by, { kinds: ['new'] });
  for (const row of values.recordsOf(issue.dependencies)) {
    for (const { id: other, kind, role } of beadsRelation(row)) {
      const waits = role === 'prerequisite';
      const transitions = [waits ? `waits for ${other}` : `${kind} ${other}`];
      add('dependency_add', row.created_at, row.created_by, { kinds: waits ? ['blocked'] : [], transitions });
    }
  }
  for (const { created_at, author, text } of values.recordsOf(issue.comments)) {
    const prose = [values.textOf(text)];
    add('comment_add', created_at, author, { kinds: ['comment', ...kindsOfProse(prose)], prose });
  }
  if (phase === 'closed') {
    const prose = [values.textOf(issue.close_reason)];
    add('close', issue.closed_at ?? issue.updated_at, null, { kinds: ['closed'], prose });
  }

  const updated = Date.parse(values.timeOf(issue.updated_at) ?? '');
  if (
    events.some(({ ts }) => Math.abs(Date.parse(ts) - updated) < SAME_MOMENT_MS) &&
    phase !== 'in_progress' &&
    phase !== 'blocked'
  )
    return events;
  const kinds: ChangeKind[] = phase === 'blocked' ? ['blocked'] : phase === 'in_progress' ? ['claim'] : [];
  const priority = values.priorityOf(issue.priority) ?? 'none';
  const transitions = [`now status ${status}`, `priority ${priority}`, `assignee ${assignee ?? 'none'}`];
  add('update', issue.updated_at, null, { kinds, transitions });
  return events;
}

/** The export has no log, so its events are those that its timestamps show. */
export function readBeadsHistory(base: string, path: string, vocabulary: Vocabulary): History {
  // Its damaged lines are named when its items are read.
  const events = readIssues(base, path).records.flatMap(({ fields }) => eventsOfIssue(fields, vocabulary));
  return { events, problems: [] };
}
