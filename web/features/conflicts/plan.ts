import type { ConflictDetail, ConflictField, ResolveInput } from '#shared/conflicts';

/** The reviewer's choice so far. Nothing is written until it is resolved. */
export interface Plan {
  mode: 'merge' | 'side' | 'base' | 'both' | 'text';
  /** A side for each overlap. They hold only for the version that they were made on. */
  picks: Record<number, string>;
  version: string;
  side?: string;
  text?: string;
}

export function picksOf(plan: Plan, { version }: ConflictDetail): Plan['picks'] {
  return plan.version === version ? plan.picks : {};
}

/** An overlap with no pick reads as its first option. */
export function mergedText({ merge }: ConflictField, picks: Plan['picks']): string {
  const texts = merge.map((segment) => {
    if (segment.kind !== 'overlap') return segment.text;
    return (segment.options.find(({ side }) => side === picks[segment.index]) ?? segment.options[0])?.text ?? '';
  });
  return texts.join('');
}

/** Null while something is still to be chosen. */
export function toResolution(plan: Plan, conflict: ConflictDetail): Partial<ResolveInput> | null {
  const chosen = picksOf(plan, conflict);
  const picks = Array.from({ length: conflict.overlaps }, (_, index) => chosen[index]).filter(
    (side) => side !== undefined,
  );
  const isComplete = picks.length === conflict.overlaps;
  const resolutions: Record<Plan['mode'], Partial<ResolveInput> | null> = {
    merge: isComplete ? { strategy: 'three-way-merge', picks } : null,
    side: conflict.sides.some(({ id }) => id === plan.side) ? { strategy: 'accept', accept: plan.side } : null,
    base: { strategy: 'reject' },
    both: { strategy: 'keep-both' },
    text: plan.text?.trim() ? { strategy: 'manual', text: plan.text, picks: isComplete ? picks : undefined } : null,
  };
  return resolutions[plan.mode];
}

/** Two sides can have one author, so then the branch or the position tells them apart. */
export function sideName({ sides }: ConflictDetail, id: string): string {
  const position = sides.findIndex((side) => side.id === id);
  const { author = id, branch } = sides[position] ?? {};
  const namesakes = sides.filter((side) => side.author === author);
  if (namesakes.length <= 1) return author;
  return branch && namesakes.filter((side) => side.branch === branch).length === 1
    ? branch
    : `${author} ${position + 1}`;
}
