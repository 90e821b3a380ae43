import { truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LIMITS } from '#shared/limits';
import { makeRepo } from '#testing/repo';

const nestedYaml = (depth: number) => `x-data: ${'['.repeat(depth)}${']'.repeat(depth)}\n`;
const aliases = (characters: number) => `x-a: &a ${'a'.repeat(990)}\nx-b: [${'*a,'.repeat(characters / 1000)}]\n`;
const choices = (count: number) => `{${[...Array(count).keys()].join()}}`;
const scoped = (glob: string) => `contracts: [{name: a, content: b, scope: {paths: ["${glob}"]}}]\n`;

test.each([
  ['.ctx', LIMITS.sourceBytes, 1, (bytes: number) => '#'.repeat(bytes), /over the limit of 1 MiB/],
  ['.ctx', LIMITS.yamlDepth, 1, nestedYaml, /nested too deeply/],
  ['.ctx', LIMITS.aliasedCharacters, 1000, aliases, /aliases that expand too far/],
  ['.ctx', LIMITS.globCharacters, 1, (length: number) => scoped('a'.repeat(length)), /too complex/],
  ['.ctx', LIMITS.globWildcards, 1, (count: number) => scoped('a*'.repeat(count)), /too complex/],
  ['.ctx', LIMITS.globFurtherWildcards, 1, (count: number) => scoped(`${'**/a/'.repeat(count)}*.b`), /too complex/],
  [
    '.ctx',
    LIMITS.globAlternatives,
    100,
    (count: number) => scoped(`${choices(10)}${choices(10)}${choices(count / 100)}`),
    /too complex/,
  ],
  ['AGENTS.md', LIMITS.markdownItemLines, 1, (lines: number) => '> a\n'.repeat(lines), /quote of over 2000 lines/],
  ['AGENTS.md', LIMITS.markdownDepth, 1, (depth: number) => `${'> '.repeat(depth)}a\n`, /nested too deeply/],
  ['AGENTS.md', LIMITS.markdownIndent, 1, (spaces: number) => `${' '.repeat(spaces)}- a\n`, /nested too deeply/],
])('%s is read at a limit of %i, and refused by name just past it', async (path, limit, step, make, cause) => {
  const repo = makeRepo({ [`at/${path}`]: make(limit), [`past/${path}`]: make(limit + step) });
  expect((await repo.problems()).filter(({ severity }) => severity === 'error')).toMatchObject([
    { path: `past/${path}`, message: expect.stringMatching(cause) },
  ]);
});

test('YAML that is nested deeper than the stack is refused, and the other sources are served', async () => {
  const repo = makeRepo({ '.ctx': `gotchas:\n  ${'- '.repeat(20_000)}a\ntags: [a]\n`, 'AGENTS.md': 'Ship by rail.\n' });
  expect(await repo.problems()).toMatchObject([{ path: '.ctx', message: 'is nested too deeply' }]);
  expect(await repo.facts()).toMatchObject([{ content: 'Ship by rail.' }]);
});

// The file is sparse, and too large for any buffer: a reader that took it in before refusing would fail another way.
test.each([
  ['.ctx', ['validate']],
  ['.ctxl/config.yaml', ['validate']],
  ['.ctxl/expectations.yaml', ['replay', '--check']],
  ['.planning/context-manifest.json', ['plan']],
  ['.beads/issues.jsonl', ['work', 'pack']],
  ['packet.json', ['work', 'witnesses', '--packet', 'packet.json']],
])('8 GiB in %s are refused unread', (path, args) => {
  const repo = makeRepo({ [path]: '', '.planning/STATE.md': '# State\n' });
  truncateSync(repo.path(path), 8 * 2 ** 30);
  const { stdout, stderr } = repo.run(args, { env: { NODE_OPTIONS: '--max-old-space-size=200' } });
  expect(`${stdout}${stderr}`).toMatch(new RegExp(`${path}.* (over the limit of|is larger than) `));
});
