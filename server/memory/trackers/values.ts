import { compareText, isRecord, unique } from '#platform/collections';
import { redact } from '#platform/secrets';
import { clip, oneLine, stripControls, withNewlines } from '#platform/text';
import type { Relation, WorkComment } from '#shared/work';
import type { Fields } from './format';

// A tracker's fields are whatever its files hold. These take what is usable, cleaned, and never throw.

const LONGEST_LINE = 500;
const TIME =
  /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ](\d\d:[\d:.]+) ?(?:UTC|GMT|(Z|[+-]\d\d:?\d\d)(?: [A-Z]{3,4})?)?)?$/i;

export function textOf(value: unknown): string {
  if (typeof value === 'number') return String(value);
  return typeof value === 'string' ? redact(stripControls(withNewlines(value))).trim() : '';
}

export function lineOf(value: unknown): string | null {
  return clip(oneLine(textOf(value)), LONGEST_LINE) || null;
}

export function idOf(value: unknown): string | null {
  const id = typeof value === 'number' ? String(value) : value;
  return typeof id === 'string' && /^[^\s,\p{C}]{1,200}$/u.test(id) ? id : null;
}

export function listOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  return value === undefined || value === null ? [] : [value];
}

export function recordsOf(value: unknown): Fields[] {
  return listOf(value).filter(isRecord);
}

export function linesOf(value: unknown): string[] {
  return unique(listOf(value).flatMap((entry) => lineOf(entry) ?? []));
}

/** The year comes first, since 02/04 could be either month. Without a zone it is UTC, whatever the machine's is. */
export function timeOf(value: unknown): string | null {
  const [, year, month = '', day = '', clock = '00:00', zone = 'Z'] =
    TIME.exec(typeof value === 'string' ? value.trim() : '') ?? [];
  const date = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  const time = year ? Date.parse(`${date}T${clock}${zone}`) : Number.NaN;
  // JavaScript reads 30 February as a day in March.
  return Number.isNaN(time) || new Date(date).getUTCDate() !== Number(day) ? null : new Date(time).toISOString();
}

/** A message for each time that `timeOf` leaves out: those under these names, and those of the item's comments. */
export function unreadTimes(fields: Fields, names: string[]): string[] {
  const comments = recordsOf([fields.comments, fields.notes, fields.learnings].flatMap(listOf));
  const times = [
    ...names.map((name) => ({ name, value: fields[name] })),
    ...comments.map(({ created_at }) => ({ name: "a comment's created_at", value: created_at })),
  ];
  return times.flatMap(({ name, value }) => {
    const written = timeOf(value) === null ? lineOf(value) : null;
    if (written === null) return [];
    return `${name} "${clip(written, 60)}" is not a clear date, so it was left out; write it as YYYY-MM-DD or as an ISO time`;
  });
}

export function priorityOf(value: unknown): number | null {
  const digits = /^P?(\d{1,3})$/i.exec(textOf(value))?.[1];
  return digits === undefined ? null : Number(digits);
}

/** One for each line of a list. A single line is split at its semicolons, except inside code or brackets. */
export function criteriaOf(value: unknown): string[] {
  const lines = listOf(value).flatMap((entry) => textOf(entry).split('\n'));
  const isOneLine = lines.length === 1 && !Array.isArray(value);
  const parts = isOneLine ? (lines[0]?.match(/(?:`[^`]{0,400}`|\([^()]{0,400}\)|[^;])+/g) ?? []) : lines;
  return parts.map((part) => part.replace(/^\s*(?:(?:[-*+]|\d+[.)])\s+)?(?:\[[ xX]\]\s+)?/, '').trim()).filter(Boolean);
}

export function commentsOf(lists: [kind: WorkComment['kind'], value: unknown][]): WorkComment[] {
  const comments = lists.flatMap(([kind, value]) =>
    listOf(value).map((entry) => {
      const fields = isRecord(entry) ? entry : { text: entry };
      return { kind, author: lineOf(fields.author), created_at: timeOf(fields.created_at), text: textOf(fields.text) };
    }),
  );
  return comments.filter(({ text }) => text !== '').sort((a, b) => compareText(a.created_at ?? '', b.created_at ?? ''));
}

/** Without repeats, which arise where a tracker keeps one edge in two fields. */
export function distinctRelations(relations: Relation[]): Relation[] {
  const keyOf = ({ id, kind, role }: Relation): string => `${id} ${role === 'related' ? kind : role}`;
  const byKey = new Map<string, Relation>();
  for (const relation of relations) if (!byKey.has(keyOf(relation))) byKey.set(keyOf(relation), relation);
  return [...byKey.values()];
}
