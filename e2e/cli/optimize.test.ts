import { existsSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Checkout } from '#testing/checkout';
import { connectMcp } from '#testing/programs';

const RULES = '# Shop\n\n- Keep all money in integer cents, and round only the total of an invoice.\n- Run npm test.\n';
const SOURCES = ['AGENTS.md', 'CLAUDE.md', '.codex/rules.md'];

test('rule files are compiled, checked, analysed and packed for review', async () => {
  const repo = new Checkout().init({ 'AGENTS.md': RULES, 'CLAUDE.md': RULES.replace('npm', 'pnpm') });
  expect(repo.run(['compile', '--check', '--target', 'codex'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('missing  .codex/rules.md'),
  });
  expect(repo.run(['compile'])).toMatchObject({ status: 1, stderr: expect.stringContaining('CLAUDE.md was not') });
  expect(repo.run(['compile', '--check', '--target', 'codex', '--target', 'cursor']).status).toBe(0);

  const { stdout } = repo.run(['optimize', ...SOURCES]);
  expect(stdout).toMatch(/rules\.md +\d+ +compiled from AGENTS\.md/);
  expect(stdout).toMatch(/CLAUDE\.md is a near-copy of AGENTS\.md.*\n {2}line 4, against line 4/);
  expect([existsSync(repo.path('.git/ctxkit')), readdirSync(repo.home)]).toEqual([false, []]);

  const args = ['optimize', '--root', repo.root, '--output-dir', '../review', ...SOURCES];
  const { output_dir, ...manifest } = repo.json(...args);
  expect([output_dir, JSON.parse(repo.read('../review/manifest.json'))]).toEqual([repo.path('../review'), manifest]);
  expect(repo.run(args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('already exists') });
  expect(repo.json('optimize', '--all').sources).toHaveLength(7);

  const mcp = await connectMcp(repo);
  expect(await mcp.json('context_analyze', { sources: SOURCES, cwd: repo.root })).toEqual(manifest);
  expect((await mcp.call('context_analyze', { sources: SOURCES, output_dir: 'review' })).isError).toBe(true);
});

test('optimize refuses a named file that is under never_read', () => {
  const repo = new Checkout().init({ 'web/AGENTS.md': '- Be brief.\n', '.ctx': 'ignore: [web/AGENTS.md]\n' });
  const { status, stderr } = repo.run(['optimize', '--root', 'web', '--output-dir', 'review', 'AGENTS.md']);
  expect([status, existsSync(repo.path('review'))]).toEqual([2, false]);
  expect(stderr).toContain('web/AGENTS.md is under ignore.never_read');
});
