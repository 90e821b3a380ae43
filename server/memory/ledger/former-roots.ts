import { dirname } from 'node:path';
import { statOrNull } from '#platform/files';
import { relativeInside } from '#platform/repo-path';
import type { Database } from '#platform/sqlite';
import { readLedgerMeta, writeLedgerMeta } from './meta';

/** A folder that one of the repository's checkouts has left. Transcripts still name it. */
export interface FormerRoot {
  from: string;
  worktree: string;
  /** What began there later is another project's. */
  untilMs: number;
}

export function formerRoots(ledger: Database): FormerRoot[] {
  return readLedgerMeta<FormerRoot[]>(ledger, 'former_roots') ?? [];
}

export function addFormerRoot(ledger: Database, root: FormerRoot): void {
  ledger.write(() => writeLedgerMeta(ledger, 'former_roots', [...formerRoots(ledger), root]));
}

/** The latest time at which a folder can have moved. A move sets the change time of that folder, or of one above it. */
export function movedBy(from: string, to: string): number {
  const own = statOrNull(to)?.ctimeMs ?? 0;
  const above = dirname(to);
  return above === to || relativeInside(above, from) !== null ? own : Math.max(own, movedBy(from, above));
}
