import type { ConflictDetail, ConflictField, ConflictSide, ResolveInput } from '#shared/conflicts';

type Texts = Record<string, string>;

/** The reviewer's choice so far. Nothing is written until it is resolved. */
export interface Plan {
  mode: 'merge' | 'side' | 'base' | 'both' | 'text';
  /** A side for each overlap. They hold only for the version that they were made on. */
  picks: Record<number, string>;
  version: string;
  side?: string;
  /** Whether other hosts' copies of the line change too. */
  copies?: boolean;
  /** What is in the text boxes, by field, and what they held before anything was typed. */
  texts?: Texts;
  start?: Texts;
  /** What had been typed when the boxes last started again. */
  earlier?: Texts;
}

export function picksOf(plan: Plan, { version }: ConflictDetail): Plan['picks'] {
  return plan.version === version ? plan.picks : {};
}

/** An overlap with no pick reads as its first option that has any text. */
export function mergedText({ merge }: ConflictField, picks: Plan['picks']): string {
  const texts = merge.map((segment) => {
    if (segment.kind !== 'overlap') return segment.text;
    return (
      (
        segment.options.find(({ side }) => side === picks[segment.index]) ??
        segment.options.find(({ text }) => text !== null)
      )?.text ?? ''
    );
  });
  return texts.join('');
}

function isSame(a: Texts | undefined, b: Texts | undefined): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** In a contradiction, typed text rewords the rule that is in a file, or else the later proposal. */
export function rewordedSide({ sides }: ConflictDetail): ConflictSide | undefined {
  return sides.find(({ proposal_id }) => !proposal_id) ?? sides.at(-1);
}

/** The change that opens the text boxes on the result that is showing. */
export function toTyping(plan: Plan, conflict: ConflictDetail): Partial<Plan> {
  if (plan.mode === 'text') return {};
  const taken = conflict.sides.find(({ id, removed }) => plan.mode === 'side' && id === plan.side && !removed)?.id;
  const picks = taken
    ? Object.fromEntries(Array.from({ length: conflict.overlaps }, (_, index) => [index, taken]))
    : picksOf(plan, conflict);
  const textOf = (field: ConflictField): string => {
    if (conflict.kind === 'opposite')
      return field.sides.find(({ side }) => side === rewordedSide(conflict)?.id)?.text ?? '';
    if (taken) return field.sides.find(({ side }) => side === taken)?.text ?? '';
    if (plan.mode === 'both') return [...new Set(field.sides.flatMap(({ text }) => text ?? []))].join('\n');
    return plan.mode === 'merge' ? mergedText(field, picks) : (field.base ?? '');
  };
  const start = Object.fromEntries(
    conflict.fields.filter(({ editable }) => editable).map((each) => [each.field, textOf(each)]),
  );
  const common = { mode: 'text', picks, version: conflict.version, start } as const;
  if (isSame(start, plan.start)) return common;
  return { ...common, texts: start, earlier: isSame(plan.texts, plan.start) ? plan.earlier : plan.texts };
}

/** A field that cannot be typed, such as a scope, still needs its pick. */
function typedResolution(plan: Plan, conflict: ConflictDetail): Partial<ResolveInput> | null {
  const typed = conflict.fields.flatMap(({ field, editable }) =>
    editable ? [[field, plan.texts?.[field] ?? '']] : [],
  );
  const chosen = picksOf(plan, conflict);
  const picks = conflict.fields.flatMap(({ editable, merge }) =>
    merge.flatMap((segment) => {
      if (segment.kind !== 'overlap') return [];
      return [chosen[segment.index] ?? (editable ? segment.options[0]?.side : undefined)];
    }),
  );
  const isReady = picks.every((side) => side !== undefined) && typed.some(([, text]) => text?.trim());
  return isReady ? { strategy: 'manual', texts: Object.fromEntries(typed), picks } : null;
}

/** Null while something is still to be chosen. */
export function toResolution(plan: Plan, conflict: ConflictDetail): Partial<ResolveInput> | null {
  const chosen = picksOf(plan, conflict);
  const picks = Array.from({ length: conflict.overlaps }, (_, index) => chosen[index]).filter(
    (side) => side !== undefined,
  );
  const isComplete = picks.length === conflict.overlaps;
  const resolutions: Record<Plan['mode'], Partial<ResolveInput> | null> = {
    merge: isComplete && conflict.kind !== 'opposite' ? { strategy: 'three-way-merge', picks } : null,
    side: conflict.sides.some(({ id }) => id === plan.side) ? { strategy: 'accept', accept: plan.side } : null,
    base: { strategy: 'reject' },
    both: { strategy: 'keep-both' },
    text: typedResolution(plan, conflict),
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
