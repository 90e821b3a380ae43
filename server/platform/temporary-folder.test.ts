import { existsSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { inTemporaryFolder } from './temporary-folder';

test('a signal removes the folder, and then ends the process unless a server listens for it', async () => {
  const kill = vi.spyOn(process, 'kill').mockReturnValue(true);
  const outlastsSignal = () =>
    inTemporaryFolder('ctxkit-test-', async (folder) => process.emit('SIGHUP', 'SIGHUP') && existsSync(folder));
  process.once('SIGHUP', () => {});
  expect([await outlastsSignal(), kill.mock.calls]).toEqual([false, []]);
  expect([await outlastsSignal(), kill.mock.calls]).toEqual([false, [[process.pid, 'SIGHUP']]]);
  kill.mockRestore();
});
