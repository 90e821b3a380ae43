import { expect, test } from 'vitest';
import { outlineOf } from './outline';

test('a heading sums the rules below it, and one that comes again starts a new section', () => {
  const contexts = ['API › Testing', 'API › Testing › Step | Command', 'API', 'Web › Testing', ''];
  const outline = outlineOf(contexts.map((context) => ({ context, section: 'rules', tokens: 10, line: 1 }) as const));
  expect(outline.map(({ above }) => above.map(({ label, tokens }) => `${label} ${tokens}`))).toEqual([
    ['API 30', 'Testing 20'],
    ['API 30', 'Testing 20', 'Step | Command 10'],
    ['API 30'],
    ['Web 10', 'Testing 10'],
    [],
  ]);
  expect(outline[1]?.above.map(({ isLeadIn }) => isLeadIn)).toEqual([false, false, true]);
});

test('the entries of a .ctx stand under their kind', () => {
  expect(outlineOf([{ context: '', section: 'key_files', tokens: 7, line: 1 }])[0]?.above).toMatchObject([
    { label: 'Key files' },
  ]);
});

test('a heading has its own line, also when the next has the same title', () => {
  const section = (line: number) => ({ title: '**Notes:**', heading: '', depth: 2, line, end_line: line + 3 });
  const rules = [3, 7].map((line) => ({ context: 'Notes › Then', section: 'rules', tokens: 1, line }) as const);
  const lines = outlineOf(rules, [section(1), section(5)]).map(({ above }) => above.map((each) => each.section?.line));
  expect(lines).toEqual([
    [1, undefined],
    [5, undefined],
  ]);
});
