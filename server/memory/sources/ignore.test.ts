import { describe, expect, test } from 'vitest';
import { makeRepo } from '#testing/repo';

const RULES = {
  'vault/AGENTS.md': '- The vault code is on the door.\n',
  'open/AGENTS.md': '- Anyone may read this.\n',
};
const sourcesOf = async (repo) => [...new Set((await repo.facts()).map(({ source }) => source))];

describe.each(['.ctx', '.ctxl/config.yaml'])('a mistake in %s does not expose what it protects', (path) => {
  test.each([
    ['merge markers', 'ignore:\n  never_read:\n<<<<<<< HEAD\n    - logs/\n=======\n    - vault/\n>>>>>>> other\n'],
    ['two sides', '<<<<<<< HEAD\nignore: {never_read: [a]}\n=======\nignore: {never_read: [a, "vault/"]}\n>>>>>>> b\n'],
    ['an invalid byte', Buffer.from('# caf\xE9\nignore:\n  never_read: [vault/] # keys\n', 'latin1')],
    ['a misspelt key', 'ignore:\n  never-read:\n    - vault/\n'],
    ['a tab', 'ignore:\n\t- vault/\n'],
  ])('%s', async (_name, content) => {
    const repo = makeRepo({ ...RULES, [path]: content });
    expect(await sourcesOf(repo)).toEqual(['open/AGENTS.md']);
    expect((await repo.problems()).map((problem) => problem.path)).toContain(path);
  });
});

test('a leading slash ties a pattern to its own folder', async () => {
  const repo = makeRepo({ ...RULES, 'app/vault/AGENTS.md': '- Hidden.\n', 'app/.ctx': 'ignore: [/vault]\n' });
  expect(await sourcesOf(repo)).toEqual(['open/AGENTS.md', 'vault/AGENTS.md']);
});

test('a pattern that cannot do what it seems to is reported', async () => {
  const repo = makeRepo({ ...RULES, '.ctx': 'ignore: [vault/, "!vault/AGENTS.md", "*.@(pem|key)"]\n' });
  expect(await sourcesOf(repo)).toEqual(['open/AGENTS.md']);
  expect((await repo.problems()).map(({ message }) => message)).toEqual([
    expect.stringContaining('only adds'),
    expect.stringContaining('{a,b}'),
  ]);
});
