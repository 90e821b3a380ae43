import { join } from 'node:path';
import { isRecord, unique } from '#platform/collections';
import { listOrEmpty } from '#platform/files';
import { shortHash } from '#platform/ids';
import { childOf, nameOf } from '#platform/repo-path';
import type { Role } from '#shared/work';
import type { ChangeKind } from '#shared/work-vocabulary';
import { eventOf, kindsOfProse } from './events';
import type { Fields, History, IsWithheld, TrackerLocation, Vocabulary, WorkEvent } from './format';
import { problemIn, readJsonLines } from './json-lines';
import { applyStep } from './json-patch';
import { pmFolders } from './pm-files';
import { blockingIds, pmRelations } from './pm-relations';
import * as values from './values';

const WRITINGS = ['comments', 'notes', 'learnings'];
const KINDS_OF_OPS = new Map<string, ChangeKind>([
  ['create', 'new'],
  ['claim', 'claim'],
  ['release', 'handoff'],
  ['handoff', 'handoff'],
  ['delete', 'deleted'],
]);

/** The parts of an item whose changes are spelt out. */
interface State {
  status: string;
  priority: number | null;
  assignee: string | null;
  waitsFor: string[];
  holdsUp: string[];
}

/** `_workspace.jsonl` records changes to the settings, which can hold keys. */
export function pmHistoryFiles(
  base: string,
  location: TrackerLocation,
  vocabulary: Vocabulary,
  isWithheld: IsWithheld,
): string[] {
  const folder = childOf(location.root, 'history');
  const folders = pmFolders(base, location, vocabulary);
  const homesOf = (id: string): string[] => folders.flatMap((home) => [`${home}/${id}.toon`, `${home}/${id}.md`]);
  return listOrEmpty(join(base, folder))
    .filter((name) => name.endsWith('.jsonl') && !name.startsWith('_') && !name.startsWith('.'))
    .map((name) => name.replace(/\.jsonl$/, ''))
    .filter((id) => !isWithheld(id, () => homesOf(id)))
    .map((id) => `${folder}/${id}.jsonl`);
}

function stateOf(item: Fields, vocabulary: Vocabulary): State {
  const relations = pmRelations(item);
  const withRole = (wanted: Role): string[] => relations.filter(({ role }) => role === wanted).map(({ id }) => id);
  return {
    status: vocabulary.status(values.lineOf(item.status) ?? ''),
    priority: values.priorityOf(item.priority),
    assignee: values.lineOf(item.assignee),
    waitsFor: [...withRole('prerequisite'), ...(blockingIds(item).length > 0 ? [] : values.linesOf(item.blocked_by))],
    holdsUp: withRole('dependent'),
  };
}

function compare(before: State, after: State, { phase }: Vocabulary): [words: string, kind: ChangeKind | null][] {
  const changes: [string, ChangeKind | null][] = [];
  const [was, is] = [phase(before.status), phase(after.status)];
  const isNew = before.status === '';
  const arrow = (name: string, from: unknown, to: unknown): string =>
    `${name} ${isNew ? '' : `${values.textOf(from) || 'none'} → `}${values.textOf(to) || 'none'}`;
  const kindOfMove = (): ChangeKind | null => {
    if (was === is) return null;
    if (is === 'blocked' || is === 'closed') return is;
    if (was === 'closed') return 'reopened';
    return was === 'blocked' ? 'unblocked' : null;
  };
  if (before.status !== after.status) changes.push([arrow('status', before.status, after.status), kindOfMove()]);
  if (before.priority !== after.priority) {
    changes.push([arrow('priority', before.priority, after.priority), isNew ? null : 'reprioritized']);
  }
  if (before.assignee !== after.assignee) {
    changes.push([arrow('assignee', before.assignee, after.assignee), after.assignee === null ? null : 'claim']);
  }
  // What a closed item waited for no longer matters.
  if (is === 'closed') return changes;
  const only = (some: string[], others: string[]): string[] => some.filter((id) => !others.includes(id));
  for (const id of only(after.waitsFor, before.waitsFor)) changes.push([`waits for ${id}`, 'blocked']);
  for (const id of only(before.waitsFor, after.waitsFor)) changes.push([`no longer waits for ${id}`, 'unblocked']);
  for (const id of only(after.holdsUp, before.holdsUp)) changes.push([`blocks ${id}`, 'blocking']);
  for (const id of only(before.holdsUp, after.holdsUp)) changes.push([`no longer blocks ${id}`, null]);
  return changes;
}

/** Applies a line's patch, and returns the fields that it touched. Older lines say `front_matter` for `metadata`. */
function applyPatch(item: Fields, patch: unknown): string[] {
  const touched = values.recordsOf(patch).flatMap(({ op, path, value }) => {
    if (typeof path !== 'string') return [];
    const steps = path
      .replace(/^\/(metadata|front_matter)(?=\/|$)/, '')
      .split('/')
      .slice(1);
    if (steps.length > 0) applyStep(item, op, steps, value);
    else
      for (const [name, field] of Object.entries(isRecord(value) ? value : {})) applyStep(item, 'add', [name], field);
    return steps.slice(0, 1);
  });
  return unique(touched).filter((name) => name !== 'updated_at');
}

function writingsOf(item: Fields): unknown[] {
  return WRITINGS.flatMap((name) => values.listOf(item[name])).map((entry) => (isRecord(entry) ? entry.text : entry));
}

/** Replays one item's history, since a patch alone does not say what a field was before. */
export function readPmHistory(base: string, path: string, vocabulary: Vocabulary): History {
  const { records, problems } = readJsonLines(base, path);
  const id = values.idOf(nameOf(path).replace(/\.jsonl$/, ''));
  const events: WorkEvent[] = [];
  const item: Fields = {};
  let [state, title] = [stateOf(item, vocabulary), ''];
  for (const { fields: entry, line } of records) {
    const [ts, op] = [values.timeOf(entry.ts), values.lineOf(entry.op)];
    if (id === null || ts === null || op === null) {
      const message = `has no usable ${id === null ? 'item id' : ts === null ? 'ts' : 'op'}, so this line was skipped`;
      problems.push(problemIn(path, { code: 'INVALID_LINE', line, message }));
      continue;
    }
    const [before, written] = [state, new Set(writingsOf(item))];
    const fields = applyPatch(item, entry.patch);
    state = stateOf(item, vocabulary);
    if (title === '' || fields.includes('title')) title = values.lineOf(item.title) ?? title;

    const isRewrite = op.startsWith('history_');
    const changes = isRewrite || op === 'delete' ? [] : compare(before, state, vocabulary);
    const comments = isRewrite ? [] : writingsOf(item).filter((text) => !written.has(text));
    const reasons = fields.filter((name) => name === 'close_reason' || name === 'blocked_reason');
    const prose = [...comments, ...reasons.map((name) => item[name]), entry.message].map(values.textOf).filter(Boolean);
    const kinds = [
      isRewrite ? 'rewritten' : KINDS_OF_OPS.get(op),
      comments.length > 0 ? 'comment' : null,
      ...changes.map(([, kind]) => kind),
      ...kindsOfProse(prose),
    ] as const;
    events.push({
      ...eventOf({
        id,
        ts,
        op,
        author: values.lineOf(entry.author),
        title,
        fields: op === 'create' || op === 'delete' || isRewrite ? [] : values.linesOf(fields),
        kinds: kinds.flatMap((kind) => kind ?? []),
        transitions: changes.map(([words]) => words),
        prose,
      }),
      mark: shortHash(8, JSON.stringify([entry.author, entry.patch, entry.message])),
    });
  }
  return { events, problems };
}
