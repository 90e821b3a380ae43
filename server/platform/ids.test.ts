import { expect, test } from 'vitest';
import { newId, newReceiptId, quickHash } from './ids';

test('texts that differ by a character, its place or its repeats get different quick hashes, in either half', () => {
  const texts = Array.from({ length: 2000 }, (_, n) => [`a/${n}/.ctx`, `${n}/a/.ctx`, '\0'.repeat(n)]).flat();
  const hashes = texts.map(quickHash);
  expect(new Set(hashes.map((hash) => hash.slice(0, 8))).size).toBe(texts.length);
  expect(new Set(hashes.map((hash) => hash.slice(8))).size).toBe(texts.length);
});

test('ids keep their length, and do not repeat', () => {
  const ids = Array.from({ length: 2000 }, () => [newId('evt'), newReceiptId()]).flat();
  expect(ids.filter((id) => !/^(evt_[0-9a-f]{16}|rcpt_\d{18})$/.test(id))).toEqual([]);
  expect(new Set(ids).size).toBe(ids.length);
});
