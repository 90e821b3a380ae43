import { expect, test } from 'vitest';
import { mergedText, sideName, toResolution, toTyping } from './plan';

const sides = [
  { id: 'a', author: 'claude', branch: 'main' },
  { id: 'b', author: 'claude', branch: 'retry' },
  { id: 'c', author: 'claude', branch: 'retry' },
  { id: 'd', author: 'codex', branch: 'main' },
];
const conflict = { version: 'v2', overlaps: 2, sides, fields: [] };
const plan = { mode: 'merge', version: 'v2', picks: { 0: 'a', 1: 'b' } };
const field = (name: string, index: number, editable = true) => {
  const options = ['a', 'b'].map((side) => ({ side, text: `${name} of ${side}` }));
  return { field: name, editable, base: 'old', sides: options, merge: [{ kind: 'overlap', index, options }] };
};

test('typing starts from the result that is showing, and what was typed before can be had back', () => {
  const two = { ...conflict, fields: [field('why', 0), field('owner', 1)] };
  const typing = (from: object) => ({ ...from, ...toTyping(from, two) });
  const first = typing({ ...plan, mode: 'side', side: 'b' });
  expect(first.texts).toEqual({ why: 'why of b', owner: 'owner of b' });
  const typed = { ...first, texts: { why: 'mine', owner: 'me' } };
  expect(typing({ ...typed, mode: 'merge' }).texts).toEqual(typed.texts);
  expect(typing({ ...typed, mode: 'merge', picks: { 0: 'a', 1: 'b' } })).toMatchObject({
    texts: { why: 'why of a', owner: 'owner of b' },
    earlier: typed.texts,
  });
});

test('typed text is ready once each field that cannot be typed has its pick', () => {
  const mixed = { ...conflict, fields: [field('why', 0), field('scope', 1, false)] };
  const typed = { ...plan, mode: 'text', texts: { why: 'mine' } };
  expect(toResolution({ ...typed, picks: {} }, mixed)).toBeNull();
  expect(toResolution({ ...typed, picks: { 1: 'b' } }, mixed)).toEqual({
    strategy: 'manual',
    texts: { why: 'mine' },
    picks: ['a', 'b'],
  });
});

test('a merge is ready only with a pick for every overlap of this version', () => {
  expect(toResolution(plan, conflict)).toEqual({ strategy: 'three-way-merge', picks: ['a', 'b'] });
  expect(toResolution({ ...plan, picks: { 1: 'b' } }, conflict)).toBeNull();
  expect(toResolution({ ...plan, version: 'v1' }, conflict)).toBeNull();
});

test('a side that has gone, or blank text, resolves nothing', () => {
  expect(toResolution({ ...plan, mode: 'side', side: 'b' }, conflict)).toEqual({ strategy: 'accept', accept: 'b' });
  expect(toResolution({ ...plan, mode: 'side', side: 'gone' }, conflict)).toBeNull();
  expect(
    toResolution({ ...plan, mode: 'text', texts: { why: ' \n' } }, { ...conflict, fields: [field('why', 0)] }),
  ).toBeNull();
});

test('an overlap reads as its pick, or else as its first option', () => {
  const options = [
    { side: 'a', text: '3' },
    { side: 'b', text: '5' },
  ];
  const merge = [
    { kind: 'same', text: 'Retry ' },
    { kind: 'overlap', index: 0, options },
  ];
  expect([mergedText({ merge }, {}), mergedText({ merge }, { 0: 'b' })]).toEqual(['Retry 3', 'Retry 5']);
});

test('sides of one author are told apart by branch, and then by position', () => {
  expect(sides.map(({ id }) => sideName(conflict, id))).toEqual(['main', 'claude 2', 'claude 3', 'codex']);
});
