import type { Host } from '#hosts/host';
import type { Part, Stamp, TranscriptFormat } from '#hosts/transcripts/reader';
import { isStored } from '#hosts/transcripts/stored';
import { statOrNull } from '#platform/files';

export interface Reader {
  host: Host;
  format: TranscriptFormat;
}

/** A transcript's file, with its size and time from before it was read. */
export interface PastFile extends Part, Stamp {}

export function stampOf(path: string): Stamp {
  const stats = statOrNull(path);
  return { signature: `${stats?.size}:${stats?.mtimeMs}`, changedMs: stats?.mtimeMs ?? 0 };
}

/** Null for a file that is no transcript of this host's. */
export function pastFile(format: TranscriptFormat, path: string, roots: string[]): PastFile | null {
  if (isStored(path) !== (format.database !== undefined)) return null;
  const stamp = stampOf(path);
  const head = format.head(path, roots);
  return head && { ...head, ...(head.stamp ?? stamp), path };
}
