import { expect, test } from 'vitest';
import { bootstrapped } from '#testing/bootstrap';
import { makeRepo } from '#testing/repo';

const drafted = async (files: Record<string, string>) => (await bootstrapped(makeRepo(files))).files;
const commands = async (files: Record<string, string>) => (await drafted(files))['.ctx'].commands;
const scripts = (all: object) => JSON.stringify({ scripts: all });

test('just recipes count with their arguments, and stand over the scripts beside them', async () => {
  const justfile = [
    "test filter='a b' *rest:",
    'build target +$flags: lint',
    '@lint *args="--fix":',
    'fmt mode=check:',
    '[private]\ncheck:',
    'test-statusline:',
  ].join('\n  true\n');
  expect(await commands({ justfile, 'package.json': scripts({ test: 'vitest', dev: 'vite' }) })).toEqual({
    test: 'just test',
    build: 'just build <target> <flags>',
    lint: 'just lint',
    fmt: 'just fmt',
    dev: 'npm run dev',
  });
});

test('tasks of mise and poe are the project’s own way', async () => {
  const mise = { 'mise.toml': '[tasks.test]\nrun = "go test ./..."\n', 'mise-tasks/lint/_default': '' };
  expect(await commands(mise)).toEqual({ test: 'mise run test', lint: 'mise run lint' });
  const poe = { 'pyproject.toml': '[tool.ruff]\n[tool.poe.tasks]\nlint = "ruff check src"\n', 'uv.lock': '' };
  expect(await commands(poe)).toEqual({ lint: 'uv run poe lint' });
});

test.each([
  ['its path', 'jobs:\n  a:\n    steps:\n      - run: pytest tests/integration\n'],
  ['its job', 'jobs:\n  e2e:\n    steps:\n      - run: pytest -v\n'],
  ['a service', 'jobs:\n  a:\n    services: { db: { image: postgres } }\n    steps:\n      - run: pytest -v\n'],
  ['an earlier step', 'jobs:\n  a:\n    steps:\n      - run: python serve.py &\n      - run: pytest -v\n'],
])('a suite in CI is not `test` when %s shows that it needs a server', async (_name, workflow) => {
  expect(await commands({ 'pyproject.toml': '[tool.pytest]\n', '.github/workflows/ci.yml': workflow })).toEqual({
    test: 'pytest',
  });
});

test('a declared `test` that needs a server gives its name to the suite that does not', async () => {
  expect(
    await commands({ 'package.json': scripts({ test: 'vitest && playwright test', 'test:unit': 'vitest' }) }),
  ).toEqual({
    test: 'npm run test:unit',
    'test:all': 'npm test',
  });
  expect(await commands({ Makefile: 'test:\n\tdocker compose up -d\n\tpytest\n' })).toEqual({
    'test:integration': 'make test',
  });
  expect(await commands({ Makefile: 'test:\n\tpytest -m "not integration"\n' })).toEqual({ test: 'make test' });
});

test('samples and vendored code give no entry point and no file, nor does a package that only repeats the root', async () => {
  const crate = (folder: string) => ({
    [`${folder}Cargo.toml`]: '[package]\nname = "shop"\n',
    [`${folder}src/main.rs`]: 'fn main() {}\n',
  });
  const files = await drafted({
    ...Object.assign({}, ...['', 'test/resources/a/', 'code-samples/b/', 'fuzz/', 'imported/c/'].map(crate)),
    '.gitattributes': 'imported/** linguist-vendored\n',
    'package.json': scripts({ lint: 'oxlint' }),
    'ui/package.json': scripts({ lint: 'oxlint' }),
  });
  expect(Object.keys(files)).toEqual(['.ctx']);
  expect(files['.ctx'].key_files).toEqual([{ path: 'src/main.rs', why: 'Entry point of the shop command.' }]);
});
