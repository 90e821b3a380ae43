import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import tokens from 'gpt-tokenizer/bpeRanks/o200k_base';
import { countTokens as reference } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { packagePath } from './package';
import { countTokens } from './tokens';
import { Vocabulary } from './vocabulary';

const expected = (text: string) => reference(text, { disallowedSpecial: new Set() });

test('the built vocabulary has every token at its rank', () => {
  const vocabulary = new Vocabulary(readFileSync(packagePath('dist/o200k.bin')));
  const misplaced = tokens.filter((token, rank) => {
    const bytes = Buffer.from(token);
    return vocabulary.rankOf(bytes, 0, bytes.length) !== rank;
  });
  expect([tokens.length > 199_000, misplaced]).toEqual([true, []]);
});

test('any text has the count that gpt-tokenizer gives it', () => {
  const token = fc.nat(tokens.length - 1).map((rank) => Buffer.from(tokens[rank]).toString());
  const awkward = fc.constantFrom('<|endoftext|>', '\ud83d', '\ufeff', '\r\n', '    ', 'aaaaaaa', "'S", '0000');
  const part = fc.oneof(token, awkward, fc.string(), fc.string({ unit: 'grapheme' }), fc.string({ unit: 'binary' }));
  fc.assert(
    fc.property(fc.array(part, { maxLength: 12 }), (parts) => {
      expect(countTokens(parts.join(''))).toBe(expected(parts.join('')));
    }),
    { seed: 200, numRuns: 3000 },
  );
});

test('a run of over 2,000 characters is charged by its bytes', () => {
  expect(countTokens('é'.repeat(2000))).toBe(expected('é'.repeat(2000)));
  expect(countTokens('é'.repeat(2001))).toBe(4002);
});
