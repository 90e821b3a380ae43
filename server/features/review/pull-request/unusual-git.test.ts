import { spawnSync } from 'node:child_process';
import { expect, onTestFinished, test, vi } from 'vitest';
import { currentBranch } from '#memory/workspace/checkouts';
import { makeRepo } from '#testing/repo';
import { reportDrift } from '../drift/drift';
import { readRange } from './range';

const hasReftable = String(spawnSync('git', ['refs', 'migrate', '-h']).stdout).includes('--ref-format');

test.runIf(hasReftable)('a reftable repository has its branch', async () => {
  const repo = makeRepo({ 'AGENTS.md': '- Never mix tabs.\n' });
  repo.git('refs', 'migrate', '--ref-format=reftable');
  const { repository } = repo.workspace;
  expect(currentBranch(repository)).toBe('main');
  repo.git('switch', '--quiet', '-c', 'cart');
  expect(await readRange(repository, 'main')).toMatchObject({ ownBranch: 'cart' });
  repo.git('switch', '--quiet', '--detach');
  expect(currentBranch(repository)).toBeNull();
});

test('a repository that git refuses gets no verdict, and the remedy is named', async () => {
  const repo = makeRepo({ 'AGENTS.md': '- Never mix tabs.\n' });
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('GIT_TEST_ASSUME_DIFFERENT_OWNER', '1');
  const refusal = { code: 'GIT_REFUSED', hint: expect.stringContaining(`safe.directory ${repo.root}`) };
  await expect(readRange(repo.workspace.repository, 'main')).rejects.toMatchObject(refusal);
  await expect(reportDrift(repo.workspace, { limit: 10, offset: 0 })).rejects.toMatchObject(refusal);
  expect((await repo.preview('mix tabs')).text).toContain('Never mix tabs');
});
