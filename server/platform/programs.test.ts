import { expect, onTestFinished, test, vi } from 'vitest';
import { makeRepo } from '#testing/repo';
import { findProgram } from './programs';

test('on Windows a program is found by the endings in PATHEXT, in their order', () => {
  const repo = makeRepo({ 'bin/ctxkit': '', 'bin/ctxkit.cmd': '', 'bin/ctxkit.exe': '', 'bin/plain': '' });
  const { platform } = process;
  onTestFinished(() => {
    Object.defineProperty(process, 'platform', { value: platform });
    vi.unstubAllEnvs();
  });
  Object.defineProperty(process, 'platform', { value: 'win32' });
  vi.stubEnv('PATH', repo.path('bin')).stubEnv('PATHEXT', '.CMD;.EXE');
  expect(['ctxkit', 'ctxkit.exe', 'plain'].map(findProgram)).toEqual([
    repo.path('bin/ctxkit.cmd'),
    repo.path('bin/ctxkit.exe'),
    null,
  ]);
});
