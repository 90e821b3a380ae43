import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeRepo } from '#testing/repo';
import { bytes, filler, MARKER, snap } from '#testing/snapshot';

test.each([
  ['README.md', 16_384],
  ['go.mod', 8192],
])('%s is whole at %i bytes, and cut at a line and marked past that', async (name, limit) => {
  const repo = makeRepo({ [name]: filler(limit) });
  const whole = await snap(repo);
  expect([whole.source(name).content, whole.codes(name)]).toEqual([filler(limit), []]);
  const cut = await snap(repo.write({ [name]: filler(limit + 1) }));
  expect([cut.source(name).content, cut.codes(name)]).toEqual([filler(limit - 64) + MARKER, ['truncated']]);
});

test('limits count bytes, and a cut splits no character', async () => {
  const line = `${'缓存'.repeat(20)}\n`;
  const { content } = (await snap(makeRepo({ 'README.md': line.repeat(200) }))).source('README.md');
  expect(content).toBe(line.repeat(135) + MARKER);
});

test('entry files share 24 KiB', async () => {
  const repo = makeRepo({ justfile: filler(8192), Makefile: filler(8192), 'Cargo.toml': filler(4096) });
  const whole = await snap(repo.write({ 'go.mod': filler(4096) }));
  expect(whole.statuses.filter(({ code }) => code === 'truncated')).toEqual([]);
  const cut = await snap(repo.write({ 'go.mod': filler(4097) }));
  expect(cut.statuses.filter(({ code }) => code === 'truncated')).toEqual([
    { code: 'truncated', subject_kind: 'source', subject: 'go.mod' },
  ]);
  expect(bytes(cut.sources.map(({ content }) => content).join(''))).toBeLessThanOrEqual(24_576);
});

test('a file is validated up to 16 MiB, far past what is shown, and skipped when it is larger', async () => {
  const repo = makeRepo();
  const codesOf = async (text: string) => (await snap(repo.write({ 'README.md': text }))).codes('README.md');
  expect(await codesOf(filler(2 ** 24))).toEqual(['truncated']);
  expect(await codesOf(`${filler(2 ** 24 - 1)}\0`)).toEqual(['skipped_encoding']);
  expect(await codesOf(filler(2 ** 24 + 1))).toEqual(['skipped_unreadable']);
  expect((await snap(repo)).section('Project Overview')).toContain('Skipped: unreadable.');
});

test.each([
  ['not_present', 'Not present.', () => {}],
  ['skipped_symlink', 'Skipped: symlink.', (repo) => repo.link('AGENTS.md', 'CLAUDE.md')],
  ['skipped_symlink', 'Skipped: symlink.', (repo) => repo.link('AGENTS.md', 'nowhere')],
  ['skipped_not_regular', 'Skipped: not a regular file.', (repo) => mkdirSync(repo.path('AGENTS.md'))],
  ['skipped_not_regular', 'Skipped: not a regular file.', (repo) => execFileSync('mkfifo', [repo.path('AGENTS.md')])],
  [
    'skipped_encoding',
    'Skipped: unsupported text encoding.',
    (repo) => repo.write({ 'AGENTS.md': Buffer.from('café', 'latin1') }),
  ],
])('%s reads "%s", and goes once the file is plain text', async (code, sentence, arrange) => {
  const repo = makeRepo({ 'CLAUDE.md': 'Behind a link.\n' });
  arrange(repo);
  const skipped = await snap(repo);
  expect(skipped.codes('AGENTS.md')).toEqual([code]);
  expect(skipped.section('Development Instructions')).toBe(`Source: \`AGENTS.md\`\n\n${sentence}`);
  expect(skipped.sources).toEqual([]);

  rmSync(repo.path('AGENTS.md'), { recursive: true, force: true });
  const read = await snap(repo.write({ 'AGENTS.md': 'café \uFFFD\n' }));
  expect([read.codes('AGENTS.md'), read.source('AGENTS.md').content]).toEqual([[], 'café \uFFFD\n']);
});

test('a body cannot end its fence or steer a terminal, and has plain line ends', async () => {
  const { section } = await snap(makeRepo({ 'README.md': '````sh\r\nls\u001B[2J\r\n````' }));
  expect(section('Project Overview')).toBe('Source: `README.md`\n\n`````markdown\n````sh\nls\\x1b[2J\n````\n`````');
});

test('commands are read from each kind of entry file, and a broken one is named', async () => {
  const repo = makeRepo({
    'pyproject.toml': '[project.scripts]\nshop = "shop.cli:main"\n[project.gui-scripts]\ndesk = "shop.desk:main"\n',
    Justfile: 'version := "1"\ncheck target="a:b":\n  pytest\n[private]\nhidden:\n_inner:\n',
    'package.json': '\uFEFF{"scripts": {"test": "vitest", "build": "tsc"}}',
    Makefile: 'CC := gcc\n.PHONY: all\nall clean: deps\n\techo a: b\n%.o: %.c\nlint $(OUT) docs &: a\n',
  });
  expect((await snap(repo)).section('Declared Commands').split('\n')).toEqual([
    '- `shop` → `shop.cli:main`',
    '- `desk` → `shop.desk:main`',
    '- `just check`',
    '- `npm run build` → `tsc`',
    '- `npm run test` → `vitest`',
    '- `make all`',
    '- `make clean`',
    '- `make lint`',
    '- `make docs`',
  ]);
  const broken = await snap(repo.write({ 'package.json': '{"scripts": ', justfile: 'lower:\n' }));
  expect(broken.warnings).toEqual(['package.json could not be parsed, so its commands are not listed.']);
  expect(broken.section('Declared Commands')).toContain('`just lower`');
  expect(broken.context).not.toContain('just check');
});

test('declared commands stop at 8 KiB', async () => {
  const repo = makeRepo();
  const frame = bytes('- `npm run a` → `one`\n- `npm run b` → ``');
  const withSize = (size: number) =>
    snap(repo.write({ 'package.json': JSON.stringify({ scripts: { a: 'one', b: 'x'.repeat(size - frame) } }) }));
  const whole = await withSize(8192);
  expect([bytes(whole.section('Declared Commands')), whole.codes('Declared Commands')]).toEqual([8192, []]);
  const cut = await withSize(8193);
  expect(cut.section('Declared Commands')).toBe(`- \`npm run a\` → \`one\`\n${MARKER}`);
  expect(cut.codes('Declared Commands')).toEqual(['truncated']);
});
