import { setTimeout as sleep } from 'node:timers/promises';
import { uptime } from '#platform/time';

/** SQLite has no queue for its write lock: those who wait look again after at most 100 ms, and sooner at first. */
const PAUSE_MS = 50;
const TURN_MS = 150;

/** Runs long work that commits at each step, and leaves gaps in which agents' hooks get the write lock. */
export async function inTurns(steps: Iterable<unknown>): Promise<void> {
  let turnStarted = uptime();
  for (const _ of steps) {
    if (uptime() - turnStarted < TURN_MS) continue;
    await sleep(PAUSE_MS);
    turnStarted = uptime();
  }
}
