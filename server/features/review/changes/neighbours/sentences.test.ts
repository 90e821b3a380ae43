import { expect, test } from 'vitest';
import { withoutWords, withSentenceReplaced } from './sentences';

test.each([
  [
    '**Queue**: use the fake broker. Drain it.',
    'fake broker',
    '**Queue**: Go slowly. Drain it.',
    '**Queue**: Drain it.',
  ],
  [
    '**Queue:** use the fake broker. Drain it.',
    'fake broker',
    '**Queue:** Go slowly. Drain it.',
    '**Queue:** Drain it.',
  ],
  [
    'lint | ci | Blocks a merge. Run it first.',
    'blocks a merge',
    'lint | ci | Go slowly. Run it first.',
    'lint | ci | Run it first.',
  ],
  [
    'lint | Blocks a merge. Run it first. | ci',
    'run it first',
    'lint | Blocks a merge. Go slowly. | ci',
    'lint | Blocks a merge. | ci',
  ],
  ['Run `ls | wc` daily. Keep notes.', 'daily', 'Go slowly. Keep notes.', 'Keep notes.'],
])('a sentence of "%s" changes without its label or the other cells', (text, words, updated, removed) => {
  expect([withSentenceReplaced(text, words, 'Go slowly.'), withoutWords(text, words)]).toEqual([updated, removed]);
});

test('a sentence that opens or closes bold text leaves that whole', () => {
  const text = '**Keep one copy. Cache nothing.** It drifts.';
  expect(withSentenceReplaced(text, 'one copy', 'Go slowly.')).toBe('**Go slowly. Cache nothing.** It drifts.');
  expect(withSentenceReplaced(text, 'cache nothing', 'Go **slowly**.')).toBe(
    '**Keep one copy. Go slowly.** It drifts.',
  );
});
