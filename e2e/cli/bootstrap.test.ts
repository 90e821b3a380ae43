import { expect, test } from 'vitest';
import { connectMcp } from '#testing/programs';
import { makeRepo } from '#testing/repo';

const MANIFEST = '{"scripts": {"test": "vitest"}}';
const PROJECT = { 'package.json': MANIFEST, 'api/package.json': MANIFEST };

test('init, then bootstrap, leave memory that is valid and free of drift', () => {
  const repo = makeRepo(PROJECT);
  expect(repo.run(['bootstrap', '--dry-run', '--depth', '0']).stdout).toContain('test: npm test');
  expect(repo.run(['init'], { cwd: 'api' }).stdout).toMatch(/Wrote +api\/\.ctx +1 fact/);
  expect(repo.run(['init', '--dir', 'api'])).toMatchObject({ status: 1, stderr: expect.stringContaining('exists') });
  expect(repo.json('bootstrap')).toMatchObject({ files: [{ path: '.ctx' }], skipped: ['api/.ctx'] });
  expect(repo.run(['validate', '--check-files']).status).toBe(0);
  expect(repo.run(['drift', '--strict']).status).toBe(0);
  expect(repo.run(['bootstrap', '--depth', 'deep']).status).toBe(2);
});

test('migrate exits 1 for a file that it cannot read, and still migrates the others', () => {
  const repo = makeRepo({ '.ctx': 'version: 1\nsummary: The shop.\n', 'api/.ctx': 'summary: [' });
  expect(repo.run(['migrate'], { cwd: 'api' })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('Migrated 1 .ctx file; 0 already current; 1 failed.'),
    stderr: expect.stringContaining('api/.ctx:1'),
  });
});

test('over MCP, bootstrap only proposes', async () => {
  const repo = makeRepo(PROJECT);
  const { json } = await connectMcp(repo, { name: 'claude-code' });
  const preview = await json('bootstrap.run', { target_path: repo.path('api'), mode: 'quick', dry_run: true });
  expect(preview.files).toMatchObject([{ path: 'api/.ctx', status: 'planned' }]);
  expect((await json('bootstrap.run', { cwd: 'api', dry_run: true })).files).toEqual(preview.files);
  expect(repo.json('proposals').proposals).toEqual([]);

  const { files } = await json('bootstrap.run', { propose: false });
  expect(files).toMatchObject([{ status: 'proposed' }, { status: 'proposed' }]);
  expect(repo.json('proposals').proposals).toMatchObject([{ author: 'claude' }, { author: 'claude' }]);
  expect(repo.git('status', '--porcelain')).toBe('');
  repo.json('apply', files[0].proposal_id);
  expect(repo.read('.ctx')).toContain('npm test');
});
