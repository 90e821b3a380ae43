import type { Command } from 'commander';
import { parseInput } from '#platform/input';
import { setupInput, type FileOutcome, type SetupInput } from '#shared/setup';
import type { Call } from './command';
import { table } from './output';

const WOULD = { created: 'would create', updated: 'would update', removed: 'would remove', unchanged: 'unchanged' };

export function addSetupOptions(command: Command): void {
  command
    .option('--global', 'your own settings, for every project, instead of this project’s')
    .option('--dry-run', 'list the files that would change, and write nothing');
}

export function readSetupOptions({ args: [host], options }: Call): SetupInput {
  return parseInput(setupInput, { host, global: options.global, dry_run: options.dryRun });
}

export function describeFiles(files: FileOutcome[], isDryRun: boolean): string {
  return table(files.map(({ action, path }) => [isDryRun ? WOULD[action] : action, path]));
}
