import { createWriteStream, renameSync, rmSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { LEDGER_FILE, migrateLedger } from '#memory/ledger/open';
import { canOpenInPlace, withCopyOf } from '#memory/ledger/transfer/read-only';
import { exportLedger, openForExport } from '#memory/ledger/transfer/rows-out';
import type { Workspace } from '#memory/workspace';
import { stateFolder, type Repository } from '#memory/workspace/repository';
import { CtxkitError } from '#platform/errors';
import { realPath, statOrNull, temporaryBeside } from '#platform/files';
import { Database, isCorrupt } from '#platform/sqlite';
import { EXPORT_FORMAT, type ExportReport } from '#shared/ledger';

async function mayReplace(path: string): Promise<boolean> {
  const stats = statOrNull(path);
  if (!stats?.isFile()) return !stats;
  const file = await open(path);
  const { buffer } = await file.read({ length: 100 }).finally(() => file.close());
  return stats.size === 0 || buffer.includes(`"${EXPORT_FORMAT}"`);
}

/** The file is private to its owner, and appears whole or not at all. It replaces only an earlier export. */
export async function exportToFile(ledger: Database, written: string, firstCommits?: string[]): Promise<ExportReport> {
  const path = realPath(written);
  if (!statOrNull(dirname(path))?.isDirectory())
    throw new CtxkitError('invalid', `${dirname(written)} is not a folder.`);
  if (!(await mayReplace(path))) {
    throw new CtxkitError('invalid', `${written} exists, and is not an earlier export.`, { hint: 'Name a new file.' });
  }
  const temporary = temporaryBeside(path);
  try {
    const report = await exportLedger(
      ledger,
      createWriteStream(temporary, { flags: 'wx', mode: 0o600, flush: true }),
      firstCommits,
    );
    renameSync(temporary, path);
    return report;
  } finally {
    rmSync(temporary, { force: true });
  }
}

type Reading<Result> = (ledger: Database) => Promise<Result>;

async function closingAfter<Result>(ledger: Database, read: Reading<Result>): Promise<Result> {
  try {
    return await read(ledger);
  } finally {
    ledger.close();
  }
}

/** Reads a ledger file that was named, through a copy if it cannot be written. */
export async function readingFile<Result>(path: string, read: Reading<Result>): Promise<Result> {
  if (!statOrNull(path)?.isFile()) throw new CtxkitError('not_found', `${path} is not a file.`);
  const readAt = (file: string): Promise<Result> => closingAfter(openForExport(file, path), read);
  return canOpenInPlace(path) ? readAt(path) : withCopyOf(path, readAt);
}

/** Reads a repository's ledger. One that cannot be written is copied, and only the copy is brought up to date. */
export async function readingLedger<Result>(
  repository: Repository,
  workspace: (repository: Repository) => Workspace,
  read: Reading<Result>,
): Promise<Result> {
  const path = join(stateFolder(repository, 'shared'), LEDGER_FILE);
  if (canOpenInPlace(path)) return read(workspace(repository).ledger);
  return withCopyOf(path, async (copy) => {
    const ledger = new Database(copy);
    try {
      migrateLedger(ledger);
    } catch (error) {
      ledger.close();
      // A damaged ledger cannot be set aside here, so what is left of it is read as it is.
      if (!isCorrupt(error)) throw error;
      return closingAfter(openForExport(copy, path), read);
    }
    return closingAfter(ledger, read);
  });
}
