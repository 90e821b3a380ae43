import { existsSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { revisionsOf } from '#memory/writer/archive';
import { bootstrapped, copies, expectClean, runBootstrap } from '#testing/bootstrap';
import { makeRepo, TestRepo } from '#testing/repo';
import { init } from './bootstrap';

const MANIFEST = '{"bin": {"shop": "cli.js"}, "scripts": {"test": "vitest"}}';
const PROJECT = { 'package.json': MANIFEST, 'cli.js': '' };
const NESTED = { ...PROJECT, 'apps/api/package.json': MANIFEST, 'apps/api/cli.js': '' };
const pathsOf = ({ files }) => files.map(({ path }) => path);

test('a preview writes nothing, and is what is then written, once', async () => {
  const repo = makeRepo(NESTED);
  const preview = await runBootstrap(repo, { dry_run: true });
  expect(pathsOf(preview)).toEqual(['.ctx', 'apps/api/.ctx']);
  expect(repo.git('status', '--porcelain')).toBe('');
  await runBootstrap(repo);
  for (const { path, content } of preview.files) expect(repo.read(path).startsWith(content)).toBe(true);
  expect(revisionsOf(repo.workspace.repository, '.ctx')).toMatchObject([{ version: 1, changes: [] }]);
  repo.commit('Bootstrap');
  expect(await runBootstrap(repo)).toMatchObject({ files: [], skipped: ['.ctx', 'apps/api/.ctx'] });
  expect(repo.git('status', '--porcelain')).toBe('');
  await expectClean(repo);
});

test('path, depth and paths choose the files', async () => {
  const repo = makeRepo(NESTED);
  const drafted = async (input: object) => pathsOf(await runBootstrap(repo, { dry_run: true, ...input }));
  expect(await drafted({ path: 'apps' })).toEqual(['apps/api/.ctx']);
  expect(await drafted({ depth: 1 })).toEqual(['.ctx']);
  expect(await drafted({ paths: ['apps/api/.ctx'] })).toEqual(['apps/api/.ctx']);
  await expect(drafted({ paths: ['apps/.ctx'] })).rejects.toThrow('not one of the drafted files');
  await expect(drafted({ path: 'cli.js' })).rejects.toThrow('not a folder');
  await expect(drafted({ path: '..' })).rejects.toThrow(/outside/);
});

test('there is no file where there is nothing to say', async () => {
  const repo = makeRepo({
    'notes.txt': 'Hello',
    'src/a.ts': '',
    'README.md': '# Shop\n\nTODO: describe the project.\n',
  });
  expect((await runBootstrap(repo)).files).toEqual([]);
  expect((await init(repo.workspace, '.', false)).files).toEqual([]);
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('a short description in Chinese is still a summary', async () => {
  const { files } = await bootstrapped(makeRepo({ 'package.json': '{"description": "汽车配件商店。"}' }));
  expect(files['.ctx']).toEqual({ summary: '汽车配件商店。' });
});

test('init refuses an existing file, and with force only adds to it', async () => {
  const own = '# Ours\ncommands:\n  test: ./check # slow\n';
  const repo = makeRepo({ ...NESTED, '.ctx': own });
  await expect(init(repo.workspace, '.', false)).rejects.toMatchObject({ code: 'EXISTS' });
  expect(repo.read('.ctx')).toBe(own);
  expect(pathsOf(await init(repo.workspace, '.', true))).toEqual(['.ctx']);
  expect(repo.read('.ctx')).toContain(own);
  expect(repo.read('.ctx')).toContain('path: cli.js');
  expect((await init(repo.workspace, '.', true)).files).toEqual([]);
});

test('from rules: entries are proposed, keep the heading that forbids them, and leave out private text', async () => {
  const repo = makeRepo({
    'AGENTS.md':
      '# Shop\n\nWe sell parts.\n\n## Commands\n\n- `npm test`\n\n## Files\n\n- `cli.js`: parses the flags\n\n## Limits\n\n### Never\n\n- Use floats for money\n\n## Image paths\n\n- Must be relative\n',
    'CLAUDE.local.md': '- Always use my own staging box.\n',
    '.cursor/rules/api.mdc': '---\nglobs: src/**/*.ts\n---\n- Handlers must validate their input.\n',
    ...PROJECT,
  });
  const { files } = await runBootstrap(repo, { from_rules: true });
  expect(files).toMatchObject([{ path: '.ctx', status: 'proposed' }]);
  expect(parse(files[0].content)).toEqual({
    version: '2',
    commands: { test: 'npm test' },
    key_files: [{ path: 'cli.js', why: 'parses the flags' }],
    contracts: [
      { name: expect.any(String), scope: { paths: ['src/**/*.ts'] }, content: 'Handlers must validate their input.' },
    ],
    gotchas: ['Never: Use floats for money', 'Image paths: Must be relative'],
  });
  expect(repo.git('status', '--porcelain')).toBe('');
  expect((await runBootstrap(repo, { from_rules: true })).files).toMatchObject([{ status: 'unchanged' }]);

  const api = repo.api();
  await api('PATCH', `/proposals/${files[0].proposal_id}`, { status: 'approved' });
  await api('POST', `/proposals/${files[0].proposal_id}/apply`);
  expect(repo.read('.ctx')).toContain('Never: Use floats for money');
  await expectClean(repo);
  expect((await runBootstrap(repo, { from_rules: true })).files).toEqual([]);
});

describe('bad input gives a useful result, and a note', () => {
  test('no git', async () => {
    const { files, notes } = await bootstrapped(new TestRepo().write(PROJECT));
    expect(files['.ctx'].commands).toEqual({ test: 'npm test' });
    expect(notes).toEqual([expect.stringContaining('not a git repository')]);
  });

  test('an unborn branch', async () => {
    const repo = new TestRepo().write(PROJECT);
    repo.git('init', '--quiet');
    const { files, notes } = await bootstrapped(repo);
    expect(files['.ctx'].commands).toEqual({ test: 'npm test' });
    expect(notes).toEqual([expect.stringContaining('no commits')]);
  });

  test('a shallow clone', async () => {
    const origin = makeRepo(PROJECT).commit('Second', { 'a.js': '' });
    const repo = new TestRepo();
    repo.git('clone', '--quiet', '--depth=1', `file://${origin.root}`, '.');
    const { files, notes } = await bootstrapped(repo);
    expect(Object.keys(files)).toEqual(['.ctx']);
    expect(notes).toEqual([expect.stringContaining('shallow clone')]);
  });

  test('a submodule', async () => {
    const repo = makeRepo(PROJECT);
    repo.git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', makeRepo(PROJECT).root, 'libs/other');
    const { files, notes } = await bootstrapped(repo.commit('Add it'));
    expect(Object.keys(files)).toEqual(['.ctx']);
    expect(notes).toContain('Submodules were not read: libs/other.');
  });

  test('malformed manifests', async () => {
    const { files, notes } = await bootstrapped(
      makeRepo({
        ...PROJECT,
        'a/package.json': '{"scripts": ',
        'b/pyproject.toml': '[project',
        'c/Cargo.toml': 'name = ',
        'd/package.json': '{"scripts": ["test"], "bin": 3, "name": {}, "exports": null}',
        'e/package.json': new Uint8Array([0, 1, 2, 0]),
        'Taskfile.yml': 'tasks: [',
      }),
    );
    expect(files['.ctx'].commands).toEqual({ test: 'npm test' });
    for (const path of ['a/package.json', 'b/pyproject.toml', 'c/Cargo.toml', 'e/package.json'])
      expect(notes.join('\n')).toContain(path);
  });

  test('a file name that a .ctx cannot hold, and a file deleted but not yet committed', async () => {
    const repo = makeRepo({ ...PROJECT, 'a\nb.js': '', 'hub.js': '', ...copies(3, 'a#.js', "require('./hub')") });
    for (const name of ['cli.js', 'hub.js']) rmSync(repo.path(name));
    const { files, notes } = await bootstrapped(repo);
    expect(files['.ctx']).toEqual({ commands: { test: 'npm test' } });
    expect(notes.join()).toContain('Left out 1 file whose name');
  });

  test('a broken .ctx is left as it is', async () => {
    const repo = makeRepo({ ...NESTED, '.ctx': 'summary: [' });
    const result = await runBootstrap(repo, { skip_existing: false });
    expect(pathsOf(result)).toEqual(['apps/api/.ctx']);
    expect(result.notes.join()).toContain('.ctx:1');
    expect(repo.read('.ctx')).toBe('summary: [');
  });

  test('a secret in a description is not copied', async () => {
    const description = `Sign in with ghp_${'a1B2'.repeat(9)} to try it.`;
    const repo = makeRepo({ 'package.json': JSON.stringify({ description, scripts: { test: 'vitest' } }) });
    const { files, notes } = await bootstrapped(repo);
    expect(files['.ctx']).toEqual({ commands: { test: 'npm test' } });
    expect(notes.join()).toContain('seems to hold a secret');
  });
});

test('what is under never_read is neither read nor described', async () => {
  const repo = makeRepo({ ...NESTED, '.ctxl/config.yaml': 'ignore:\n  - apps/\n' });
  await runBootstrap(repo);
  expect(existsSync(repo.path('apps/api/.ctx'))).toBe(false);
  expect(repo.read('.ctx')).not.toContain('apps');
});

test('a link to a file under never_read is not read', async () => {
  const repo = makeRepo({
    'private/package.json': JSON.stringify({ description: 'Unannounced billing engine.', scripts: { test: 'vitest' } }),
    'src/a.ts': 'export const a = 1;\n',
    '.ctxl/config.yaml': 'ignore:\n  - private/\n',
  }).link('package.json', 'private/package.json');
  const preview = await repo.api()('GET', '/bootstrap/preview');
  expect(preview.status).toBe(200);
  expect(JSON.stringify(preview.body)).not.toContain('Unannounced');
});

test('the routes preview, write and refuse', async () => {
  const repo = makeRepo(NESTED);
  const api = repo.api();
  const preview = await api('GET', '/bootstrap/preview?target_path=apps');
  expect(preview.body).toMatchObject({ dry_run: true, files: [{ path: 'apps/api/.ctx', status: 'planned' }] });
  expect((await api('POST', '/bootstrap', { depth: -1 })).status).toBe(400);
  expect(repo.git('status', '--porcelain')).toBe('');
  expect((await api('POST', '/bootstrap', { paths: ['.ctx'] })).body.files).toMatchObject([{ status: 'created' }]);
  expect(repo.git('status', '--porcelain')).toBe('?? .ctx\n?? .ctxl/');
});
