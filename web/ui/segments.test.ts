import { expect, test } from 'vitest';
import { readable } from './segments';

const parse = (marked: string) =>
  marked
    .split('|')
    .map((part) => ({ kind: { '+': 'added', '-': 'removed', '=': 'same' }[part[0]], text: part.slice(1) }));

test('a rewritten text is shown whole, and an edited one word by word', () => {
  expect(
    readable(parse('-Adding a channel means adding|+Keep commands in|= one |-capability surface.|+package.')),
  ).toEqual(parse('-Adding a channel means adding one capability surface.|+Keep commands in one package.'));
  const edited = parse('=Charges retry |-3|+5|= times, each |-hour|+day');
  expect(readable(edited)).toEqual(edited);
});
