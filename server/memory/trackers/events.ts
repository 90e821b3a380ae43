import { unique } from '#platform/collections';
import { clip, oneLine } from '#platform/text';
import { WORK_LIMITS } from '#shared/limits/work';
import { CHANGE_KINDS, type ChangeKind } from '#shared/work-vocabulary';
import type { WorkEvent } from './format';

const MOST_FIELDS = 12;
const LONGEST_NAME = 64;

export interface Happening extends Pick<WorkEvent, 'id' | 'ts' | 'op' | 'author' | 'title' | 'fields'> {
  kinds: ChangeKind[];
  /** What changed, in our words. */
  transitions: string[];
  /** What someone wrote. */
  prose: string[];
}

/** Cuts by code points, and says how many it left out. */
export function excerptOf(text: string, limit: number): [kept: string, omitted: number] {
  const points = text.length <= limit ? [] : Array.from(text);
  return points.length <= limit ? [text, 0] : [points.slice(0, limit).join(''), points.length - limit];
}

export function eventOf({ id, ts, op, author, title, fields, kinds, transitions, prose }: Happening): WorkEvent {
  const [changed, lostWords] = excerptOf(transitions.join('; '), WORK_LIMITS.transitionCharacters);
  const [said, lostProse] = excerptOf(oneLine(unique(prose).join(' ')), WORK_LIMITS.excerptCharacters);
  return {
    id,
    ts,
    op: clip(op, LONGEST_NAME),
    author: author && clip(author, LONGEST_NAME),
    kinds: kinds.length === 0 ? ['updated'] : CHANGE_KINDS.filter((kind) => kinds.includes(kind)),
    title,
    fields: fields.slice(0, MOST_FIELDS).map((field) => clip(field, LONGEST_NAME)),
    text: [changed, said].filter(Boolean).join('. '),
    excerpt_omitted_chars: lostWords + lostProse,
  };
}

export function kindsOfProse(prose: string[]): ChangeKind[] {
  return prose.some((text) => /\bhand(?:ing|ed)?[- ]?(?:off|over)\b/i.test(text)) ? ['handoff'] : [];
}
