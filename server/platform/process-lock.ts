import { setTimeout as sleep } from 'node:timers/promises';
import { CtxkitError } from './errors';
import { Database, isBusy } from './sqlite';
import { uptime } from './time';

export interface ProcessLock {
  release: () => void;
}

/**
 * An operating-system lock, borrowed from SQLite. It goes away with its holder, so a crash leaves
 * nothing stale and no process id has to be trusted.
 */
export function tryLock(path: string, blockForMs = 0): ProcessLock | null {
  const database = new Database(path, blockForMs);
  try {
    database.exec('BEGIN IMMEDIATE');
    return { release: () => database.close() };
  } catch (error) {
    database.close();
    if (isBusy(error)) return null;
    throw error;
  }
}

export async function waitForLock(path: string, timeoutMs: number): Promise<ProcessLock | null> {
  const deadline = uptime() + timeoutMs;
  for (;;) {
    const lock = tryLock(path);
    if (lock || uptime() > deadline) return lock;
    await sleep(15);
  }
}

/** Does the work while it holds the lock. `busy` is the message for when the lock stays taken. */
export async function withLock<Result>(
  { path, timeoutMs, busy }: { path: string; timeoutMs: number; busy: string },
  work: () => Promise<Result> | Result,
): Promise<Result> {
  const lock = await waitForLock(path, timeoutMs);
  if (!lock) throw new CtxkitError('unavailable', busy, { code: 'BUSY' });
  try {
    return await work();
  } finally {
    lock.release();
  }
}
