import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { realPath } from './files';

const STOPS: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** The folder goes when the work ends, and also when the process is stopped first. */
export async function inTemporaryFolder<Result>(
  prefix: string,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = realPath(mkdtempSync(join(tmpdir(), prefix)));
  const remove = (): void => {
    for (const signal of STOPS) process.off(signal, stop);
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  };
  const stop = (signal: NodeJS.Signals): void => {
    remove();
    // A server stops in its own way.
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  };
  for (const signal of STOPS) process.prependListener(signal, stop);
  try {
    return await work(folder);
  } finally {
    remove();
  }
}
