import { expect, test } from 'vitest';
import { defaultTitle } from './title';

test.each([
  ['Before you commit, always run `make lint test docs` here.', 'Before you commit, always run'],
  ['Run `make lint` before you commit any change at all.', 'Run `make lint` before you commit any'],
  ['`make lint test`', 'make lint'],
  [`See \`${'long/'.repeat(20)}\` first.`, 'See'],
])('a title is not cut inside a code span: %s', (content, opening) => {
  expect(defaultTitle([{ section: 'rules', key: 'a', before: { content }, after: null }])).toBe(
    `Remove rule “${opening}…”`,
  );
});

test('nor is that of a long new fact', () => {
  const words = 'word '.repeat(18).trim();
  const after = { text: `${words} \`make lint test docs\`` };
  expect(defaultTitle([{ section: 'gotchas', key: 'a', before: null, after }])).toBe(`${words}…`);
});
