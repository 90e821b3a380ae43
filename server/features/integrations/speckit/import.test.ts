import { existsSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { validate } from '#features/browse/validate/validate';
import { contents } from '#testing/repo';
import { SECRETS } from '#testing/secrets';
import { CONSTITUTION, SPEC, SPEC_CTX, SPEC_PROJECT } from '#testing/spec-project';
import { actions, importedRepo, SpecRepo, specRepo } from '#testing/speckit';

const BASELINE = `.ctxl/speckit/${SPEC}.json`;
const TEMPLATE = `# [PROJECT_NAME] Constitution

## Core Principles

### [PRINCIPLE_1_NAME]
<!-- Example: I. Tests First -->
[PRINCIPLE_1_DESCRIPTION]

## Governance

[GOVERNANCE_RULES]
`;

test('principles become locked decisions, requirements contracts and clarifications decisions', async () => {
  const repo = await importedRepo();
  expect(repo.data().decisions).toMatchObject([
    {
      title: 'I. Exact Money (NON-NEGOTIABLE)',
      rationale: 'Amounts MUST be integer cents.',
      origin: `${CONSTITUTION}#exact-money`,
      locked: true,
    },
    { title: 'II. Small Steps', locked: true },
    { title: 'Prohibitions › Logging', rationale: '- Card numbers', locked: true },
  ]);
  const { contracts, decisions } = repo.data(SPEC_CTX);
  expect(contracts).toMatchObject([
    {
      name: 'FR-001',
      content: 'A refund MUST go back to the card that paid, within 5 days.',
      scope: { paths: ['src/refund.ts', 'specs/001-refunds/**'], tags: ['refunds'] },
      origin: `${SPEC}#FR-001`,
    },
    { name: 'FR-002 (limit)', content: 'A refund MUST NOT exceed the charge.' },
    { name: 'FR-003', content: 'Each refund MUST record:\n- its reason\n- who approved it' },
  ]);
  expect(decisions).toMatchObject([{ title: 'Who pays the fee?', rationale: 'The shop does.' }]);
  expect(decisions[0].locked).toBeFalsy();
  expect(await repo.validate()).toMatchObject({ valid: true, warnings: [] });
  expect(await repo.problems()).toEqual([]);
});

test('requirements are served for their feature, and not for other work', async () => {
  const repo = await importedRepo();
  const served = async (file: string) => contents(await repo.preview('rename a constant', { files: [file] })).join();
  expect(await served('src/refund.ts')).toContain('MUST NOT exceed the charge');
  expect(await served('src/cart.ts')).not.toContain('refund');
});

test('a dry run shows the diff and writes nothing, and so does a second import or sync', async () => {
  const repo = specRepo();
  repo.commit('Specify refunds', { 'README.md': 'Shop\n' });
  const { documents } = await repo.import({ dry_run: true });
  expect(documents[1].diffs).toEqual([{ path: SPEC_CTX, diff: expect.stringContaining('+  - name: FR-001') }]);
  expect(repo.git('status', '--porcelain')).toBe('');
  await repo.import();
  repo.commit('Import');
  expect([await repo.import(), await repo.sync('bidirectional')].flatMap(actions)).toEqual([]);
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('what a .ctx already held stays as it was written', async () => {
  const own = '# Ours\nversion: "2"\ngotchas:\n  - Carts expire.   # after a day\n';
  const repo = await importedRepo({ '.ctx': own });
  expect(repo.read('.ctx')).toContain('  - Carts expire.   # after a day\n');
  expect(repo.read('.ctx')).toMatch(/^# Ours\n/);
  expect(repo.data().decisions).toHaveLength(3);
});

test('features that share a number and ids stay apart', async () => {
  const repo = await importedRepo({ 'specs/001-carts/spec.md': '- **FR-001**: A cart MUST hold 50 items.\n' });
  expect(repo.data('specs/001-carts/.ctx').contracts).toMatchObject([{ content: 'A cart MUST hold 50 items.' }]);
  expect(repo.data(SPEC_CTX).contracts).toHaveLength(3);
});

test('a scope follows the tasks until a person sets it', async () => {
  const repo = await importedRepo();
  repo.edit(SPEC_CTX, 'src/refund.ts', 'src/ledger.ts');
  repo.edit('specs/001-refunds/tasks.md', 'README.md', 'src/cart.ts');
  expect(await repo.validate()).toMatchObject({ valid: true, warnings: [{ code: 'SPECKIT_OUTDATED' }] });
  expect(actions(await repo.sync())).toEqual(['updated FR-002', 'updated FR-003']);
  const [first, second] = repo.data(SPEC_CTX).contracts;
  expect(first.scope.paths).toEqual(['src/ledger.ts', 'specs/001-refunds/**']);
  expect(second.scope.paths).toEqual(['src/cart.ts', 'src/refund.ts', 'specs/001-refunds/**']);
});

test('the files of a large feature are gathered into their folders', async () => {
  const tasks = Array.from({ length: 30 }, (_, n) => `- [ ] T${n} Write src/steps/step-${n}.ts\n`).join('');
  const repo = await importedRepo({ 'specs/001-refunds/tasks.md': `${tasks}- [ ] T99 Edit src/cart.ts\n` });
  expect(repo.data(SPEC_CTX).contracts[0].scope.paths).toEqual(['src/cart.ts', 'src/steps/**', 'specs/001-refunds/**']);
});

test('a renamed feature keeps its entries', async () => {
  const repo = await importedRepo();
  renameSync(repo.path('specs/001-refunds'), repo.path('specs/002-returns'));
  expect((await repo.sync()).ok).toBe(true);
  const { contracts } = repo.data('specs/002-returns/.ctx');
  expect(contracts).toHaveLength(3);
  expect(contracts[0]).toMatchObject({ origin: 'specs/002-returns/spec.md#FR-001', scope: { tags: ['returns'] } });
  expect(existsSync(repo.path(BASELINE))).toBe(false);
  expect((await repo.validate()).valid).toBe(true);
});

test('the YAML form is imported, and a push changes one value', async () => {
  const spec = '# API\nrequirements:\n  - id: REQ-1 # first\n    text: Lists are paged.\n    paths: [src/cart.ts]\n';
  const repo = new SpecRepo().init({
    'constitution.yaml': 'principles:\n  - name: Exact money\n    description: Use cents.\n',
    'specs/api-v2.yaml': spec,
    'specs/openapi.yaml': 'openapi: 3.1.0\n',
  });
  expect(actions(await repo.import({ path: 'constitution.yaml' }))).toEqual(['added exact-money']);
  expect(actions(await repo.import())).toEqual(['added REQ-1']);
  expect(repo.data('specs/.ctx').contracts).toMatchObject([
    { name: 'api-v2/REQ-1', scope: { paths: ['src/cart.ts', 'specs/api-v2.yaml'] } },
  ]);
  repo.edit('specs/.ctx', 'are paged', 'are paged by cursor');
  await repo.sync('push');
  expect(repo.read('specs/api-v2.yaml')).toBe(spec.replace('are paged', 'are paged by cursor'));
});

test('speckit.constitution_path finds a constitution elsewhere, and says when it is wrong', async () => {
  const repo = specRepo({ '.ctxl/config.yaml': 'speckit:\n  constitution_path: docs/charter.md\n' });
  expect(await repo.import()).toMatchObject({
    ok: false,
    problems: [{ code: 'NO_CONSTITUTION', message: expect.stringContaining('docs/charter.md') }],
  });
  repo.write({ 'docs/charter.md': '## Be brief\n\nShort functions.\n' });
  expect(actions(await repo.import())).toEqual(['added be-brief']);
});

test('speckit.enabled adds the check to validate', async () => {
  const repo = specRepo();
  const codes = async () => (await validate(repo.workspace, { check_files: false })).errors.map(({ code }) => code);
  expect(await codes()).toEqual([]);
  repo.write({ '.ctxl/config.yaml': 'speckit:\n  enabled: true\n' });
  expect(await codes()).toEqual(['SPECKIT_NOT_IMPORTED', 'SPECKIT_NOT_IMPORTED']);
});

test('a missing or unfilled constitution is named, and does not stop the specs', async () => {
  await expect(new SpecRepo().init({ 'a.ts': '' }).import()).rejects.toThrow(`no constitution at ${CONSTITUTION}`);
  const repo = specRepo({ [CONSTITUTION]: TEMPLATE });
  await expect(repo.import({ path: CONSTITUTION })).rejects.toThrow('is still the unfilled template');
  expect(await repo.import()).toMatchObject({ ok: true, problems: [{ code: 'UNFILLED_TEMPLATE' }] });
  expect([existsSync(repo.path('.ctx')), existsSync(repo.path(SPEC_CTX))]).toEqual([false, true]);
  rmSync(repo.path(CONSTITUTION));
  expect((await repo.import()).problems).toMatchObject([{ code: 'NO_CONSTITUTION', path: CONSTITUTION }]);
});

test.each([
  ['an open comment', SPEC, `<!-- note\n- **FR-001**: Gone.\n`, 'never closed'],
  ['an unfinished merge', SPEC, '<<<<<<< ours\n- **FR-001**: A.\n=======\n- **FR-001**: B.\n>>>>>>> theirs\n', 'merge'],
  ['an emptied spec', SPEC, '', 'has no requirements'],
  ['a constitution reset to the template', CONSTITUTION, TEMPLATE, 'unfilled template'],
  ['a broken record of the last sync', BASELINE, '{', 'record of the last sync'],
])('%s is named, and removes no entry', async (_, path, text, message) => {
  const repo = await importedRepo();
  repo.commit('Break it', { [path]: text });
  const { problems } = await repo.sync('bidirectional', { unlock: true });
  expect(problems.map((problem) => problem.message).join()).toContain(message);
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('a broken .ctx is left alone, and the other documents are imported', async () => {
  const repo = specRepo({ [SPEC_CTX]: 'contracts: [\n' });
  const result = await repo.import();
  expect(result.ok).toBe(false);
  expect(result.problems[0].message).toContain(SPEC_CTX);
  expect(repo.read(SPEC_CTX)).toBe('contracts: [\n');
  expect(repo.data().decisions).toHaveLength(3);
});

test('paths that are missing, outside the repository or never read are refused', async () => {
  const repo = specRepo({ '.ctxl/config.yaml': 'ignore:\n  never_read: [specs/]\n' });
  await expect(repo.import({ path: 'docs/none.md' })).rejects.toThrow('docs/none.md does not exist');
  await expect(repo.import({ path: 'src' })).rejects.toThrow('holds no constitution and no spec');
  await expect(repo.import({ path: '../spec.md' })).rejects.toThrow(/outside/);
  await expect(repo.import({ path: SPEC })).rejects.toThrow('never_read');
  expect((await repo.import()).documents.map(({ path }) => path)).toEqual([CONSTITUTION]);
});

test('a spec that links to a file under never_read is not read', async () => {
  const repo = specRepo({ '.ctxl/config.yaml': 'ignore:\n  never_read: [private.md]\n' });
  renameSync(repo.path(SPEC), repo.path('private.md'));
  symlinkSync('../../private.md', repo.path(SPEC));
  await expect(repo.import({ path: SPEC })).rejects.toThrow('never_read');
  expect((await repo.import()).documents.map(({ path }) => path)).toEqual([CONSTITUTION]);
  expect(existsSync(repo.path(SPEC_CTX))).toBe(false);
});

test('a secret in a spec reaches no other file, and a push does not overwrite it', async () => {
  const [, text, secret] = SECRETS[5];
  const spec = `${SPEC_PROJECT[SPEC]}\n- **FR-004**: Call the bank with ${text} daily.\n`;
  const repo = specRepo({ [SPEC]: spec });
  const result = await repo.import();
  expect(result.problems).toMatchObject([{ code: 'SECRET' }]);
  expect(JSON.stringify(result) + repo.read(SPEC_CTX) + repo.read(BASELINE)).not.toContain(secret);
  repo.edit(SPEC_CTX, 'daily', 'hourly');
  expect(actions(await repo.sync('push'))).toEqual(['refused FR-004']);
  expect(repo.read(SPEC)).toBe(spec);
});
