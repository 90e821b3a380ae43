import type { Contest, Dispute } from '#memory/ledger/conflicts';
import { alignSides, editsIn, wordsOf } from '#platform/text-diff';
import { fingerprint, sameData } from '#platform/yaml/data';
import type { MergeSegment } from '#shared/conflicts';
import { valueText } from '../value-text';

/** Whether the contest is merged word by word. Anything else is taken whole from one side. */
export function isWordy({ base, values }: Contest): boolean {
  return typeof base === 'string' && values.every((value) => typeof value === 'string');
}

/** Text, or a list of texts, which is typed with one on each line. */
export function isTypable({ values }: Pick<Contest, 'values'>): boolean {
  const texts = values.filter((value) => value !== null).flat();
  return texts.length > 0 && texts.every((text) => typeof text === 'string');
}

function segmentsOf(contest: Contest, { sides }: Pick<Dispute, 'sides'>, nextIndex: () => number): MergeSegment[] {
  const ids = sides.map(({ id }) => id);
  const was = valueText(contest.base) ?? '';
  const texts = contest.values.map(valueText);
  const overlap = (base: string, options: (string | null)[]): MergeSegment => ({
    kind: 'overlap',
    index: nextIndex(),
    was: base,
    options: ids.map((side, index) => ({ side, text: options[index] ?? null })),
  });
  if (!isWordy(contest)) {
    const editors = contest.values.flatMap((value, index) => (sameData(value, contest.base) ? [] : [index]));
    const edits = new Set(editors.map((index) => fingerprint(contest.values[index])));
    if (edits.size > 1 || sides.some(({ removed }) => removed)) return [overlap(was, texts)];
    const [editor] = editors;
    return editor === undefined
      ? [{ kind: 'same', text: was }]
      : [{ kind: 'merged', text: texts[editor] ?? '', was, sides: ids.filter((_, index) => editors.includes(index)) }];
  }
  return alignSides(
    wordsOf(was),
    texts.map((text) => wordsOf(text ?? '')),
  ).map((region): MergeSegment => {
    const [edit, ...rivals] = editsIn(region);
    if (edit === undefined) return { kind: 'same', text: region.base };
    if (rivals.length > 0) return overlap(region.base, region.sides);
    return {
      kind: 'merged',
      text: edit,
      was: region.base,
      sides: ids.filter((_, index) => region.sides[index] === edit),
    };
  });
}

/** The three-way merge of each contest, with overlaps numbered across them all. */
export function mergeContests(dispute: Pick<Dispute, 'sides' | 'contests'>): MergeSegment[][] {
  let overlaps = 0;
  return dispute.contests.map((contest) => segmentsOf(contest, dispute, () => overlaps++));
}
