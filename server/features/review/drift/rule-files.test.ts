import { rmdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { contents, makeRepo, type TestRepo } from '#testing/repo';
import { reportDrift } from './drift';

const report = (repo: TestRepo, ctx_path?: string) => reportDrift(repo.workspace, { limit: 100, offset: 0, ctx_path });
const findings = async (repo: TestRepo) => (await report(repo)).results.flatMap(({ stale_entries }) => stale_entries);
const details = async (repo: TestRepo) => (await findings(repo)).map((finding) => finding.details);
const lines = (...all: string[]) => `${all.join('\n')}\n`;

function without(repo: TestRepo, ...paths: string[]) {
  repo.git('rm', '-r', '--quiet', ...paths);
  return repo.commit('Drop');
}

describe('a line that tells of the past is no finding', () => {
  test('in whichever way it says so, while the lines beside it are', async () => {
    const past = [
      'Deleted the unused `lib/a.ts` file.',
      '[x] Removed `lib/a.ts`',
      '**Cleanup**: dropped `lib/a.ts` and its tests.',
      'We replaced `lib/a.ts` with a table.',
      'Created `lib/a.ts` for the first release.',
      '`lib/a.ts` (deleted)',
      '`lib/a.ts` held the rates. It was removed.',
      '~~`lib/a.ts`~~',
      '2025-03-01: tidied `lib/a.ts`',
      '已删除 `lib/a.ts`',
    ];
    const present = ['Shared rates are in `lib/a.ts`.', 'The cache was removed. Read rates with `lib/a.ts`.'];
    const text = lines(
      ...[...present, ...past].map((line) => `- ${line}`),
      '',
      '## Changelog',
      '',
      '- `lib/a.ts`: rates',
    );
    const repo = without(makeRepo({ 'lib/a.ts': 'a', 'lib/b.ts': 'b', 'AGENTS.md': text }), 'lib/a.ts');
    expect((await findings(repo)).map(({ line }) => line)).toEqual([1, 2]);
  });

  test('in any language, if it was written once the file had gone', async () => {
    const repo = makeRepo({ 'a.ts': 'a', 'AGENTS.md': '- Die Preise stehen in `a.ts`.\n' });
    without(repo, 'a.ts').commit('Note', {
      'AGENTS.md': '- Überflüssiges `a.ts` ist weg.\n',
      'CLAUDE.md': '- Supprimé `a.ts`.\n',
    });
    expect(await findings(repo)).toEqual([]);
  });

  test("nor is a planning record, or a sample's rule file unless it is named", async () => {
    const repo = makeRepo({
      'a.ts': 'a',
      '.planning/phases/01-start/01-SUMMARY.md': '## Decisions\n\n- Rates stay in `a.ts`.\n',
      'test/fixtures/shop/CLAUDE.md': '@docs/none.md\n',
    });
    expect(await report(without(repo, 'a.ts'))).toMatchObject({
      total: 0,
      notes: [expect.stringContaining('test/fixtures/')],
    });
    expect((await report(repo, 'test/fixtures')).total).toBe(1);
  });
});

test('rules that moved to another file are still checked', async () => {
  const rule = '- Rates are in `a.ts`.\n';
  const repo = without(makeRepo({ 'a.ts': 'a', 'CLAUDE.md': rule }), 'a.ts');
  repo.commit('Share', { 'AGENTS.md': rule, 'CLAUDE.md': '@AGENTS.md\n' });
  expect(await details(repo)).toEqual(['a.ts was deleted.']);
});

test('a folder is found by the end of its path, and one that was emptied into its parent has no new name', async () => {
  const repo = makeRepo({
    'cmd/shop/cli/commands/help.go': 'package commands\n',
    'CLAUDE.md': '## Commands (`cmd/`)\n\n- `shop/cli/commands`: what users run\n',
  });
  repo.git('mv', 'cmd/shop/cli/commands/help.go', 'cmd/shop/cli/help.go');
  rmdirSync(repo.path('cmd/shop/cli/commands'));
  expect(await details(repo.commit('Flatten'))).toEqual(['cmd/shop/cli/commands/ was deleted.']);
});

const PADDING = Array.from({ length: 12 }, (_, n) => `├── part${n}/  # area ${n}`);

test.each([
  ['a long tree', lines('```', 'app/', '├── Actions/  # business logic', ...PADDING, '```')],
  ['a short tree', lines('```', 'app/', '├── Actions/  # business logic', '└── index.ts', '```')],
  ['a nested list', lines('- `app/`', '  - `Actions/` business logic', '  - `index.ts` starts it')],
  ['a heading', lines('## In `app/`', '', '- `index.ts` starts the business logic')],
  ['a sentence', lines('Each module keeps its business logic in `Actions/`.')],
])('a bare name in %s is not taken for one elsewhere', async (_name, text) => {
  const repo = makeRepo({ 'web/Actions/index.ts': 'a', 'app/User.php': 'b', 'CLAUDE.md': text });
  expect(await findings(without(repo, 'web'))).toEqual([]);
  expect(contents(await repo.preview('business logic')).join()).toContain('business logic');
});

test('a path that a command is only given does not withhold the command', async () => {
  const repo = makeRepo({ 'pkg/old/a.go': 'a', 'AGENTS.md': '- One package: `go test ./pkg/old -update`\n' });
  expect(await findings(without(repo, 'pkg'))).toMatchObject([{ path: 'pkg/old/', withheld: false }]);
});

describe('a path that git never had', () => {
  const code = {
    'src/cart/a.ts': '',
    'src/tax/a.ts': '',
    'src/main.ts': '',
    'docs/guide/setup.md': '',
    '.lint.yaml': '',
  };
  const found = async (text: string, path = 'AGENTS.md') => {
    const all = await findings(makeRepo({ ...code, '.gitignore': 'cache/\n', [path]: text }));
    expect(all.filter(({ withheld }) => withheld)).toEqual([]);
    return all.map((finding) => `${finding.line}: ${finding.details}`);
  };

  test('is reported where a sentence says plainly that it is there', async () => {
    const text = lines(
      '- Helpers live in `src/common/`.',
      '- Events go through `src/events`.',
      '- See [the steps](docs/release.md).',
      '- The linters are listed in `.lint.yml`.',
      '- Put drafts in `src/drafts/`.',
      '- Name a test after its file, such as `src/cart/b.test.ts`.',
      '- Each area has `src/my-area/index.ts`.',
      '- Work on `docs/typos` and merge it.',
      '- Results are kept in `src/cache`.',
      '- State is in `.git/shop/`.',
      '- The entry is `src/main.js`.',
    );
    expect(await found(text)).toEqual([
      '1: src/common/ does not exist.',
      '2: src/events does not exist.',
      '3: docs/release.md does not exist.',
      '4: .lint.yml does not exist, but .lint.yaml does.',
    ]);
  });

  test('is reported in a link, which starts beside its file', async () => {
    const text = '- Read [setup](../guide/setup.md) and [this](../docs/guide/setup.md).\n';
    expect(await found(text, '.github/copilot-instructions.md')).toEqual([
      '1: guide/setup.md does not exist, but docs/guide/setup.md does.',
    ]);
  });

  test('is reported in a list whose other entries are there', async () => {
    const folders = lines('## Layout', '', '- `cart/` - carts', '- `tax/` - rates', '- `mail/` - sends to users');
    const branches = lines('', '## Names', '', '- `docs/` - prose', '- `feat/` - features', '- `fix/` - repairs');
    expect(await found(folders + branches)).toEqual(['5: src/mail/ does not exist.']);
  });

  test.each([
    ['drawn', ['shop/', '├── docs/', '└── src/', '    ├── cart/', '    ├── tax/', '    └── mail/', '        └── a.ts']],
    [
      'indented',
      ['docs/  Prose', 'src/', '  main.ts  Starts', '  cart/', '  tax/', '  mail/  Sends', '  out/  (generated)'],
    ],
  ])('is reported once, on its own line, in a tree that is %s', async (_name, rows) => {
    expect(await found(lines('```sh', 'ls', '```', '', '```', ...rows, '```'))).toEqual([
      '11: src/mail/ does not exist.',
    ]);
  });

  test('is not reported in a tree of something else, or in a diagram', async () => {
    const template = lines('```', 'src/', '├── one/', '├── two/', '└── main.ts', '```');
    const diagram = lines('```', '┌────────┐', '│ src/   │', '│  cart/ │', '│  tax/  │', '│  web/  │', '```');
    expect(await found(template + diagram)).toEqual([]);
  });
});

test('a package that the workspace lacks is reported, but not a dependency or a placeholder', async () => {
  const repo = makeRepo({
    'package.json': '{"dependencies": {"@shop/sdk": "1"}}',
    'packages/cart/package.json': '{"name": "@shop/cart"}',
    'Cargo.toml': '[workspace]\n',
    'Cargo.lock': '[[package]]\nname = "serde"\n',
    'crates/tax/Cargo.toml': '[package]\nname = "shop-tax"\n',
    'AGENTS.md': lines(
      '- Run `pnpm --filter cart test`, `pnpm --filter=mail test` and `pnpm --filter package-name test`.',
      '- Run `cargo test -p shop-tax`, `cargo test -p shop-vat` and `cargo update -p serde`.',
      '- Run `pnpm test --filter slow`.',
      '- Prices come from `@shop/prices`, `@shop/sdk` and `@other/kit`.',
    ),
  });
  expect(await details(repo)).toEqual(
    ['mail', 'shop-vat', '@shop/prices'].map((name) => `The repository has no package named ${name}.`),
  );
});

test('a symbol is missing only if its file offered it to others', async () => {
  const repo = makeRepo({
    'tasks.js': lines(
      'function warn() {}',
      'export const LIMIT = 3;',
      'class Queue {',
      '  drain() {',
      '    const lastError = null;',
      '    retry_count = 1;',
      '    return { timeoutMs: 1 };',
      '  }',
      '}',
    ),
    'AGENTS.md':
      '`tasks.js` has `LIMIT`, `queue.drain()`, `lastError`, `retry_count` and `timeoutMs`, and uses `log.warn`.\n',
  });
  expect((await details(repo.commit('Simplify', { 'tasks.js': '// Nothing.\n' }))).sort()).toEqual([
    'LIMIT is no longer in tasks.js.',
    'drain is no longer in tasks.js.',
  ]);
});

test('a recipe that moved to an imported file is not missing', async () => {
  const repo = makeRepo({ justfile: 'lint:\n  true\n', 'AGENTS.md': '- Check with `just lint`.\n' });
  repo.commit('Split', { justfile: "import 'more.just'\n", 'more.just': 'lint:\n  true\n' });
  expect(await findings(repo)).toEqual([]);
});
