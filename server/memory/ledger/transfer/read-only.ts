import { chmodSync, copyFileSync, existsSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { CtxkitError, messageOf } from '#platform/errors';
import { isWritable } from '#platform/files';
import { DATABASE_SUFFIXES } from '#platform/sqlite';

/** The `-shm` file is only an index to the log, and SQLite makes it again. */
const HOLDING_ROWS = ['', '-wal'];
const MOST_TRIES = 5;

/** Even to read a ledger, SQLite makes files beside it. */
export function canOpenInPlace(path: string): boolean {
  return [dirname(path), ...DATABASE_SUFFIXES.map((suffix) => `${path}${suffix}`)].every(isWritable);
}

function stateOf(path: string): string {
  const stats = HOLDING_ROWS.map((suffix) => statSync(`${path}${suffix}`, { bigint: true, throwIfNoEntry: false }));
  return stats.map((each) => `${each?.size} ${each?.mtimeNs}`).join(' ');
}

/** False if the ledger changed meanwhile: what is read-only here may be written through another mount. */
function copyWhole(path: string, copy: string): boolean {
  const before = stateOf(path);
  for (const suffix of HOLDING_ROWS) {
    rmSync(`${copy}${suffix}`, { force: true });
    if (!existsSync(`${path}${suffix}`)) continue;
    copyFileSync(`${path}${suffix}`, `${copy}${suffix}`);
    chmodSync(`${copy}${suffix}`, 0o600);
  }
  return stateOf(path) === before;
}

function copying<Result>(path: string, step: () => Result): Result {
  try {
    return step();
  } catch (error) {
    throw new CtxkitError('unavailable', `${path} is read-only, and could not be copied: ${messageOf(error)}`, {
      hint: 'It must be readable, and TMPDIR must name a folder with room for it.',
      cause: error,
    });
  }
}

/** Gives `work` the path of a private copy of the ledger, which is removed afterwards. */
export async function withCopyOf<Result>(path: string, work: (copy: string) => Promise<Result>): Promise<Result> {
  const folder = copying(path, () => mkdtempSync(join(tmpdir(), 'ctxkit-export-')));
  try {
    const copy = join(folder, basename(path));
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      if (copying(path, () => copyWhole(path, copy))) return await work(copy);
    }
    throw new CtxkitError('unavailable', `${path} is read-only here, and kept changing while it was copied.`, {
      code: 'BUSY',
      hint: 'Try again, or export where it can be written.',
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
