import { afterEach, expect, test, vi } from 'vitest';
import { makeRepo } from '#testing/repo';
import { currentDrift, driftCorrections, recentDrift } from './current';

afterEach(() => vi.useRealTimers());

test.each([
  { tookMs: 0, corrections: 0, findings: 1 },
  { tookMs: 3000, corrections: 1, findings: 0 },
])('after a check of $tookMs ms, a page is first told of $findings findings', async ({ tookMs, ...expected }) => {
  vi.useFakeTimers({ toFake: ['performance'] });
  const repo = makeRepo({ '.ctx': 'key_files: [a.ts]\n', 'a.ts': 'a' });
  const { workspace } = repo;
  await currentDrift(workspace, false, (step) => step.startsWith('Checking') && vi.advanceTimersByTime(tookMs));
  repo.git('rm', '--quiet', 'a.ts');
  expect((await currentDrift(workspace, true)).findings).toHaveLength(expected.findings);
  const recent = await recentDrift(workspace);
  expect(recent.findings).toHaveLength(1);
  expect(await recentDrift(workspace)).toBe(recent);
  expect((await currentDrift(workspace)).findings).toHaveLength(1);
  expect((await currentDrift(workspace, true)).findings).toHaveLength(1);
  expect(driftCorrections(workspace)).toBe(expected.corrections);
});
