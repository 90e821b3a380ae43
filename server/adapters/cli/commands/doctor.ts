import type { Command } from 'commander';
import { diagnose } from '#features/admin/setup/doctor/doctor';
import { addCommand, type Call } from '../command';
import { table, type Outcome } from '../output';

async function run({ workspace }: Call): Promise<Outcome> {
  const report = await diagnose(workspace(), { folder: process.cwd() });
  const rows = report.checks.flatMap(({ status, title, message, details, hint }) => [
    [status, title, message],
    ...[...details, ...(hint === null ? [] : [`→ ${hint}`])].map((line) => ['', '', line]),
  ]);
  return { json: report, text: table(rows), failed: !report.ok };
}

export function register(program: Command): void {
  const description = {
    usage: 'doctor',
    summary: 'Check what agents depend on, and say how to mend it; exit 1 on an error',
    example: 'ctxkit doctor',
  };
  addCommand(program, description, run);
}
