import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { CtxkitError } from '#platform/errors';
import { VERSION } from '#platform/package';
import { Database, isCorrupt } from '#platform/sqlite';
import { plural, safeJson } from '#platform/text';
import { now } from '#platform/time';
import { EXPORT_FORMAT, type ExportReport } from '#shared/ledger';
import { checkedVersion } from '../open';
import { CARRIED_TABLES, columnsOf, rowsOf } from '../tables';

const CHUNK_CHARACTERS = 2 ** 16;

function lineOf(value: object): string {
  return `${safeJson(value)}\n`;
}

function* chunksOf(ledger: Database, report: ExportReport, first_commits?: string[]): Generator<string> {
  let chunk = lineOf({
    format: EXPORT_FORMAT,
    version: checkedVersion(ledger),
    ctxkit: VERSION,
    exported_at: now(),
    first_commits,
  });
  for (const table of Object.keys(CARRIED_TABLES).filter((name) => columnsOf(ledger, name).length > 0)) {
    let count = 0;
    try {
      for (const row of rowsOf(ledger, table, CARRIED_TABLES[table]?.own)) {
        chunk += lineOf({ table, row });
        count++;
        if (chunk.length < CHUNK_CHARACTERS) continue;
        yield chunk;
        chunk = '';
      }
    } catch (error) {
      if (!isCorrupt(error)) throw error;
      report.warnings.push(`The table ${table} is damaged. Only its first ${plural(count, 'row')} could be read.`);
    }
    report.tables[table] = count;
    report.rows += count;
  }
  yield `${chunk}${lineOf({ end: true })}`;
}

/** The ledger as it was at one moment, whatever other processes write meanwhile. */
export async function exportLedger(ledger: Database, output: Writable, firstCommits?: string[]): Promise<ExportReport> {
  const report: ExportReport = { rows: 0, tables: {}, warnings: [] };
  const chunks = chunksOf(ledger, report, firstCommits);
  ledger.exec('BEGIN');
  try {
    await pipeline(chunks, output);
  } finally {
    chunks.return(undefined);
    ledger.exec('ROLLBACK');
  }
  return report;
}

/** Opens a ledger that is not in use, such as one that was set aside. It is neither migrated nor mended. */
export function openForExport(path: string, shown: string): Database {
  const ledger = new Database(path);
  try {
    // The second lets SQLite read a file that is shorter than its header says.
    ledger.exec('PRAGMA query_only = ON; PRAGMA writable_schema = ON');
    if (checkedVersion(ledger) > 0 && columnsOf(ledger, 'receipts').length > 0) return ledger;
  } catch (error) {
    if (!isCorrupt(error)) {
      ledger.close();
      throw error;
    }
  }
  ledger.close();
  throw new CtxkitError('invalid', `${shown} is not a ledger, or its first pages are lost.`, {
    hint: 'The `.recover` command of sqlite3 may still find rows in it.',
  });
}
