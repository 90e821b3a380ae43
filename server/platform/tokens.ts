import { readFileSync } from 'node:fs';
import { O200K_TOKEN_SPLIT_REGEX } from 'gpt-tokenizer/encodingParams/constants';
import { memoized, sumBy } from './collections';
import { packagePath } from './package';
import { Vocabulary } from './vocabulary';

const LONGEST_RUN = 2000;
const PIECES_REMEMBERED = 50_000;

const vocabulary = new Vocabulary(readFileSync(packagePath('dist/o200k.bin')));

/** A rank for each place, in a tree whose root is the first of the lowest. */
class Ranks {
  private readonly places: number;
  /** Rank and place as one number. */
  private readonly tree: number[];

  constructor(places: number) {
    this.places = places;
    this.tree = Array<number>(2 * places).fill(Infinity);
  }

  set(place: number, rank: number): void {
    const { tree, places } = this;
    tree[places + place] = rank * places + place;
    for (let node = (places + place) >> 1; node > 0; node >>= 1) {
      tree[node] = Math.min(tree[2 * node] ?? Infinity, tree[2 * node + 1] ?? Infinity);
    }
  }

  /** -1 when no place has a rank. */
  get lowest(): number {
    const root = this.tree[1] ?? Infinity;
    return root < Infinity ? root % this.places : -1;
  }
}

/** Byte-pair encoding: the two neighbours that make the token of lowest rank are joined, until none make one. */
function countPiece(piece: string): number {
  const bytes = Buffer.from(piece);
  const size = bytes.length;
  if (vocabulary.rankOf(bytes, 0, size) < Infinity) return 1;
  // A part is known by the byte where it starts.
  const nexts = [...bytes.keys()].map((part) => part + 1);
  const previous = nexts.map((next) => next - 2);
  const after = (part: number): number => nexts[part] ?? size;
  const ranks = new Ranks(size);
  const rankPair = (part: number): void =>
    ranks.set(part, after(part) < size ? vocabulary.rankOf(bytes, part, after(after(part))) : Infinity);
  for (let part = 0; part < size; part++) rankPair(part);
  let parts = size;
  for (let part = ranks.lowest; part >= 0; part = ranks.lowest, parts--) {
    ranks.set(after(part), Infinity);
    nexts[part] = after(after(part));
    previous[after(part)] = part;
    rankPair(part);
    if (part > 0) rankPair(previous[part] ?? 0);
  }
  return parts;
}

const countKnownPiece = memoized(countPiece, PIECES_REMEMBERED);

/**
 * The o200k count. Loading this module takes about one Node start-up, so serving does not import it.
 * Text with a very long unbroken run is data, not prose. It gets its byte length, which is never less.
 */
export function countTokens(text: string): number {
  const unbroken = text.length > LONGEST_RUN && text.match(/\S+|\s+/g)?.some((run) => run.length > LONGEST_RUN);
  return unbroken ? Buffer.byteLength(text) : sumBy(text.match(O200K_TOKEN_SPLIT_REGEX) ?? [], countKnownPiece);
}
