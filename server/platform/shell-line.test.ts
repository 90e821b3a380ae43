import { expect, test } from 'vitest';
import { shellSteps } from './shell-line';

test.each([
  ['A=1 sudo make "a b" \'c;d\' e\\ f', [['make', 'a b', 'c;d', 'e f']]],
  ['a && b || (c; d | e) # f', [['a'], ['b'], ['c'], ['d'], ['e']]],
  ['npm test \\\n  --watch 2>&1', [['npm', 'test', '--watch']]],
  ["cat <<'END'\nrm x\nEND\nls", [['cat'], ['ls']]],
  [
    '/bin/bash -lc "cd a && cat \\"b c\\""',
    [
      ['cd', 'a'],
      ['cat', 'b c'],
    ],
  ],
  ['echo "never closed', [['echo', 'never', 'closed']]],
  ['', []],
])('%j', (line, words) => {
  expect(shellSteps(line).map((step) => step.words)).toEqual(words);
});

test('redirects are kept apart from arguments', () => {
  expect(shellSteps('sort -u <in.txt >>out.txt 2>errors.log')).toEqual([
    { words: ['sort', '-u'], inputs: ['in.txt'], outputs: ['out.txt', 'errors.log'] },
  ]);
});
