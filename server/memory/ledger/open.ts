import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { CtxkitError } from '#platform/errors';
import { Database, DATABASE_SUFFIXES, isCorrupt } from '#platform/sqlite';
import { now } from '#platform/time';
import { ensureStateFolder, type Repository } from '../workspace/repository';
import { MIGRATIONS } from './migrations';

export const LEDGER_FILE = 'ledger.db';

function checkedVersion(ledger: Database): number {
  const version = ledger.number('PRAGMA user_version');
  if (version <= MIGRATIONS.length) return version;
  throw new CtxkitError('unavailable', `${ledger.path} was written by a newer ctxkit, and was left untouched.`, {
    code: 'LEDGER_TOO_NEW',
    hint: 'Upgrade ctxkit.',
  });
}

export function migrateLedger(ledger: Database): void {
  const version = checkedVersion(ledger);
  // It can be chosen only before the first table exists. Retention needs it to give space back.
  if (version === 0) ledger.exec('PRAGMA auto_vacuum = INCREMENTAL');
  ledger.useWriteAheadLog();
  if (version === MIGRATIONS.length) return;
  ledger.write(() => {
    for (const migration of MIGRATIONS.slice(checkedVersion(ledger))) ledger.exec(migration);
    ledger.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
  });
}

function open(path: string, timeoutMs?: number): Database {
  const ledger = new Database(path, timeoutMs);
  try {
    migrateLedger(ledger);
    return ledger;
  } catch (error) {
    ledger.close();
    throw error;
  }
}

/** Unlike the catalog, a ledger cannot be rebuilt. A damaged one is kept beside the new one. */
function setAside(path: string): void {
  const aside = `${path}.damaged-${now().replaceAll(/\D/g, '')}`;
  for (const suffix of DATABASE_SUFFIXES) {
    if (existsSync(`${path}${suffix}`)) renameSync(`${path}${suffix}`, `${aside}${suffix}`);
  }
}

export function openLedger(repository: Repository, timeoutMs?: number): Database {
  const path = join(ensureStateFolder(repository, 'shared'), LEDGER_FILE);
  try {
    return open(path, timeoutMs);
  } catch (error) {
    if (!isCorrupt(error)) throw error;
    setAside(path);
    return open(path, timeoutMs);
  }
}
