import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { copyOfDemo } from '#testing/demo';
import { makeRepo, TestRepo } from '#testing/repo';
import { routesOf } from '#testing/routes';
import { SHOP } from '#testing/shop';
import { api as router } from './api';

const NAMES_A_PATH = /path|^(edited_)?files$|folder|cwd|dir$|root|^sources?$|output|tracker|worktree/;
/** These open no file: they filter rows, or pick a repository only when they are absolute. */
const NEVER_OPENED = [
  'GET /facts source',
  'GET /proposals ctx_path',
  'GET /conflicts ctx_path',
  'GET /audit path',
  ...['repo_root', 'repo_path', 'cwd', 'working_dir'].map((field) => `POST /optimize ${field}`),
];
const PRIVATE = 'Walruses are kept in the cellar';

test('openapi.json lists every route, so that none escapes these tests', async () => {
  const registered = router.routes.map(
    ({ method, path }) => `${method} ${path.replaceAll(/:(\w+)(\{.*?\})?/g, '{$1}')}`,
  );
  expect(new Set((await routesOf(makeRepo().api())).map(({ name }) => name))).toEqual(new Set(registered));
});

test.each([
  ['no token', { authorization: '' }, 401],
  ['a wrong token', { authorization: 'Bearer wrong' }, 401],
  ['a foreign Host', { host: 'rebound.example:7419' }, 403],
  ['a Host that only starts like loopback', { host: '127.0.0.1.rebound.example' }, 403],
  ['a foreign Origin', { origin: 'http://site.example' }, 403],
  ["another port's Origin", { origin: 'http://127.0.0.1:3000' }, 403],
  ['the Origin of a sandboxed page', { origin: 'null' }, 403],
  ['a load by another site', { 'sec-fetch-site': 'cross-site' }, 403],
])('every route refuses %s', async (_, headers, status) => {
  for (const { name, call } of await routesOf(makeRepo(SHOP).api())) {
    expect((await call({}, headers)).status, name).toBe(name === 'GET /health' && status === 401 ? 200 : status);
  }
});

test('every route refuses an unknown repository, by id or by path, and leaves no trace in it', async () => {
  const other = makeRepo(SHOP);
  const routes = (await routesOf(makeRepo(SHOP).api())).filter(({ name }) => name !== 'GET /health');
  for (const choice of [{ repo: '0123456789ab' }, { repo: `../${other.root}` }, { repo_root: other.root }]) {
    for (const { name, call } of routes)
      expect
        .soft((await call(choice)).body.error?.code, `${name} ${JSON.stringify(choice)}`)
        .toBe('UNKNOWN_REPOSITORY');
  }
  expect(readdirSync(other.path('.git'))).not.toContain('ctxkit');
});

test('no route reads or writes through a path that leaves the repository', async () => {
  const repo = new TestRepo(await copyOfDemo());
  const outside = new TestRepo(join(dirname(repo.root), 'outside')).init({
    '.ctx': `summary: ${PRIVATE}\n`,
    'AGENTS.md': `${PRIVATE}\n`,
    'README.md': `${PRIVATE}\n`,
    'spec.md': `- **FR-001**: ${PRIVATE}\n`,
    'settings.json': '{}',
    'issues.jsonl': JSON.stringify({ id: 'x', title: PRIVATE, status: 'open' }),
    'index.ts': `export function ${PRIVATE.replaceAll(' ', '_')}() {}\n`,
  });
  const api = repo.link('link', outside.root).api();
  const accepted = new Set<string>();
  for (const { name, fields, call } of await routesOf(api)) {
    if (name === 'GET /health') continue;
    for (const field of fields.filter((each) => NAMES_A_PATH.test(each))) {
      for (const folder of ['../outside', 'src\\..\\..\\outside', outside.root, 'link']) {
        for (const path of ['', '/.ctx', '/AGENTS.md'].map((file) => `${folder}${file}`)) {
          if (field === 'worktree' && path !== folder) continue;
          const { status, body } = await call({ [field]: path });
          expect.soft(JSON.stringify(body), `${name} ${field}=${path}`).not.toContain('Walruses');
          expect.soft(status, `${name} ${field}=${path}`).toBeLessThan(500);
          if (status < 400 && folder !== 'link') accepted.add(`${name} ${field}`);
        }
      }
    }
  }
  expect(outside.git('status', '--porcelain', '--ignored')).toBe('');
  expect(accepted).toEqual(new Set(NEVER_OPENED));
});
