import { expect, test, vi } from 'vitest';
import { withProgress } from './progress';

async function written(isTTY: boolean, milliseconds: number) {
  vi.stubEnv('TERM', 'xterm');
  vi.useFakeTimers();
  const texts: string[] = [];
  const work = async (progress: (step: string) => void) => {
    progress('Reading');
    await vi.advanceTimersByTimeAsync(milliseconds);
  };
  await withProgress(work, { isTTY, write: (text) => texts.push(text) });
  vi.useRealTimers();
  return texts;
}

test('progress shows only on a terminal, only for slow work, and is cleared', async () => {
  expect(await written(true, 1000)).toEqual(['\r\u001B[KReading…', '\r\u001B[K']);
  expect(await written(true, 100)).toEqual([]);
  expect(await written(false, 1000)).toEqual([]);
});
