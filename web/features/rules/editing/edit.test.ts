import { expect, test } from 'vitest';
import { newEdit, operationsOf } from './edit';

const section = { source: 'AGENTS.md', kind: 'section', name: 'Db', line: 3, text: 'Db' } as const;
const pathsOf = (toPath, toGlobs) =>
  operationsOf({ ...newEdit(section), action: 'move', toPath, toGlobs }, ['.claude/rules/old.md'])[0].to.paths;

test('globs are parted by spaces or commas, but not inside braces', () => {
  expect(pathsOf('.claude/rules/db.md', 'db/**, *.{sql,prisma} a/**,b/**')).toEqual([
    'db/**',
    '*.{sql,prisma}',
    'a/**',
    'b/**',
  ]);
});

test('globs are not sent once their field is no longer shown', () => {
  for (const path of ['db/AGENTS.md', '.claude/rules/old.md']) expect(pathsOf(path, 'db/**')).toBeUndefined();
});
