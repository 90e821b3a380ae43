import { closeSync, openSync, readSync } from 'node:fs';
import { statOrNull } from '#platform/files';
import { HOOK_LIMITS } from '#shared/limits/hooks';

export interface Tail {
  /** The first and the last may be cut short. */
  lines: string[];
  /** They are all that the file has. */
  isWhole: boolean;
}

/** The end of a transcript that its host is still writing. No lines for one that cannot be read. */
export function tailOf(path: string, mostBytes: number = HOOK_LIMITS.transcriptBytes): Tail {
  const stats = statOrNull(path);
  if (!stats?.isFile()) return { lines: [], isWhole: false };
  const bytes = Buffer.allocUnsafe(Math.min(stats.size, mostBytes));
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'r');
    const length = readSync(descriptor, bytes, 0, bytes.length, stats.size - bytes.length);
    return { lines: bytes.toString('utf8', 0, length).split('\n'), isWhole: stats.size <= mostBytes };
  } catch {
    return { lines: [], isWhole: false };
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
