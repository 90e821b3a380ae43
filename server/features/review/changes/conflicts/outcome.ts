import type { Contest, EntryDispute, Side } from '#memory/ledger/conflicts';
import { USER } from '#memory/ledger/history';
import { personAt } from '#memory/ledger/person';
import type { Config } from '#memory/workspace/config';
import { refuseSecrets } from '#memory/writer/writer';
import { unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { clip, plural, stripControls, withNewlines } from '#platform/text';
import { sameData, type Data } from '#platform/yaml/data';
import type { MergeSegment, ResolveInput, Strategy } from '#shared/conflicts';
import { isTypable, isWordy, mergeContests } from './merge';

/** What a resolution decides, before any file is touched. */
export interface Outcome {
  strategy: Strategy;
  /** For each contest. Null is no value, and undefined leaves what a file has. */
  values: (Data | undefined)[];
  /** The sides that get their way, at least in part. */
  winners: Side[];
  removed: boolean;
}

export type Contested = Pick<EntryDispute, 'sides' | 'contests'>;

/** A name means the first of these that it matches. */
const WAYS_TO_NAME: ((side: Side, index: number) => (string | null)[])[] = [
  ({ id }) => [id],
  ({ session_id, author }) => [session_id, author],
  (_, index) => [String(index + 1)],
  ({ branch }) => [branch],
];

export function findSide({ sides }: Contested, name: string): Side {
  const matches = WAYS_TO_NAME.map((namesOf) => sides.filter((side, index) => namesOf(side, index).includes(name)));
  const [side, another] = matches.find((found) => found.length > 0) ?? [];
  if (side && !another) return side;
  const names = sides.map(({ id, author, branch }, index) => {
    return `${index + 1} (${unique([author, branch, id]).filter(Boolean).join(', ')})`;
  });
  throw new CtxkitError('invalid', `"${name}" ${side ? 'matches several sides' : 'is not a side'} of this conflict.`, {
    hint: `Its sides are ${names.join(' and ')}.`,
  });
}

/** A person's own side is `user` in their clone, and their name in git means it too. */
export function withOwnName<Input extends Pick<ResolveInput, 'accept'>>(
  root: string,
  { sides }: Pick<Contested, 'sides'>,
  input: Input,
): Input {
  const authors = sides.map(({ author }) => author);
  if (input.accept === undefined || authors.includes(input.accept) || !authors.includes(USER)) return input;
  return input.accept === personAt(root) ? { ...input, accept: USER } : input;
}

export function strategyOf(input: ResolveInput, config: Config): Strategy {
  const { strategy, picks, accept } = input;
  const isTyped = (input.text ?? input.texts) !== undefined;
  if (isTyped && strategy !== undefined && strategy !== 'manual') {
    throw new CtxkitError('invalid', `Typed text cannot be combined with the strategy ${strategy}.`);
  }
  if (strategy !== undefined) return strategy;
  if (isTyped) return 'manual';
  if (picks !== undefined) return 'three-way-merge';
  return accept === undefined ? config.get('conflict_resolution.strategy') : 'accept';
}

function accepted(dispute: Contested, strategy: Strategy, side: Side): Outcome {
  const values = dispute.contests.map(({ base, values: own }) => {
    const value = own[dispute.sides.indexOf(side)] ?? null;
    return side.proposal_id !== null && sameData(value, base) ? undefined : value;
  });
  return { strategy, values, winners: [side], removed: side.removed };
}

/** The contests that are `decided` elsewhere need no pick for their overlaps. */
function merged(dispute: Contested, { picks = [], accept }: ResolveInput, decided: string[] = []): Outcome {
  const { sides, contests } = dispute;
  const merges = mergeContests(dispute).map((segments, index) =>
    decided.includes(contests[index]?.field ?? '') ? [] : segments,
  );
  const open = merges
    .flat()
    .filter((segment) => segment.kind === 'overlap' && (picks[segment.index] ?? accept) === undefined);
  if (open.length > 0) {
    throw new CtxkitError('conflict', `The sides overlap in ${plural(open.length, 'place')}, and no side was picked.`, {
      code: 'OVERLAP',
      hint: 'Name the side that wins them with --strategy three-way-merge --accept SIDE, or type the result with --text.',
    });
  }
  const picked: Side[] = [];
  const sourceOf = (segment: MergeSegment): number => {
    if (segment.kind === 'same') return 0;
    if (segment.kind === 'merged') return sides.findIndex(({ id }) => id === segment.sides[0]);
    const side = findSide(dispute, picks[segment.index] ?? accept ?? '');
    picked.push(side);
    return sides.indexOf(side);
  };
  const values = contests.map((contest, index): Data => {
    const segments = merges[index] ?? [];
    if (isWordy(contest))
      return segments
        .map((segment) => (segment.kind === 'overlap' ? segment.options[sourceOf(segment)]?.text : segment.text))
        .join('');
    return segments[0] ? (contest.values[sourceOf(segments[0])] ?? null) : null;
  });
  const removed = picked.some((side) => side.removed);
  if (removed && !picked.every((side) => side.removed))
    throw new CtxkitError('invalid', 'The picks both remove the entry and keep part of it.');
  return { strategy: 'three-way-merge', values, winners: sides.filter((side) => side.removed === removed), removed };
}

/** What a person typed, by field. */
export function typedTexts({ contests }: Contested, { text, texts }: ResolveInput): Map<string, string> {
  const given = Object.entries({ ...(text !== undefined && { [contests[0]?.field ?? '']: text }), ...texts });
  const typed = new Map(given.map(([field, each]) => [field, stripControls(withNewlines(each))]));
  if ([...typed.values()].every((each) => each.trim() === ''))
    throw new CtxkitError('invalid', 'This conflict needs a decision.', {
      hint: 'Give --text, --accept or another --strategy.',
    });
  for (const field of typed.keys()) {
    const contest = contests.find((each) => each.field === field);
    if (!contest && texts) throw new CtxkitError('invalid', `The field "${clip(field, 60)}" is not in dispute.`);
    if (!contest || !isTypable(contest))
      throw new CtxkitError('invalid', 'What is in dispute is not text.', { hint: 'Accept one side instead.' });
  }
  refuseSecrets([...typed.values()]);
  return typed;
}

function typedOutcome(dispute: Contested, input: ResolveInput): Outcome {
  const texts = typedTexts(dispute, input);
  const keepers = dispute.sides.filter(({ removed }) => !removed);
  const accept = input.accept ?? (keepers.length === 1 ? keepers[0]?.id : undefined);
  const rest = merged(dispute, { ...input, accept }, [...texts.keys()]).values;
  const values = dispute.contests.map(({ field, values: wished }, index) => {
    const text = texts.get(field);
    if (text === undefined) return rest[index];
    if (text.trim() === '') return null;
    return wished.some(Array.isArray) ? text.split('\n') : text;
  });
  return { strategy: 'manual', values, winners: keepers, removed: false };
}

/** Every side's value in one: texts one after another, and lists united. */
function joined({ field, base, values }: Contest): Data {
  const edits = values.filter((value) => value !== null && !sameData(value, base));
  const [first = base] = edits;
  if (edits.every((value) => sameData(value, first))) return first;
  if (edits.every((value) => Array.isArray(value))) return unique(edits.flat());
  if (edits.every((value) => typeof value === 'string')) return unique(edits.map((text) => text.trim())).join('\n');
  throw new CtxkitError('invalid', `Both values of ${field} cannot be kept.`, { hint: 'Accept one side instead.' });
}

export function decideOutcome(dispute: Contested, input: ResolveInput, config: Config): Outcome {
  const { sides, contests } = dispute;
  const strategy =
    contests.length === 0 && input.strategy === undefined ? 'three-way-merge' : strategyOf(input, config);
  const latest = sides.at(-1);
  if (strategy === 'three-way-merge') return merged(dispute, input);
  if (strategy === 'manual') return typedOutcome(dispute, input);
  if (strategy === 'reject') return { strategy, values: contests.map(() => undefined), winners: [], removed: false };
  if (strategy === 'last-write-wins' && latest) return accepted(dispute, strategy, latest);
  if (strategy === 'keep-both')
    return { strategy, values: [], winners: sides.filter(({ removed }) => !removed), removed: false };
  if (input.accept === undefined)
    throw new CtxkitError('invalid', 'Say which side to accept.', {
      hint: 'Give --accept with its session, author or id.',
    });
  return accepted(dispute, strategy, findSide(dispute, input.accept));
}

/** The value for each contest when they must all end up in one entry. */
export function valuesInOne({ contests }: Contested, { strategy, values }: Outcome): Outcome['values'] {
  return strategy === 'keep-both' ? contests.map(joined) : values;
}
