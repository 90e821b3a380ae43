import { expect, test } from 'vitest';
import { contents, makeRepo } from '#testing/repo';

const RULE = 'Never hard-code a colour.';
const CODE = { 'api/app.ts': '', 'api/app.go': '', 'web/app.ts': '', 'web/src/ui.ts': '', 'ops/app.ts': '' };
const BOTH = ['api/app.ts', 'api/app.go', 'web/app.ts', 'web/src/ui.ts'];

async function governed(repo) {
  const files = [];
  for (const file of Object.keys(CODE))
    if (contents(await repo.preview('tidy this', { files: [file] })).includes(RULE)) files.push(file);
  return files;
}

test('a file governs each folder that imports it, through any chain, for as long as it does', async () => {
  const repo = makeRepo({ ...CODE, 'docs/all.md': '@style.md\n', 'docs/style.md': `${RULE}\n\n@all.md\n` });
  repo.write({ 'api/CLAUDE.md': '@../docs/all.md\n', 'web/AGENTS.md': '@../docs/all.md\n' });
  expect(await governed(repo)).toEqual(BOTH);
  expect(contents(await repo.preview('tidy this', { cwd: 'web', mode: 'weighted' }))).toContain(RULE);
  repo.write({ 'web/AGENTS.md': '' });
  expect(await governed(repo)).toEqual(['api/app.ts', 'api/app.go']);
  repo.write({ 'CLAUDE.md': '@docs/index.md\n', 'docs/index.md': '@all.md\n' });
  expect(await governed(repo)).toEqual(Object.keys(CODE));
});

test('a nested rule file spreads to a sibling that imports it, but not to the root', async () => {
  const importers = { 'CLAUDE.md': '@web/AGENTS.md\n', 'api/CLAUDE.md': '@../web/AGENTS.md\n' };
  expect(await governed(makeRepo({ ...CODE, ...importers, 'web/AGENTS.md': RULE }))).toEqual(BOTH);
});

test('a file governs each folder that links to it, and is read once', async () => {
  const repo = makeRepo({ ...CODE, 'docs/style.md': RULE });
  repo.link('api/AGENTS.md', '../docs/style.md').link('web/CLAUDE.md', '../docs/style.md');
  expect(await governed(repo)).toEqual(BOTH);
  expect(await repo.facts()).toHaveLength(1);
});

test.each([
  ['"*.ts"', ['api/app.ts', 'web/app.ts', 'web/src/ui.ts']],
  ['"src/**"', ['web/src/ui.ts']],
  ['"!*.go", "!src/**"', ['api/app.ts', 'web/app.ts']],
])('the paths %s of a rule folder are read from each folder that links to it', async (paths, files) => {
  const repo = makeRepo({ ...CODE, 'shared/style.md': `---\npaths: [${paths}]\n---\n${RULE}\n` });
  repo.link('api/.claude/rules', '../../shared').link('web/.claude/rules', '../../shared');
  expect(await governed(repo)).toEqual(files);
});

test('rule folders that link back to the root are not walked for ever', async () => {
  const repo = makeRepo({ ...CODE, 'web/AGENTS.md': RULE });
  repo.link('api/.claude', '..').link('web/.claude', '..');
  expect(await governed(repo)).toEqual(['web/app.ts', 'web/src/ui.ts']);
  expect(await repo.problems()).toEqual([]);
});
