import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { exportToFile, readingFile, readingLedger } from '#features/admin/backup/export';
import { firstCommits } from '#features/admin/backup/first-commits';
import { importLedger } from '#features/admin/backup/import';
import { exportLedger } from '#memory/ledger/transfer/rows-out';
import type { ExportFile } from '#memory/ledger/transfer/staging';
import { findRepository } from '#memory/workspace/repository';
import { CtxkitError, systemCode } from '#platform/errors';
import { statOrNull } from '#platform/files';
import type { Database } from '#platform/sqlite';
import { plural } from '#platform/text';
import { addCommand, addGroup, textOption, type Call } from '../command';
import type { Outcome } from '../output';
import { register as registerGc } from './gc';

const STANDARD_STREAM = '-';

async function exportTo(ledger: Database, file: string, commits?: string[]): Promise<Outcome> {
  const isPrinted = file === STANDARD_STREAM;
  try {
    const report = await (isPrinted
      ? exportLedger(ledger, process.stdout, commits)
      : exportToFile(ledger, resolve(file), commits));
    const text = isPrinted ? '' : `Exported ${plural(report.rows, 'row')} to ${file}.`;
    const { warnings } = report;
    return { json: report, text, isVerbatim: isPrinted, warnings, failed: warnings.length > 0 };
  } catch (error) {
    // A reader such as `head` may leave early.
    if (systemCode(error) === 'EPIPE') return { json: null, text: '', isVerbatim: true };
    throw error;
  }
}

async function runExport(call: Call): Promise<Outcome> {
  const [file = STANDARD_STREAM] = call.args;
  const from = textOption(call, 'from');
  if (from !== undefined) return readingFile(resolve(from), (ledger) => exportTo(ledger, file));
  const repository = findRepository('.');
  const commits = await firstCommits(repository);
  return readingLedger(repository, call.workspace, (ledger) => exportTo(ledger, file, commits));
}

function exportFile(name: string): ExportFile {
  if (name === STANDARD_STREAM) {
    if (process.stdin.isTTY) throw new CtxkitError('invalid', 'Name a file, or pipe an export in.');
    return { name: 'stdin', open: () => process.stdin };
  }
  if (statOrNull(name)?.isDirectory() === false) return { name, open: () => createReadStream(name) };
  throw new CtxkitError('not_found', `${name} is not a file.`);
}

async function runImport({ args, options, workspace }: Call): Promise<Outcome> {
  const files = (args.length > 0 ? args : [STANDARD_STREAM]).map(exportFile);
  const report = await importLedger(workspace(), files, options.force === true);
  const { added, updated, unchanged, warnings } = report;
  return {
    json: report,
    text: `Added ${plural(added, 'row')}. Updated: ${updated}. Unchanged: ${unchanged}.`,
    warnings,
  };
}

export function register(program: Command): void {
  const example = 'ctxkit ledger export ledger.jsonl';
  const ledger = addGroup(program, {
    usage: 'ledger',
    summary: 'Export the ledger, or import others into it',
    example,
  });
  addCommand(
    ledger,
    { usage: 'export [file]', summary: 'Write the whole ledger as JSON Lines, to a file or to stdout', example },
    runExport,
  ).option('--from <database>', 'read this ledger file instead, such as a damaged one that was set aside');
  addCommand(
    ledger,
    {
      usage: 'import [files...]',
      summary: 'Merge exports, from files or from stdin, into the ledger without duplicates',
      example: 'ctxkit ledger import laptop.jsonl desktop.jsonl',
    },
    runImport,
  ).option('--force', 'take an export even if it came from another repository');
  registerGc(ledger);
}
