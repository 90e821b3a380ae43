import { oneLine } from '#platform/text';
import type { Fact, Piece } from './fact';
import { announcesBan } from './sources/stance';

// A key in a config, an expectation or a receipt may name a whole fact, or only one of its pieces.

type Keyed = Pick<Fact, 'key' | 'pieces'>;
type Keys = ReadonlySet<string> | readonly string[];

const GAP = '[…]';

function has(keys: Keys, key: string): boolean {
  return 'has' in keys ? keys.has(key) : keys.includes(key);
}

function pieceKey({ key }: Keyed, { entryId }: Piece): string {
  return `${key.slice(0, key.lastIndexOf('/'))}/${entryId}`;
}

export function sourceOfKey(key: string): string {
  return key.slice(0, Math.max(0, key.search(/#[a-z_]+\//)));
}

/** Its own key, and then those of its pieces. */
export function keysOf(fact: Keyed): string[] {
  return [fact.key, ...(fact.pieces ?? []).map((piece) => pieceKey(fact, piece))];
}

export function isNamedBy(fact: Keyed, keys: Keys): boolean {
  return keysOf(fact).some((key) => has(keys, key));
}

function mutedSpans(fact: Keyed, mutes: Keys): [number, number][] {
  return (fact.pieces ?? []).flatMap((piece) => (piece.span && has(mutes, pieceKey(fact, piece)) ? [piece.span] : []));
}

function withGaps(content: string, spans: [number, number][]): string {
  const parts = spans.map(([start], index) => {
    const [number = ''] = /^\s*(\d+\. )?/.exec(content.slice(start, start + 12)) ?? [];
    return `${content.slice(spans[index - 1]?.[1] ?? 0, start)}${number}${GAP}`;
  });
  return `${parts.join('')}${content.slice(spans.reduce((most, [, end]) => Math.max(most, end), 0))}`;
}

/** Whether nothing of it may be served. A mute of one step leaves the rest of its procedure. */
export function isMuted(fact: Keyed & Pick<Fact, 'content'>, mutes: Keys): boolean {
  if (has(mutes, fact.key)) return true;
  const spans = mutedSpans(fact, mutes);
  const all = fact.pieces?.filter(({ span }) => span).length;
  return (
    spans.length > 0 && (spans.length === all || spans.some(([start, end]) => end - start === fact.content.length))
  );
}

/** The fact with a gap, which the agent can see, in place of each muted piece. Its token count stays, as an upper bound. */
export function withoutMuted(fact: Fact, mutes: Keys): Fact {
  const spans = mutedSpans(fact, mutes);
  if (spans.length === 0) return fact;
  // The others can still be named, though their offsets have moved.
  const pieces = fact.pieces?.flatMap(({ entryId, line }) =>
    has(mutes, pieceKey(fact, { entryId, line })) ? [] : { entryId, line },
  );
  return { ...fact, content: withGaps(fact.content, spans), pieces, retold: undefined };
}

function plainLabels(context: string): string {
  return oneLine(context.replaceAll(/[*_…-]/g, ' '));
}

/**
 * Whether what a receipt names is still in this fact, under the same words. The receipts of 0.1.0 hold only the nearest
 * headings, so further ones above those are no change, unless they forbid.
 */
export function stillSays(fact: Fact, served: Pick<Fact, 'key' | 'context'>): boolean {
  if (fact.section !== 'rules' || !isNamedBy(fact, [served.key])) return false;
  const [then, now] = [served.context.split(' › '), fact.context.split(' › ')];
  if (served.key !== fact.key) {
    const whole = plainLabels(`${fact.context} ${fact.content}`);
    return then.every((label) => whole.includes(plainLabels(label)));
  }
  const above = now.slice(0, -then.length);
  return fact.context.endsWith(` › ${served.context}`) && !above.some(announcesBan);
}
