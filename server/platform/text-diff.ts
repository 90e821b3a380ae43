import { applyPatch, createTwoFilesPatch, diffArrays, FILE_HEADERS_ONLY, parsePatch, reversePatch } from 'diff';
import type { DiffSegment } from '#shared/ctx';
import { unique } from './collections';
import { withNewlines } from './text';

/** Past this many edits two texts are treated as wholly different, which bounds the time taken. */
const MOST_EDITS = 2000;

/** Replaces the base's pieces from `start` up to `end`. */
interface Hunk {
  start: number;
  end: number;
  text: string;
}

/** A stretch of the base, and what each side has there. */
export interface Region {
  base: string;
  sides: string[];
}

export function wordsOf(text: string): string[] {
  return text.match(/\p{sc=Han}|\p{sc=Hiragana}|\p{sc=Katakana}|\d+(?:[.,]\d+)+|[\p{L}\p{M}\p{N}_]+|\s+|[^]/gu) ?? [];
}

export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

function hunksOf(base: string[], side: string[]): Hunk[] {
  const runs = diffArrays(base, side, { maxEditLength: MOST_EDITS });
  if (!runs) return [{ start: 0, end: base.length, text: side.join('') }];
  const hunks: Hunk[] = [];
  let position = 0;
  for (const { added, removed, value } of runs) {
    const end = added ? position : position + value.length;
    if (added || removed) {
      const text = added ? value.join('') : '';
      const last = hunks.at(-1);
      const between = last && base.slice(last.end, position).join('');
      // Two changed words with only a space between them are one edit.
      if (last && (between === '' || between === ' ')) Object.assign(last, { end, text: last.text + between + text });
      else hunks.push({ start: position, end, text });
    }
    position = end;
  }
  return hunks;
}

function patched(base: string[], start: number, end: number, hunks: Hunk[]): string {
  let [text, position] = ['', start];
  for (const hunk of hunks.filter((each) => each.start >= start && each.end <= end)) {
    text += base.slice(position, hunk.start).join('') + hunk.text;
    position = hunk.end;
  }
  return text + base.slice(position, end).join('');
}

/**
 * Cuts a base and any number of edited copies into regions. Edits that overlap or touch share a region, and the
 * regions do not depend on the order of the sides.
 */
export function alignSides(base: string[], sides: string[][]): Region[] {
  const hunks = sides.map((side) => hunksOf(base, side));
  const spans: { start: number; end: number }[] = [];
  for (const { start, end } of hunks.flat().sort((a, b) => a.start - b.start)) {
    const last = spans.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else spans.push({ start, end });
  }
  const regions: Region[] = [];
  let position = 0;
  const keepUpTo = (end: number): void => {
    const text = base.slice(position, end).join('');
    if (text !== '') regions.push({ base: text, sides: sides.map(() => text) });
  };
  for (const { start, end } of spans) {
    keepUpTo(start);
    regions.push({ base: base.slice(start, end).join(''), sides: hunks.map((own) => patched(base, start, end, own)) });
    position = end;
  }
  keepUpTo(base.length);
  return regions;
}

/** Both sides' edits of the base, or null when they differ over the same pieces. Edits that only touch are both made. */
export function mergePieces(base: string[], ours: string[], theirs: string[]): string | null {
  const hunks = [...hunksOf(base, theirs), ...hunksOf(base, ours)].sort((a, b) => a.start - b.start || a.end - b.end);
  const distinct = hunks.filter((hunk, index) => JSON.stringify(hunk) !== JSON.stringify(hunks[index - 1]));
  const overlaps = distinct.some(({ start }, index) => start < (distinct[index - 1]?.end ?? 0));
  return overlaps ? null : patched(base, 0, base.length, distinct);
}

/** The different things that the sides put in a region. More than one is an overlap. */
export function editsIn({ base, sides }: Region): string[] {
  return unique(sides.filter((text) => text !== base));
}

export function diffWords(before: string, after: string): DiffSegment[] {
  return alignSides(wordsOf(before), [wordsOf(after)])
    .flatMap(({ base, sides: [text = ''] }): DiffSegment[] =>
      base === text
        ? [{ kind: 'same', text }]
        : [
            { kind: 'removed', text: base },
            { kind: 'added', text },
          ],
    )
    .filter(({ text }) => text !== '');
}

export function unifiedDiff(path: string, before: string, after: string): string {
  const [from, to] = [withNewlines(before), withNewlines(after)];
  if (from === to) return '';
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(
    from === '' ? '/dev/null' : `a/${path}`,
    `b/${path}`,
    from,
    to,
    undefined,
    undefined,
    options,
  );
}

/** The text as it was before a unified diff. Null when the lines around that have changed since. */
export function withoutDiff(text: string, diff: string): string | null {
  const [patch] = parsePatch(diff);
  const earlier = patch ? applyPatch(text, reversePatch(patch)) : false;
  return earlier === false ? null : earlier;
}
