import type { Command } from 'commander';
import { collectGarbage } from '#features/ledger/gc';
import { addCommand, type Call } from '../command';
import { table, type Outcome } from '../output';

function megabytes(bytes: number): string {
  return `${(bytes / 2 ** 20).toFixed(1)} MB`;
}

async function run({ workspace }: Call): Promise<Outcome> {
  const report = await collectGarbage(workspace());
  const removed = Object.entries(report.removed).filter(([, rows]) => rows > 0);
  const returned = Math.max(0, report.bytes_before - report.bytes_after);
  const lines = [
    removed.length > 0 ? table([['TABLE', 'ROWS REMOVED'], ...removed]) : 'Nothing is past retention.',
    `Returned ${megabytes(returned)}. The ledger now takes ${megabytes(report.bytes_after)}.`,
  ];
  return {
    json: report,
    text: lines.join('\n'),
    warnings: report.set_aside.map((path) => `${path} is a damaged ledger. Delete it once it is not needed.`),
  };
}

export function register(parent: Command): void {
  const summary = 'Apply retention to the ledger now, and return the space';
  addCommand(parent, { usage: 'gc', summary, example: 'ctxkit gc' }, run);
}
