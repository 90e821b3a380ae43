import { setImmediate as breathe, setTimeout as pause } from 'node:timers/promises';
import type { Memory } from '#memory/catalog/refresh';
import type { Version } from '#memory/catalog/trial';

const SLICE_MS = 40;
/** SQLite's waiters poll for a lock, so it must stay free for a while if they are to find it so. */
const PAUSE_MS = 25;
const SLICES_BETWEEN_PAUSES = 4;

/**
 * Does the jobs in order, a few in each visit, so that a daemon goes on answering and other processes can index.
 * It stops once `performance.now()` passes `until`, but never before the first job. Returns whether all were done.
 */
export async function inSlices<Job>(
  version: Version,
  jobs: Job[],
  run: (memory: Memory, job: Job) => void,
  until = Infinity,
): Promise<boolean> {
  const waiting = jobs.toReversed();
  for (let slice = 1; waiting.length > 0; slice++) {
    version.visit((memory) => {
      const end = Math.min(until, performance.now() + SLICE_MS);
      for (let job = waiting.pop(); job !== undefined; job = performance.now() < end ? waiting.pop() : undefined) {
        run(memory, job);
      }
    });
    if (performance.now() >= until) break;
    await (slice % SLICES_BETWEEN_PAUSES === 0 ? pause(PAUSE_MS) : breathe());
  }
  return waiting.length === 0;
}
